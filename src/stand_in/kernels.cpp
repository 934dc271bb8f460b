// Modules, their kernels, and launches. A library is its own module, and a CUkernel its own CUfunction.
#include <algorithm>
#include <deque>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "gpu/packed_arguments.hpp"
#include "stand_in/api.hpp"

namespace ww::stand_in {
namespace {

using bridge::Outcome;

/// A CUlaunchConfig.
struct Launching {
    struct Attribute {
        static constexpr int kCooperative = 2;
        static constexpr int kCluster = 4;

        int id;
        alignas(8) std::array<uint32_t, 16> value;
    };

    std::array<uint32_t, 3> grid;
    std::array<uint32_t, 3> block;
    uint32_t shared;
    Handle stream;
    const Attribute* attributes;
    unsigned attribute_count;
};

/// The simulator knows a kernel or a variable by any pointer.
const void* key_of(Handle module, const char* name) {
    static auto& keys = *new std::set<std::pair<Handle, std::string>>;
    require(name != nullptr);
    return &*keys.emplace(module, name).first;
}

bridge::KernelFacts facts_of(const void* function) {
    require(gpu().is_kernel(function), Result::invalid_handle);
    return gpu().kernel(function);
}

Result result_of(Outcome outcome) {
    switch (outcome) {
        case Outcome::success: return Result::success;
        case Outcome::too_many_registers: return Result::out_of_resources;
        case Outcome::too_many_blocks: return Result::cooperative_too_large;
        case Outcome::invalid_cluster: return Result::invalid_cluster;
        case Outcome::bad_address: return Result::illegal_address;
        case Outcome::misaligned: return Result::misaligned;
        case Outcome::assertion: return Result::assertion;
        case Outcome::fault: return Result::launch_failed;
        default: return Result::invalid_value;
    }
}

std::vector<void*> arguments_packed_in(void** extra, const void* function) {
    const auto facts = facts_of(function);
    std::vector<void*> arguments =
        ww::gpu::unpack_arguments(extra, std::span(facts.parameters, facts.parameter_count));
    require(arguments.size() == facts.parameter_count, Result::out_of_resources);
    return arguments;
}

void launch(const bridge::LaunchCall& call) {
    require(facts_of(call.function).parameter_count == 0 || call.arguments != nullptr);
    turn_to(call.stream);
    const Outcome outcome = is_broken() ? Outcome::success : gpu().launch(call);
    if (outcome >= Outcome::bad_address) return break_device(result_of(outcome));
    require(outcome == Outcome::success, result_of(outcome));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter)
WW_DRIVER cuModuleLoadData(Handle* module, const void* image) {
    static auto& modules = *new std::deque<char>;
    return in_context([&] {
        require(image != nullptr);
        gpu().add_module(at(module) = &modules.emplace_back(), image);
    });
}
WW_DRIVER cuModuleLoadDataEx(Handle* module, const void* image) { return cuModuleLoadData(module, image); }
WW_DRIVER cuLibraryLoadData(Handle* library, const void* image) { return cuModuleLoadData(library, image); }
/// What was recorded refers to its code, so that stays.
WW_DRIVER cuModuleUnload(Handle) { return Result::success; }
WW_DRIVER cuLibraryUnload(Handle) { return Result::success; }
WW_DRIVER cuLibraryGetModule(Handle* module, Handle library) {
    return answer([&] { at(module) = library; });
}
WW_DRIVER cuKernelGetFunction(Handle* function, Handle kernel) {
    return answer([&] { at(function) = kernel; });
}

WW_DRIVER cuModuleGetFunction(const void** function, Handle module, const char* name) {
    return in_context([&] {
        gpu().add_kernel(module, at(function) = key_of(module, name), name);
        require(gpu().is_kernel(*function), Result::not_found);
    });
}
WW_DRIVER cuLibraryGetKernel(const void** kernel, Handle library, const char* name) {
    return cuModuleGetFunction(kernel, library, name);
}

WW_DRIVER cuModuleGetGlobal_v2(void** start, size_t* bytes, Handle module, const char* name) {
    return in_context([&] {
        gpu().add_variable(module, key_of(module, name), name);
        const bridge::Span variable = gpu().variable(key_of(module, name));
        require(variable.start != nullptr, Result::not_found);
        if (start != nullptr) *start = variable.start;
        if (bytes != nullptr) *bytes = variable.bytes;
    });
}
WW_DRIVER cuLibraryGetGlobal(void** start, size_t* bytes, Handle library, const char* name) {
    return cuModuleGetGlobal_v2(start, bytes, library, name);
}

WW_DRIVER cuFuncGetAttribute(int* value, unsigned which, const void* function) {
    return in_context([&] {
        const bridge::KernelFacts facts = facts_of(function);
        // In the order of CUfunction_attribute.
        const std::array values{facts.max_threads_per_block,
                                static_cast<int>(facts.static_shared),
                                static_cast<int>(facts.constant_bytes),
                                static_cast<int>(facts.local_bytes),
                                facts.registers,
                                facts.ptx_version,
                                gpu().device().architecture,
                                0,
                                facts.max_dynamic_shared,
                                -1};
        at(value) = which < values.size() ? values[which] : 0;
    });
}
WW_DRIVER cuKernelGetAttribute(int* value, unsigned which, const void* kernel, int) {
    return cuFuncGetAttribute(value, which, kernel);
}

WW_DRIVER cuFuncSetAttribute(const void* function, int which, int value) {
    constexpr int kMaxDynamicShared = 8;
    constexpr int kCarveout = 9;
    constexpr int kLastOfClusters = 15;
    return in_context([&] {
        require(which >= kMaxDynamicShared && which <= kLastOfClusters);
        const size_t shared = facts_of(function).static_shared + static_cast<size_t>(value);
        if (which == kMaxDynamicShared) {
            require(value >= 0 && shared <= static_cast<size_t>(gpu().device().shared_per_block_opt_in));
            gpu().set_shared_limit(function, shared);
        }
        if (which == kCarveout) {
            require(value >= -1 && value <= 100);
            gpu().set_carveout(function, value < 0 ? 100 : static_cast<uint32_t>(value));
        }
    });
}
WW_DRIVER cuKernelSetAttribute(int which, int value, const void* kernel, int) {
    return cuFuncSetAttribute(kernel, which, value);
}
WW_DRIVER cuFuncSetCacheConfig(Handle, int) { return Result::success; }
WW_DRIVER cuKernelSetCacheConfig(Handle, int, int) { return Result::success; }

WW_DRIVER cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads,
                                                      size_t shared) {
    return in_context([&] {
        facts_of(function);
        require(threads > 0);
        at(blocks) = gpu().blocks_per_sm(function, threads, shared);
    });
}

/// The largest block of those that fill an SM best.
WW_DRIVER cuOccupancyMaxPotentialBlockSize(int* grid, int* block, const void* function, size_t (*shared_for)(int),
                                           size_t shared, int limit) {
    constexpr int kWarp = 32;
    return in_context([&] {
        int most_threads = 0;
        const int largest = std::min(facts_of(function).max_threads_per_block, limit > 0 ? limit : INT32_MAX);
        for (int threads = largest; threads > 0; threads = (threads - 1) / kWarp * kWarp) {
            const int blocks =
                gpu().blocks_per_sm(function, threads, shared_for != nullptr ? shared_for(threads) : shared);
            if (blocks * threads <= most_threads) continue;
            most_threads = blocks * threads;
            at(block) = threads;
            at(grid) = blocks * gpu().device().sm_count;
        }
    });
}

/// PyCUDA calls these, though they matter only to cuLaunchGrid.
WW_DRIVER cuFuncSetBlockShape() { return Result::success; }
WW_DRIVER cuFuncSetSharedSize() { return Result::success; }
WW_DRIVER cuLaunchKernel(const void* function, uint32_t x, uint32_t y, uint32_t z, uint32_t width, uint32_t height,
                         uint32_t depth, uint32_t shared, Handle stream, void** arguments, void** extra) {
    return in_context([&] {
        std::vector<void*> unpacked =
            extra != nullptr ? arguments_packed_in(extra, function) : std::vector<void*>();
        launch({function,
                {x, y, z},
                {width, height, depth},
                shared,
                unpacked.empty() ? arguments : unpacked.data(),
                stream});
    });
}
WW_DRIVER cuLaunchCooperativeKernel(const void* function, uint32_t x, uint32_t y, uint32_t z, uint32_t width,
                                    uint32_t height, uint32_t depth, uint32_t shared, Handle stream,
                                    void** arguments) {
    return in_context(
        [&] { launch({function, {x, y, z}, {width, height, depth}, shared, arguments, stream, true}); });
}
WW_DRIVER cuLaunchKernelEx(const Launching* config, const void* function, void** arguments) {
    return in_context([&] {
        bridge::LaunchCall call{function,       at(config).grid, config->block,
                                config->shared, arguments,       config->stream};
        for (const auto& [id, value] : std::span(config->attributes, config->attribute_count)) {
            call.cooperative |= id == Launching::Attribute::kCooperative && value[0] != 0;
            if (id == Launching::Attribute::kCluster) call.cluster = {value[0], value[1], value[2]};
        }
        launch(call);
    });
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter)

}  // namespace ww::stand_in
