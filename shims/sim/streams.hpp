#pragma once

#include <pthread.h>

#include "graph.hpp"

namespace ww::shim {

/// From cudaStreamBeginCapture to cudaStreamEndCapture.
struct StreamCapture {
    unsigned long long id = 0;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
    pthread_t thread = pthread_self();
    cudaGraph_t graph = nullptr;
    std::vector<cudaStream_t> streams;  ///< the first began it; none once it has ended
    bool is_spoilt = false;

    /// A call that breaks a capture's rules fails, and so does the capture.
    void demand(bool holds, cudaError_t otherwise) {
        is_spoilt = is_spoilt || !holds;
        require(holds, otherwise);
    }
};

/// How far a stream or an event has come in a capture.
struct CapturePoint {
    std::shared_ptr<StreamCapture> capture;  ///< null outside one
    Nodes latest;
};

}  // namespace ww::shim

struct CUstream_st : ww::shim::Object, ww::shim::CapturePoint {
    unsigned long long id = ++made;
    unsigned flags = 0;
    int priority = 0;
    cudaAccessPolicyWindow window{};
    cudaSynchronizationPolicy policy = cudaSyncPolicyAuto;

private:
    static inline unsigned long long made = 0;
};

namespace ww::shim {

/// Whether the running call takes a null stream for cudaStreamPerThread, and not for cudaStreamLegacy.
inline thread_local bool null_stream_is_per_thread = false;

CUstream_st& stream_of(cudaStream_t handle);
bool is_legacy(const CUstream_st& stream);

/// The stream, for a call that gives it work or waits for it, which a capture may forbid. The timeline turns to it.
CUstream_st& use_stream(cudaStream_t handle);

/// For calls that no graph could repeat, such as cudaMalloc: only a relaxed capture allows them.
void require_no_strict_capture();
void require_no_capture();
void require_not_capturing(cudaStream_t handle);

/// Makes what `stream` does next depend on `point`, whose capture it thereby joins.
void join_capture(CUstream_st& stream, const CapturePoint& point);
/// For a stream that is being destroyed.
void leave_capture(CUstream_st& stream);

}  // namespace ww::shim
