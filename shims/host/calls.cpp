// Tells the watcher of the program's calls: ld's --wrap sends each to its __wrap_ function here.

#include <cerrno>

#include "watcher.hpp"

namespace {

using Call = ww::bridge::HostCall;
using Kind = Call::Kind;
using Memory = Call::Memory;
using Wait = Call::Wait;

Call call_on(cudaStream_t stream, Kind kind, Wait wait = Wait::nothing, cudaEvent_t event = nullptr) {
    return {kind, wait, stream == cudaStreamLegacy ? nullptr : stream, event};
}

Call call_with(Call call, const void* to, const void* from, size_t bytes, cudaMemcpyKind kind = cudaMemcpyDefault) {
    call.to = to;
    call.from = from;
    call.bytes = bytes;
    if (unsigned{kind} < cudaMemcpyDefault) call.direction = static_cast<Call::Direction>(kind);
    return call;
}

Call in_rows(Call call, size_t rows, size_t pitch) {
    if (rows == 0) call.bytes = 0;
    call.rows = rows;
    call.pitch = pitch;
    return call;
}

Call unseen(Call call) {
    call.writes_unseen = true;
    return call;
}

// Each of these describes a call from its arguments.

template <Kind Does = Kind::other, Wait Awaits = Wait::nothing>
constexpr auto kPlain = [](auto...) { return call_on(nullptr, Does, Awaits); };

template <Kind Does, Wait Awaits = Wait::nothing>
constexpr auto kOnStream = [](cudaStream_t stream, auto...) { return call_on(stream, Does, Awaits); };

cudaStream_t stream_among(cudaStream_t stream = nullptr) { return stream; }

/// A copy with no stream waits for the default one.
constexpr auto kCopyIn = [](auto... stream) {
    return call_on(stream_among(stream...), Kind::copy, sizeof...(stream) == 0 ? Wait::stream : Wait::nothing);
};

constexpr auto kCopy = [](void* to, const void* from, size_t bytes, cudaMemcpyKind kind, auto... stream) {
    return call_with(kCopyIn(stream...), to, from, bytes, kind);
};

constexpr auto kCopyRows = [](void* to, size_t pitch, const void* from, size_t, size_t width, size_t height,
                              cudaMemcpyKind kind, auto... stream) {
    return in_rows(kCopy(to, from, width, kind, stream...), height, pitch);
};

constexpr auto kCopyToSymbol = [](const void*, const void* from, size_t bytes, size_t, cudaMemcpyKind kind,
                                  auto... stream) {
    Call call = kCopy(nullptr, from, bytes, kind, stream...);
    call.uses_symbol = true;
    return call;
};

constexpr auto kCopyFromSymbol = [](void* to, const void*, size_t bytes, size_t, cudaMemcpyKind kind,
                                    auto... stream) {
    Call call = kCopy(to, nullptr, bytes, kind, stream...);
    call.uses_symbol = true;
    return call;
};

/// It writes in a way that is not followed, perhaps to pageable memory, and would then wait.
constexpr auto kUnseen = [](auto...) { return unseen(call_on(nullptr, Kind::other, Wait::device)); };

constexpr auto kFill = [](void* to, int, size_t bytes, auto... stream) {
    Call call = call_with(kCopyIn(stream...), to, nullptr, bytes);
    call.kind = Kind::fill;
    return call;
};

constexpr auto kFillRows = [](void* to, size_t pitch, int value, size_t width, size_t height, auto... stream) {
    return in_rows(kFill(to, value, width, stream...), height, pitch);
};

template <Memory Where>
constexpr auto kAllocate = [](void** start, size_t bytes, auto...) {
    Call call = call_with(call_on(nullptr, Kind::allocate), start != nullptr ? *start : nullptr, nullptr, bytes);
    call.memory = Where;
    return call;
};

constexpr auto kAllocateRows = [](void** start, const size_t* pitch, size_t, size_t height) {
    return kAllocate<Memory::device>(start, pitch != nullptr ? *pitch * height : 0);
};

constexpr auto kRegister = [](void* start, size_t bytes, unsigned) {
    return kAllocate<Memory::registered>(&start, bytes);
};

template <Memory Where, Wait Awaits = Wait::device>
constexpr auto kRelease = [](void* start, auto...) {
    Call call = call_with(call_on(nullptr, Kind::release, Awaits), start, nullptr, 0);
    call.memory = Where;
    return call;
};

constexpr auto kLaunch = [](const void*, dim3, dim3, void**, size_t, cudaStream_t stream) {
    return call_on(stream, Kind::launch);
};

constexpr auto kLaunchEx = [](const cudaLaunchConfig_t* config, auto...) {
    return call_on(config != nullptr ? config->stream : nullptr, Kind::launch);
};

constexpr auto kLaunchGraph = [](cudaGraphExec_t, cudaStream_t stream) {
    return unseen(call_on(stream, Kind::callback));
};

constexpr auto kMakeStream = [](cudaStream_t* stream, unsigned flags = 0, int = 0) {
    Call call = call_on(stream != nullptr ? *stream : nullptr, Kind::make_stream);
    call.is_non_blocking = (flags & cudaStreamNonBlocking) != 0;
    return call;
};

constexpr auto kRecord = [](cudaEvent_t event, cudaStream_t stream, auto...) {
    return call_on(stream, Kind::record_event, Wait::nothing, event);
};

constexpr auto kAwait = [](cudaStream_t stream, cudaEvent_t event, unsigned) {
    return call_on(stream, Kind::await_event, Wait::nothing, event);
};

constexpr auto kWaitForEvent = [](cudaEvent_t event) { return call_on(nullptr, Kind::other, Wait::event, event); };
constexpr auto kElapsed = [](float*, cudaEvent_t, cudaEvent_t end) { return kWaitForEvent(end); };

Call::Result result_of(cudaError_t status) {
    switch (status) {
        case cudaSuccess: return Call::Result::success;
        case cudaErrorNotReady: return Call::Result::not_ready;
        case cudaErrorCudartUnloading: return Call::Result::unloading;
        case cudaErrorIllegalAddress:
        case cudaErrorLaunchTimeout:
        case cudaErrorAssert:
        case cudaErrorHardwareStackError:
        case cudaErrorIllegalInstruction:
        case cudaErrorMisalignedAddress:
        case cudaErrorInvalidAddressSpace:
        case cudaErrorInvalidPc:
        case cudaErrorLaunchFailure: return Call::Result::kernel_fault;
        default: return Call::Result::failure;
    }
}

void tell(Call call, const char* name, cudaError_t status) {
    const int programs_errno = errno;
    call.name = name;
    call.result = result_of(status);
    if (status != cudaSuccess && status != cudaErrorCudartUnloading) call.error = cudaGetErrorName(status);
    ww::shim::host::watcher().called(call);
    errno = programs_errno;
}

template <class Function, class... Parameters>
cudaError_t watched(Parameters... arguments) {
    const ww::shim::host::Inside inside;
    if (!inside.is_outermost()) return Function::real()(arguments...);
    ww::shim::host::watcher();  // a launch that is the first call must know what can be seen of the host
    if (const Call call = Function::describe(arguments...); call.kind == Kind::callback)
        tell(call, Function::kName, cudaSuccess);
    const cudaError_t status = Function::real()(arguments...);
    tell(Function::describe(arguments...), Function::kName, status);
    return status;
}

template <class Function, class... Parameters>
auto watched_form(cudaError_t (*)(Parameters...)) {
    return watched<Function, Parameters...>;
}

}  // namespace

// The build finds the names to wrap by these macros. The loader asks an ifunc's resolver for its body, which spares
// writing each function's parameters again. NOLINTBEGIN(bugprone-macro-parentheses)
#define WATCHED(name, real_name, tag, resolver, wrapper, ...)                              \
    extern "C" [[gnu::weak]] decltype(name) real_name;                                     \
    struct tag {                                                                           \
        static constexpr const char* kName = &#wrapper[sizeof "__wrap"];                   \
        static constexpr auto describe = __VA_ARGS__;                                      \
        static auto real() { return &real_name; }                                          \
    };                                                                                     \
    extern "C" decltype(&name) resolver() { return watched_form<tag>(decltype(&name){}); } \
    extern "C" [[gnu::ifunc(#resolver)]] decltype(name) wrapper;
#define WATCH(name, ...) WATCHED(name, __real_##name, Of_##name, ww_watch_##name, __wrap_##name, __VA_ARGS__)
/// For those that the simulator lacks.
#define WATCH_ON_GPU WATCH
// NOLINTEND(bugprone-macro-parentheses)

extern "C" decltype(cudaLaunchKernel) __cudaLaunchKernel;

WATCH(cudaGetLastError, kPlain<Kind::look>)
WATCH(cudaPeekAtLastError, kPlain<Kind::look>)

WATCH(cudaMalloc, kAllocate<Memory::device>)
WATCH(cudaMallocAsync, kAllocate<Memory::device>)
WATCH(cudaMallocFromPoolAsync, kAllocate<Memory::device>)
WATCH(cudaMallocPitch, kAllocateRows)
WATCH(cudaMalloc3D, kPlain<>)
WATCH(cudaMallocManaged, kAllocate<Memory::managed>)
WATCH(cudaMallocHost, kAllocate<Memory::pinned>)
WATCH(cudaHostAlloc, kAllocate<Memory::pinned>)
WATCH(cudaHostRegister, kRegister)
WATCH(cudaFree, kRelease<Memory::device>)
WATCH(cudaFreeAsync, kRelease<Memory::device, Wait::nothing>)
WATCH(cudaFreeHost, kRelease<Memory::pinned>)
WATCH(cudaHostUnregister, kRelease<Memory::registered>)
WATCH(cudaFreeArray, kPlain<Kind::other, Wait::device>)

WATCH(cudaMemcpy, kCopy)
WATCH(cudaMemcpyAsync, kCopy)
WATCH(cudaMemcpy2D, kCopyRows)
WATCH(cudaMemcpy2DAsync, kCopyRows)
WATCH(cudaMemcpyToSymbol, kCopyToSymbol)
WATCH(cudaMemcpyToSymbolAsync, kCopyToSymbol)
WATCH(cudaMemcpyFromSymbol, kCopyFromSymbol)
WATCH(cudaMemcpyFromSymbolAsync, kCopyFromSymbol)
WATCH(cudaMemset, kFill)
WATCH(cudaMemsetAsync, kFill)
WATCH(cudaMemset2D, kFillRows)
WATCH(cudaMemset2DAsync, kFillRows)
WATCH(cudaMemcpy3D, kUnseen)
WATCH(cudaMemcpy3DAsync, kUnseen)
WATCH(cudaMemcpy3DPeer, kUnseen)
WATCH(cudaMemcpy3DPeerAsync, kUnseen)
WATCH(cudaMemcpyPeer, kUnseen)
WATCH(cudaMemcpyPeerAsync, kUnseen)
WATCH(cudaMemset3D, kUnseen)
WATCH(cudaMemset3DAsync, kUnseen)
WATCH(cudaMemcpy2DToArray, kUnseen)
WATCH(cudaMemcpy2DFromArray, kUnseen)
WATCH(cudaMemcpy2DFromArrayAsync, kUnseen)
WATCH(cudaMemcpyFromArray, kUnseen)
WATCH_ON_GPU(cudaIpcGetMemHandle, kUnseen)

WATCH(__cudaLaunchKernel, kLaunch)
WATCH(cudaLaunchKernel, kLaunch)
WATCH(cudaLaunchCooperativeKernel, kLaunch)
WATCH(cudaLaunchKernelExC, kLaunchEx)
WATCH(cudaGraphLaunch, kLaunchGraph)
WATCH(cudaLaunchHostFunc, kOnStream<Kind::callback>)
WATCH(cudaStreamAddCallback, kOnStream<Kind::callback>)

WATCH(cudaDeviceSynchronize, kPlain<Kind::other, Wait::device>)
WATCH(cudaDeviceSetLimit, kPlain<Kind::other, Wait::device>)
WATCH(cudaDeviceReset, kPlain<Kind::reset, Wait::device>)
WATCH(cudaStreamSynchronize, kOnStream<Kind::other, Wait::stream>)
WATCH(cudaStreamQuery, kOnStream<Kind::other, Wait::stream>)
WATCH(cudaEventSynchronize, kWaitForEvent)
WATCH(cudaEventQuery, kWaitForEvent)
WATCH(cudaEventElapsedTime, kElapsed)
WATCH(cudaEventRecord, kRecord)
WATCH(cudaEventRecordWithFlags, kRecord)
WATCH(cudaStreamWaitEvent, kAwait)
WATCH(cudaStreamCreate, kMakeStream)
WATCH(cudaStreamCreateWithFlags, kMakeStream)
WATCH(cudaStreamCreateWithPriority, kMakeStream)
WATCH(cudaStreamBeginCapture, kPlain<Kind::begin_capture>)
WATCH(cudaStreamEndCapture, kPlain<Kind::end_capture>)

WATCH(cudaSetDevice, kPlain<>)
WATCH(cudaDeviceGetAttribute, kPlain<>)
WATCH(cudaFuncSetAttribute, kPlain<>)
WATCH(cudaGetSymbolAddress, kPlain<>)
WATCH(cudaHostGetDevicePointer, kPlain<>)
WATCH(cudaEventCreate, kPlain<>)
WATCH(cudaEventCreateWithFlags, kPlain<>)
WATCH(cudaEventDestroy, kPlain<Kind::hint>)
WATCH(cudaStreamDestroy, kPlain<Kind::hint>)
WATCH(cudaMemAdvise, kPlain<Kind::hint>)
WATCH(cudaMemPrefetchAsync, kPlain<Kind::hint>)
