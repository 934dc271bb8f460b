// A libcuda.so.1 whose two GPUs are the simulator, for testing what stands before the real one. Work is done at
// once, and fails if it mixes what belongs to different GPUs. A module that has no PTX has any kernel that is asked
// for, and those do nothing.
#include <dlfcn.h>

#include <bit>
#include <cstring>
#include <deque>
#include <mutex>
#include <utility>

#include "gpu/program_driver.hpp"
#include "image/image.hpp"
#include "sim/simulator.hpp"

namespace ww::test {
namespace {

using gpu::Handle;
using gpu::Status;

constexpr Status kInvalidValue = 1;
constexpr Status kInvalidHandle = 400;
constexpr Status kNotFound = 500;
constexpr Status kContextIsDestroyed = 709;
constexpr Status kNotSupported = 801;
constexpr uint32_t kRegisters = 24;

std::array<char, 2> contexts{};
thread_local Handle current_context = nullptr;

struct MockFunction {
    ptx::Module* module = nullptr;
    const ptx::Function* code = nullptr;
};

struct MockGpu {
    std::mutex mutex;
    sim::Simulator simulator{sim::load_profile("h100")};
    const Device& device = simulator.profile().device;
    std::deque<ptx::Module> modules;
    std::map<std::pair<Handle, std::string>, MockFunction> functions;
    std::deque<double> objects;         ///< an event's time, or a stream's flags
    std::map<uint64_t, Handle> owners;  ///< of modules, streams, events and allocations
    double now = 0;
    Status fault = gpu::kSuccess;
    std::string printed;  ///< since the program last waited

    template <class Thing>
    Thing own(Thing thing) {
        owners[std::bit_cast<uint64_t>(thing)] = current_context;
        return thing;
    }

    /// What has no owner, such as the default stream, is the current context's.
    Handle owner_of(auto thing) const {
        const auto found = owners.find(std::bit_cast<uint64_t>(thing));
        return found != owners.end() ? found->second : current_context;
    }

    void require_one_owner(auto first, auto second) const {
        if (owner_of(first) != owner_of(second)) throw Status{kInvalidHandle};
    }

    std::byte* reach(uint64_t address, size_t bytes) const {
        std::byte* const start = simulator.memory().find(address, bytes);
        if (start == nullptr) throw Status{kInvalidValue};
        return start;
    }

    void launch(const gpu::LaunchConfig& config, const MockFunction& function, void** arguments) {
        const auto extent = [](const std::array<unsigned, 3>& sizes) { return Dim3{sizes[0], sizes[1], sizes[2]}; };
        const Job job{.module = function.module,
                      .kernel = function.code,
                      .shape = {extent(config.grid), extent(config.block), config.shared}};
        if (job.shape.block.volume() > device.max_threads_per_block) throw Status{kInvalidValue};
        require_one_owner(function.module, config.stream);
        if (function.code == nullptr || function.code->name == "watch_starts") return;
        std::vector<Bytes> parameters;
        for (const ptx::Variable& parameter : function.code->parameters) {
            const auto* first = static_cast<const std::byte*>(*arguments++);
            parameters.emplace_back(first, first + parameter.bytes());
            if (parameter.bytes() == sizeof(uint64_t))
                require_one_owner(function.module, pointer_in(parameters.back(), 0));
        }
        try {
            now += simulator
                       .run(job, parameters,
                            {.host_threads = 1,
                             .finish_grid = true,
                             .on_print = [this](std::string_view text) { printed += text; }})
                       .count;
        } catch (const KernelFault&) {
            fault = gpu::kIllegalAddress;
        }
    }
};

Status with_gpu(const std::function<void(MockGpu&)>& action) {
    static auto& mock = *new MockGpu;
    const std::scoped_lock lock(mock.mutex);
    try {
        action(mock);
        return gpu::kSuccess;
    } catch (const Status status) {
        return status;
    }
}

Status give(auto* place, auto value) {
    *place = value;
    return gpu::kSuccess;
}

Status fault_so_far() {
    return with_gpu([](const MockGpu& mock) {
        if (mock.fault != gpu::kSuccess) throw Status{mock.fault};
    });
}

Status finish_work() {
    with_gpu([](MockGpu& mock) { std::fputs(std::exchange(mock.printed, {}).c_str(), stdout); });
    return fault_so_far();
}

int attribute_of(const Device& device, int which) {
    const std::map<int, double> all{{1, device.max_threads_per_block},
                                    {2, 1024},
                                    {3, 1024},
                                    {4, 64},
                                    {5, INT32_MAX},
                                    {6, 65535},
                                    {7, 65535},
                                    {8, device.shared_per_block},
                                    {13, device.clock_ghz * 1e6},
                                    {16, device.sm_count},
                                    {36, 2619000},
                                    {37, 5120},
                                    {39, device.max_threads_per_sm},
                                    {75, 9},
                                    {81, device.shared_per_sm},
                                    {82, device.registers_per_sm},
                                    {97, device.shared_per_block_opt_in},
                                    {106, device.max_blocks_per_sm},
                                    {111, device.shared_reserved_per_block}};
    return all.contains(which) ? static_cast<int>(all.at(which)) : 0;
}

}  // namespace

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter)
extern "C" {

Status cuDriverGetVersion(int* version) { return give(version, 13000); }
Status cuGetErrorName(Status, const char** name) { return give(name, "CUDA_ERROR_MOCK"); }
Status cuGetErrorString(Status, const char** text) { return give(text, "the mock has failed"); }
Status cuDeviceGetCount(int* count) { return give(count, static_cast<int>(contexts.size())); }
Status cuDeviceGet(int* device, int ordinal) { return give(device, ordinal); }
Status cuDeviceGetName(char* name, int size, int) {
    return std::snprintf(name, static_cast<size_t>(size), "Mock GPU") < 0 ? kInvalidValue : 0;
}
Status cuDeviceTotalMem_v2(size_t* bytes, int) { return give(bytes, size_t{1} << 30); }
Status cuMemGetInfo_v2(size_t* free, size_t* total) {
    return give(free, size_t{1} << 28) + cuDeviceTotalMem_v2(total, 0);
}
Status cuDeviceGetAttribute(int* value, int which, int) {
    return with_gpu([&](MockGpu& mock) { *value = attribute_of(mock.device, which); });
}
Status cuDevicePrimaryCtxRetain(Handle* context, unsigned device) { return give(context, &contexts.at(device)); }
Status cuCtxGetCurrent(Handle* context) { return give(context, current_context); }
Status cuCtxSetCurrent(Handle context) { return give(&current_context, context); }
Status cuCtxGetDevice(int* device) { return give(device, current_context == &contexts[1] ? 1 : 0); }
Status cuCtxDetach(Handle) {
    return with_gpu([](MockGpu& mock) { mock.fault = kContextIsDestroyed; });
}
Status cuCtxGetLimit(size_t* value, int) { return give(value, size_t{1024}); }
Status cuCtxSynchronize() { return finish_work(); }
Status cuStreamSynchronize(Handle) { return finish_work(); }
Status cuEventQuery(Handle) { return fault_so_far(); }

Status cuMemAlloc_v2(uint64_t* address, size_t bytes) {
    return with_gpu([&](MockGpu& mock) { *address = mock.own(mock.simulator.memory().allocate(bytes, "memory")); });
}
Status cuMemFree_v2(uint64_t address) {
    return with_gpu([&](MockGpu& mock) { mock.simulator.memory().release(address); });
}
Status cuPointerGetAttribute(gpu::MemoryType* type, int, uint64_t address) {
    *type = gpu::MemoryType::device;
    return with_gpu([&](MockGpu& mock) { mock.reach(address, 1); });
}
Status cuMemsetD8Async(uint64_t to, unsigned char value, size_t bytes, Handle) {
    return with_gpu([&](MockGpu& mock) { std::memset(mock.reach(to, bytes), value, bytes); });
}
Status cuMemcpyHtoD_v2(uint64_t to, const void* from, size_t bytes) {
    return with_gpu([&](MockGpu& mock) { std::memcpy(mock.reach(to, bytes), from, bytes); });
}
Status cuMemcpyDtoH_v2(void* to, uint64_t from, size_t bytes) {
    return with_gpu([&](MockGpu& mock) { std::memcpy(to, mock.reach(from, bytes), bytes); });
}
Status cuMemcpyDtoHAsync_v2(void* to, uint64_t from, size_t bytes, Handle) {
    return cuMemcpyDtoH_v2(to, from, bytes);
}
Status cuMemcpyAsync(uint64_t to, uint64_t from, size_t bytes, Handle) {
    return with_gpu([&](MockGpu& mock) { std::memmove(mock.reach(to, bytes), mock.reach(from, bytes), bytes); });
}

Status cuModuleLoadDataEx(Handle* module, const void* start, unsigned, void*, void*) {
    const std::string text =
        image::ptx_for(image::images_at(start).front(), 90, [](const std::string&) { return true; });
    return with_gpu([&](MockGpu& mock) {
        *module = mock.own(&mock.modules.emplace_back(text.empty() ? ptx::Module{} : ptx::parse(text)));
    });
}
Status cuModuleLoadData(Handle* module, const void* start) {
    return cuModuleLoadDataEx(module, start, 0, nullptr, nullptr);
}
Status cuModuleGetFunction(Handle* function, ptx::Module* module, const char* name) {
    if (module->find(name) == nullptr && !module->kernels().empty()) return kNotFound;
    return with_gpu(
        [&](MockGpu& mock) { *function = &(mock.functions[{module, name}] = {module, module->find(name)}); });
}
Status cuModuleGetGlobal_v2(uint64_t* address, size_t* bytes, const ptx::Module* module, const char* name) {
    return with_gpu([&](MockGpu& mock) {
        const sim::Globals& globals = mock.simulator.globals_of(*module);
        if (!globals.contains(name)) throw Status{kNotFound};
        *bytes = mock.simulator.memory().contents(*address = globals.at(name)).size();
    });
}
Status cuFuncGetModule(Handle* module, const MockFunction* function) { return give(module, function->module); }
Status cuFuncGetAttribute(int* value, gpu::FunctionAttribute which, Handle) {
    using enum gpu::FunctionAttribute;
    const std::map<gpu::FunctionAttribute, int> all{
        {registers, kRegisters}, {max_dynamic_shared, 48 << 10}, {carveout, -1}};
    return give(value, all.contains(which) ? all.at(which) : 0);
}
Status cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Handle, uint32_t threads, uint32_t shared) {
    return with_gpu([&](MockGpu& mock) {
        *blocks = static_cast<int>(occupancy(mock.device, {{1}, {threads}, shared}, {kRegisters}).blocks());
    });
}
Status cuLaunchKernelEx(const gpu::LaunchConfig* config, const MockFunction* function, void** arguments, void**) {
    return with_gpu([&](MockGpu& mock) { mock.launch(*config, *function, arguments); });
}
Status cuLaunchKernel(const MockFunction* function, unsigned x, unsigned y, unsigned z, unsigned width,
                      unsigned height, unsigned depth, unsigned shared, Handle stream, void** arguments,
                      void** extra) {
    const gpu::LaunchConfig config{{x, y, z}, {width, height, depth}, shared, stream};
    return cuLaunchKernelEx(&config, function, arguments, extra);
}

Status cuStreamCreate(Handle* stream, unsigned flags) {
    return with_gpu([&](MockGpu& mock) { *stream = mock.own(&mock.objects.emplace_back(flags)); });
}
Status cuStreamGetFlags(const double* stream, unsigned* flags) {
    return give(flags, static_cast<unsigned>(*stream));
}
Status cuStreamIsCapturing(Handle, int* status) { return give(status, 0); }
Status cuEventCreate(Handle* event, unsigned) { return cuStreamCreate(event, 0); }
Status cuEventRecord(double* event, Handle stream) {
    return with_gpu([&](MockGpu& mock) {
        mock.require_one_owner(event, stream);
        *event = mock.now;
    });
}
Status cuEventElapsedTime(float* milliseconds, const double* start, const double* end) {
    return with_gpu([&](const MockGpu& mock) {
        mock.require_one_owner(start, end);
        *milliseconds = static_cast<float>((*end - *start) / 1e6);
    });
}

Status cuGetProcAddress_v2(const char* name, void** function, int, uint64_t, void*) {
    Dl_info self{};
    dladdr(&contexts, &self);
    void* const library = dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD);
    *function = dlsym(library, (std::string(name) + "_v2").c_str());
    if (*function == nullptr) *function = dlsym(library, name);
    return *function != nullptr ? gpu::kSuccess : kNotFound;
}

#define WW_ANSWERS(name, status) \
    Status name() { return status; }
WW_ANSWERS(cuInit, gpu::kSuccess)
WW_ANSWERS(cuCtxSetLimit, gpu::kSuccess)
WW_ANSWERS(cuModuleUnload, gpu::kSuccess)
WW_ANSWERS(cuFuncSetAttribute, gpu::kSuccess)
WW_ANSWERS(cuFuncSetCacheConfig, gpu::kSuccess)
WW_ANSWERS(cuEventDestroy_v2, gpu::kSuccess)
WW_ANSWERS(cuStreamDestroy_v2, gpu::kSuccess)
WW_ANSWERS(cuThreadExchangeStreamCaptureMode, gpu::kSuccess)
WW_ANSWERS(cuGetExportTable, kNotSupported)
WW_ANSWERS(cuTexObjectGetResourceDesc, kNotSupported)
WW_ANSWERS(cuKernelGetFunction, kNotSupported)
WW_ANSWERS(cuLibraryGetManaged, kNotSupported)
WW_ANSWERS(cuStreamWaitEvent, kNotSupported)
WW_ANSWERS(cuMemcpy3DAsync_v2, kNotSupported)
WW_ANSWERS(cuLaunchHostFunc, kNotSupported)
WW_ANSWERS(cuGraphClone, kNotSupported)
WW_ANSWERS(cuGraphDestroy, kNotSupported)
WW_ANSWERS(cuGraphNodeFindInClone, kNotSupported)
WW_ANSWERS(cuGraphGetNodes, kNotSupported)
WW_ANSWERS(cuGraphNodeGetDependencies, kNotSupported)
WW_ANSWERS(cuGraphNodeGetDependentNodes, kNotSupported)
WW_ANSWERS(cuGraphAddDependencies, kNotSupported)
WW_ANSWERS(cuGraphNodeGetType, kNotSupported)
WW_ANSWERS(cuGraphKernelNodeGetParams_v2, kNotSupported)
WW_ANSWERS(cuGraphKernelNodeSetParams_v2, kNotSupported)
WW_ANSWERS(cuGraphKernelNodeGetAttribute, kNotSupported)
WW_ANSWERS(cuGraphMemcpyNodeGetParams, kNotSupported)
WW_ANSWERS(cuGraphMemsetNodeGetParams, kNotSupported)
WW_ANSWERS(cuGraphHostNodeGetParams, kNotSupported)
WW_ANSWERS(cuGraphChildGraphNodeGetGraph, kNotSupported)
WW_ANSWERS(cuGraphEventWaitNodeGetEvent, kNotSupported)
WW_ANSWERS(cuGraphEventRecordNodeGetEvent, kNotSupported)
WW_ANSWERS(cuGraphAddEventRecordNode, kNotSupported)
WW_ANSWERS(cuGraphInstantiateWithFlags, kNotSupported)
WW_ANSWERS(cuGraphExecGetFlags, kNotSupported)
WW_ANSWERS(cuGraphLaunch, kNotSupported)
WW_ANSWERS(cuGraphExecDestroy, kNotSupported)
WW_ANSWERS(cuMemsetD2D8Async, kNotSupported)
WW_ANSWERS(cuMemsetD2D16Async, kNotSupported)
WW_ANSWERS(cuMemsetD2D32Async, kNotSupported)
#undef WW_ANSWERS

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-named-parameter)
#pragma GCC visibility pop

}  // namespace ww::test
