// The names under which code that is built with `--default-stream per-thread` calls the runtime.

#include "streams.hpp"

namespace {

template <auto Function, class... Parameters>
cudaError_t with_per_thread_stream(Parameters... arguments) {
    ww::shim::null_stream_is_per_thread = true;
    const cudaError_t status = Function(arguments...);
    ww::shim::null_stream_is_per_thread = false;
    return status;
}

template <auto Function, class... Parameters>
auto per_thread_form(cudaError_t (*)(Parameters...)) {
    return with_per_thread_stream<Function, Parameters...>;
}

}  // namespace

// The loader asks an ifunc's resolver for its body, which spares writing each function's parameters again.
#define RESOLVED(name, suffix)                                                               \
    extern "C" decltype(&(name)) ww_resolve_##name() { return per_thread_form<name>(name); } \
    extern "C" [[gnu::ifunc("ww_resolve_" #name)]] decltype(name) name##suffix;
#define PER_THREAD(name, suffix) RESOLVED(name, suffix)  // after the header has given `name` its version

extern "C" decltype(cudaLaunchKernel) __cudaLaunchKernel;

PER_THREAD(cudaMemcpy, _ptds)
PER_THREAD(cudaMemcpy2D, _ptds)
PER_THREAD(cudaMemcpy2DArrayToArray, _ptds)
PER_THREAD(cudaMemcpy2DFromArray, _ptds)
PER_THREAD(cudaMemcpy2DToArray, _ptds)
PER_THREAD(cudaMemcpyFromArray, _ptds)
PER_THREAD(cudaMemcpyToArray, _ptds)
PER_THREAD(cudaMemcpy3D, _ptds)
PER_THREAD(cudaMemcpy3DPeer, _ptds)
PER_THREAD(cudaMemcpyFromSymbol, _ptds)
PER_THREAD(cudaMemcpyToSymbol, _ptds)
PER_THREAD(cudaMemset, _ptds)
PER_THREAD(cudaMemset2D, _ptds)
PER_THREAD(cudaMemset3D, _ptds)
PER_THREAD(__cudaLaunchKernel, _ptsz)
PER_THREAD(cudaEventRecord, _ptsz)
PER_THREAD(cudaEventRecordWithFlags, _ptsz)
PER_THREAD(cudaGetDriverEntryPoint, _ptsz)
PER_THREAD(cudaGetDriverEntryPointByVersion, _ptsz)
PER_THREAD(cudaMemcpy2DFromArrayAsync, _ptsz)
PER_THREAD(cudaMemcpy2DToArrayAsync, _ptsz)
PER_THREAD(cudaFreeAsync, _ptsz)
PER_THREAD(cudaGraphLaunch, _ptsz)
PER_THREAD(cudaGraphUpload, _ptsz)
PER_THREAD(cudaLaunchCooperativeKernel, _ptsz)
PER_THREAD(cudaLaunchHostFunc, _ptsz)
PER_THREAD(cudaLaunchKernel, _ptsz)
PER_THREAD(cudaLaunchKernelExC, _ptsz)
PER_THREAD(cudaMallocAsync, _ptsz)
PER_THREAD(cudaMallocFromPoolAsync, _ptsz)
PER_THREAD(cudaMemPrefetchAsync, _ptsz)
PER_THREAD(cudaMemcpy2DAsync, _ptsz)
PER_THREAD(cudaMemcpy3DAsync, _ptsz)
PER_THREAD(cudaMemcpy3DPeerAsync, _ptsz)
PER_THREAD(cudaMemcpyAsync, _ptsz)
PER_THREAD(cudaMemcpyFromSymbolAsync, _ptsz)
PER_THREAD(cudaMemcpyToSymbolAsync, _ptsz)
PER_THREAD(cudaMemset2DAsync, _ptsz)
PER_THREAD(cudaMemset3DAsync, _ptsz)
PER_THREAD(cudaMemsetAsync, _ptsz)
PER_THREAD(cudaStreamAddCallback, _ptsz)
PER_THREAD(cudaStreamAttachMemAsync, _ptsz)
PER_THREAD(cudaStreamBeginCapture, _ptsz)
PER_THREAD(cudaStreamCopyAttributes, _ptsz)
PER_THREAD(cudaStreamEndCapture, _ptsz)
PER_THREAD(cudaStreamGetAttribute, _ptsz)
PER_THREAD(cudaStreamGetCaptureInfo, _ptsz)
PER_THREAD(cudaStreamGetFlags, _ptsz)
PER_THREAD(cudaStreamGetId, _ptsz)
PER_THREAD(cudaStreamGetPriority, _ptsz)
PER_THREAD(cudaStreamIsCapturing, _ptsz)
PER_THREAD(cudaStreamQuery, _ptsz)
PER_THREAD(cudaStreamSetAttribute, _ptsz)
PER_THREAD(cudaStreamSynchronize, _ptsz)
PER_THREAD(cudaStreamWaitEvent, _ptsz)
#if CUDART_VERSION >= 12020 && CUDART_VERSION < 13000
PER_THREAD(cudaMemPrefetchAsync_v2, _ptsz)
#endif
#if CUDART_VERSION >= 12080
PER_THREAD(cudaStreamGetDevice, _ptsz)
#endif
