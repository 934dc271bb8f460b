// Streams. Work is done in the order it is asked for, which is one of the orders that streams allow.

#include "streams.hpp"

using namespace ww::shim;

namespace {

constexpr int kLeastPriority = 0;
constexpr int kGreatestPriority = -5;

int legal_priority(int priority) { return std::clamp(priority, kGreatestPriority, kLeastPriority); }

struct LegacyStream : CUstream_st {};

}  // namespace

CUstream_st& ww::shim::stream_of(cudaStream_t handle) {
    if (handle == nullptr) handle = null_stream_is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
    if (handle == cudaStreamLegacy) return of_context<LegacyStream>();
    if (handle != cudaStreamPerThread) return known(handle, cudaErrorInvalidResourceHandle);
    thread_local const char key = 0;
    return of_context<CUstream_st>(&key);
}

bool ww::shim::is_legacy(const CUstream_st& stream) { return &stream == &of_context<LegacyStream>(); }

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return in_context([&] {
        offer(least, kLeastPriority);
        offer(greatest, kGreatestPriority);
    });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    return in_context([&] {
        require(stream != nullptr);
        require_flags(flags, cudaStreamNonBlocking);
        *stream = create<CUstream_st>();
        (*stream)->flags = flags;
        (*stream)->priority = legal_priority(priority);
    });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, kLeastPriority);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return in_context([&] {
        leave_capture(known(stream, cudaErrorInvalidResourceHandle));
        destroy(*stream);
    });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return in_context([&] { at(flags) = stream_of(stream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return in_context([&] { at(priority) = stream_of(stream).priority; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
    return in_context([&] { at(id) = stream_of(stream).id; });
}

#if CUDART_VERSION >= 12080
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
    return in_context([&] {
        stream_of(stream);
        at(device) = 0;
    });
}
#endif

cudaError_t cudaStreamGetAttribute(cudaStream_t handle, cudaStreamAttrID which, cudaStreamAttrValue* value) {
    return in_context([&] {
        const CUstream_st& stream = stream_of(handle);
        switch (which) {
            case cudaLaunchAttributeAccessPolicyWindow: at(value).accessPolicyWindow = stream.window; break;
            case cudaLaunchAttributeSynchronizationPolicy: at(value).syncPolicy = stream.policy; break;
            case cudaLaunchAttributePriority: at(value).priority = stream.priority; break;
            default: require(false);
        }
    });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t handle, cudaStreamAttrID which, const cudaStreamAttrValue* value) {
    return in_context([&] {
        CUstream_st& stream = stream_of(handle);
        switch (which) {
            case cudaLaunchAttributeAccessPolicyWindow:
                require(at(value).accessPolicyWindow.hitRatio >= 0 && value->accessPolicyWindow.hitRatio <= 1);
                stream.window = value->accessPolicyWindow;
                break;
            case cudaLaunchAttributeSynchronizationPolicy: stream.policy = at(value).syncPolicy; break;
            case cudaLaunchAttributePriority: stream.priority = legal_priority(at(value).priority); break;
            default: require(false);
        }
    });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
    return in_context([&] {
        const CUstream_st& source = stream_of(from);
        CUstream_st& target = stream_of(to);
        target.priority = source.priority;
        target.window = source.window;
        target.policy = source.policy;
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return in_context([&] {
        require_not_capturing(stream);
        require_no_strict_capture();
        synchronize(Awaited::stream);
    });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
    return in_context([&] {
        require(callback != nullptr && flags == 0);
        require_not_capturing(stream);
        call_back([&] { callback(stream, device_fault(), data); });
    });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    return in_context([&] { submit(stream, work<HostCall>(cudaHostNodeParams{function, data})); });
}
