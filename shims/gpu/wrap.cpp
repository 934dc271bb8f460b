// Linked between a program and the real CUDA runtime: ld's --wrap sends the program's calls to each __wrap_
// function here, and __real_ is the runtime's own.

#include <map>
#include <mutex>

#include "../connect.hpp"
#include "bridge.hpp"

namespace {

using ww::bridge::LaunchCall;
using ww::bridge::Reach;
using ww::shim::call_of;

ww::bridge::GpuWatcher& watcher() {
    static auto& instance = ww::shim::connect<ww::bridge::GpuWatcher>("ww_gpu_watcher");
    return instance;
}

/// A map for any thread. There is one for each pair of types.
template <class Key, class Value>
class Table {
public:
    static void set(Key key, Value value) {
        const std::lock_guard<std::mutex> lock(all().mutex_);
        all().values_[key] = value;
    }

    static Value get(Key key, Value otherwise = {}) {
        const std::lock_guard<std::mutex> lock(all().mutex_);
        const auto found = all().values_.find(key);
        return found == all().values_.end() ? otherwise : found->second;
    }

private:
    static Table& all() {
        static auto* const instance = new Table;  // outlives the program's static destructors
        return *instance;
    }

    std::mutex mutex_;
    std::map<Key, Value> values_;
};

/// From CUDA 13 on, a launch names its kernel by a handle.
using Handles = Table<const void*, const void*>;
const void* function_of(const void* handle) { return Handles::get(handle, handle); }

/// The milliseconds that values and checks had taken when each event was recorded. Beside the program's event times
/// they can be huge, so they are taken out.
using Pauses = Table<cudaEvent_t, double>;

void note_gpu() {
    int device = 0;
    if (cudaGetDevice(&device) == cudaSuccess) watcher().uses_gpu(device);
}

cudaError_t noted(cudaError_t status, void* const* start, size_t bytes, Reach reach = Reach::device) {
    if (status != cudaSuccess || *start == nullptr) return status;
    watcher().allocated({*start, bytes}, reach);
    note_gpu();
    return status;
}

cudaError_t counted_capture(cudaError_t status) {
    if (status == cudaSuccess) watcher().count_captures(1);
    return status;
}

bool is_capturing(cudaStream_t stream) {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    return cudaStreamIsCapturing(stream, &capture) != cudaSuccess || capture != cudaStreamCaptureStatusNone;
}

/// What a graph allocates has no memory behind it until the graph runs.
cudaError_t noted_on(cudaStream_t stream, cudaError_t status, void* const* start, size_t bytes) {
    return status != cudaSuccess || is_capturing(stream) ? status : noted(status, start, bytes);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)
extern "C" char __cudaInitModule(void** module);

namespace {

template <class Real>
cudaError_t launch(const LaunchCall& call, Real real, ww::bridge::Span attributes = {}) {
    bool in_graph = false;
    if (const void* module = watcher().wants(call)) {
        cudaFunction_t function = nullptr;
        int device = 0;
        in_graph = is_capturing(static_cast<cudaStream_t>(call.stream));
        if (!in_graph && cudaGetFuncBySymbol(&function, call.function) == cudaSuccess &&
            cudaGetDevice(&device) == cudaSuccess) {
            // This gives managed variables their addresses.
            __cudaInitModule(static_cast<void**>(const_cast<void*>(module)));
            if (watcher().record(call, attributes, function, device)) return cudaSuccess;
        }
    }
    const cudaError_t status = real();
    if (status == cudaSuccess) note_gpu();
    watcher().passed(call, status == cudaSuccess ? nullptr : cudaGetErrorName(status), in_graph);
    return status;
}

}  // namespace

// The build finds the names to wrap by this macro. Where shims/host has a __wrap_ function too, that comes first.
#define WRAP(result, name, ...)                                                              \
    extern "C" result __real_##name(__VA_ARGS__);                                            \
    extern "C" [[gnu::weak, gnu::alias("ww_gpu_" #name)]] result __wrap_##name(__VA_ARGS__); \
    extern "C" result ww_gpu_##name(__VA_ARGS__)

WRAP(void**, __cudaRegisterFatBinary, void* wrapper) {
    void** module = __real___cudaRegisterFatBinary(wrapper);
    watcher().add_module(static_cast<void*>(module), ww::shim::image_of(wrapper));
    return module;
}

WRAP(void, __cudaRegisterFunction, void** module, const char* function, char* device_function, const char* name,
     int limit, uint3* tid, uint3* bid, dim3* block, dim3* grid, int* warp) {
    __real___cudaRegisterFunction(module, function, device_function, name, limit, tid, bid, block, grid, warp);
    watcher().add_kernel(static_cast<void*>(module), function, name);
}

WRAP(void, __cudaRegisterManagedVar, void** module, void** address, char* on_device, const char* name, int external,
     size_t bytes, int constant, int global) {
    __real___cudaRegisterManagedVar(module, address, on_device, name, external, bytes, constant, global);
    watcher().add_managed(static_cast<void*>(module), name, address);
}

#if CUDART_VERSION >= 13000
WRAP(cudaError_t, __cudaGetKernel, cudaKernel_t* handle, const void* function) {
    const cudaError_t status = __real___cudaGetKernel(handle, function);
    if (status == cudaSuccess) Handles::set(*handle, function);
    return status;
}

WRAP(cudaError_t, __cudaLaunchKernel, cudaKernel_t handle, dim3 grid, dim3 block, void** arguments, size_t shared,
     cudaStream_t stream) {
    return launch(call_of(function_of(handle), grid, block, arguments, shared, stream),
                  [&] { return __real___cudaLaunchKernel(handle, grid, block, arguments, shared, stream); });
}
#endif

WRAP(cudaError_t, cudaLaunchKernel, const void* function, dim3 grid, dim3 block, void** arguments, size_t shared,
     cudaStream_t stream) {
    return launch(call_of(function_of(function), grid, block, arguments, shared, stream),
                  [&] { return __real_cudaLaunchKernel(function, grid, block, arguments, shared, stream); });
}

WRAP(cudaError_t, cudaLaunchCooperativeKernel, const void* function, dim3 grid, dim3 block, void** arguments,
     size_t shared, cudaStream_t stream) {
    return launch(call_of(function, grid, block, arguments, shared, stream, true), [&] {
        return __real_cudaLaunchCooperativeKernel(function, grid, block, arguments, shared, stream);
    });
}

WRAP(cudaError_t, cudaLaunchKernelExC, const cudaLaunchConfig_t* config, const void* function, void** arguments) {
    return launch(call_of(*config, function, arguments),
                  [&] { return __real_cudaLaunchKernelExC(config, function, arguments); },
                  {config->attrs, config->numAttrs * sizeof(cudaLaunchAttribute)});
}

WRAP(cudaError_t, cudaEventRecord, cudaEvent_t event, cudaStream_t stream) {
    Pauses::set(event, watcher().ms_on_values());
    return __real_cudaEventRecord(event, stream);
}

WRAP(cudaError_t, cudaEventRecordWithFlags, cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    Pauses::set(event, watcher().ms_on_values());
    return __real_cudaEventRecordWithFlags(event, stream, flags);
}

WRAP(cudaError_t, cudaEventElapsedTime, float* ms, cudaEvent_t start, cudaEvent_t end) {
    const cudaError_t status = __real_cudaEventElapsedTime(ms, start, end);
    // An event in a graph fires at other times than when it was recorded, so the pause may not lie between them.
    const auto pause = static_cast<float>(Pauses::get(end) - Pauses::get(start));
    if (status == cudaSuccess && pause > 0 && pause < *ms) *ms -= pause;
    return status;
}

WRAP(cudaError_t, cudaFuncSetCacheConfig, const void* function, cudaFuncCache preference) {
    const cudaError_t status = __real_cudaFuncSetCacheConfig(function, preference);
    if (status == cudaSuccess) watcher().prefers_cache(function_of(function), preference);
    return status;
}

WRAP(cudaError_t, cudaStreamCreate, cudaStream_t* stream) {
    watcher().uses_streams();
    return __real_cudaStreamCreate(stream);
}

WRAP(cudaError_t, cudaStreamCreateWithFlags, cudaStream_t* stream, unsigned flags) {
    watcher().uses_streams();
    return __real_cudaStreamCreateWithFlags(stream, flags);
}

WRAP(cudaError_t, cudaStreamCreateWithPriority, cudaStream_t* stream, unsigned flags, int priority) {
    watcher().uses_streams();
    return __real_cudaStreamCreateWithPriority(stream, flags, priority);
}

WRAP(cudaError_t, cudaStreamBeginCapture, cudaStream_t stream, cudaStreamCaptureMode mode) {
    return counted_capture(__real_cudaStreamBeginCapture(stream, mode));
}

#if CUDART_VERSION >= 12030
WRAP(cudaError_t, cudaStreamBeginCaptureToGraph, cudaStream_t stream, cudaGraph_t graph,
     const cudaGraphNode_t* after, const cudaGraphEdgeData* edges, size_t count, cudaStreamCaptureMode mode) {
    return counted_capture(__real_cudaStreamBeginCaptureToGraph(stream, graph, after, edges, count, mode));
}
#endif

WRAP(cudaError_t, cudaStreamEndCapture, cudaStream_t stream, cudaGraph_t* graph) {
    const bool was_capturing = is_capturing(stream);
    const cudaError_t status = __real_cudaStreamEndCapture(stream, graph);
    if (was_capturing && !is_capturing(stream)) watcher().count_captures(-1);
    return status;
}

WRAP(cudaError_t, cudaMalloc, void** start, size_t bytes) {
    return noted(__real_cudaMalloc(start, bytes), start, bytes);
}

WRAP(cudaError_t, cudaMallocAsync, void** start, size_t bytes, cudaStream_t stream) {
    return noted_on(stream, __real_cudaMallocAsync(start, bytes, stream), start, bytes);
}

WRAP(cudaError_t, cudaMallocFromPoolAsync, void** start, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
    return noted_on(stream, __real_cudaMallocFromPoolAsync(start, bytes, pool, stream), start, bytes);
}

WRAP(cudaError_t, cudaMalloc3D, cudaPitchedPtr* memory, cudaExtent extent) {
    const cudaError_t status = __real_cudaMalloc3D(memory, extent);
    return status != cudaSuccess ? status
                                 : noted(status, &memory->ptr, memory->pitch * extent.height * extent.depth);
}

WRAP(cudaError_t, cudaMallocPitch, void** start, size_t* pitch, size_t width, size_t height) {
    const cudaError_t status = __real_cudaMallocPitch(start, pitch, width, height);
    return noted(status, start, status == cudaSuccess ? *pitch * height : 0);
}

WRAP(cudaError_t, cudaMallocManaged, void** start, size_t bytes, unsigned flags) {
    return noted(__real_cudaMallocManaged(start, bytes, flags), start, bytes, Reach::host);
}

WRAP(cudaError_t, cudaMallocHost, void** start, size_t bytes) {
    return noted(__real_cudaMallocHost(start, bytes), start, bytes, Reach::host);
}

WRAP(cudaError_t, cudaHostAlloc, void** start, size_t bytes, unsigned flags) {
    return noted(__real_cudaHostAlloc(start, bytes, flags), start, bytes, Reach::host);
}

WRAP(cudaError_t, cudaHostRegister, void* start, size_t bytes, unsigned flags) {
    return noted(__real_cudaHostRegister(start, bytes, flags), &start, bytes, Reach::outside);
}

WRAP(cudaError_t, cudaIpcGetMemHandle, cudaIpcMemHandle_t* handle, void* pointer) {
    watcher().exported(pointer);
    return __real_cudaIpcGetMemHandle(handle, pointer);
}

WRAP(cudaError_t, cudaMemPoolExportPointer, cudaMemPoolPtrExportData* data, void* pointer) {
    watcher().exported(pointer);
    return __real_cudaMemPoolExportPointer(data, pointer);
}

WRAP(cudaError_t, cudaFree, void* start) {
    watcher().released(start);
    return __real_cudaFree(start);
}

WRAP(cudaError_t, cudaFreeAsync, void* start, cudaStream_t stream) {
    watcher().released(start);
    return __real_cudaFreeAsync(start, stream);
}

WRAP(cudaError_t, cudaFreeHost, void* start) {
    watcher().released(start);
    return __real_cudaFreeHost(start);
}

WRAP(cudaError_t, cudaHostUnregister, void* start) {
    watcher().released(start);
    return __real_cudaHostUnregister(start);
}

WRAP(cudaError_t, cudaDeviceReset, void) {
    watcher().reset();
    return __real_cudaDeviceReset();
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)
