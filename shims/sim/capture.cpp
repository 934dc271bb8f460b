// Stream capture, which turns a stream's work into a graph, and forbids much while it lasts.

#include <utility>

#include "streams.hpp"

using namespace ww::shim;

namespace {

struct Captures : Object {
    std::vector<std::shared_ptr<StreamCapture>> open;
    unsigned long long begun = 0;
};

thread_local cudaStreamCaptureMode threads_mode = cudaStreamCaptureModeGlobal;

void require_mode(cudaStreamCaptureMode mode) { require(unsigned{mode} <= cudaStreamCaptureModeRelaxed); }

/// The capture that `stream` would have to wait for, as the legacy stream waits for all that are not non-blocking.
StreamCapture* capture_in_the_way_of(const CUstream_st& stream) {
    if (!is_legacy(stream)) return nullptr;
    for (const auto& capture : of_context<Captures>().open) {
        for (cudaStream_t member : capture->streams) {
            if (member->flags != cudaStreamNonBlocking) return capture.get();
        }
    }
    return nullptr;
}

void close_capture(const std::shared_ptr<StreamCapture>& capture) {
    for (cudaStream_t member : std::exchange(capture->streams, {})) static_cast<CapturePoint&>(*member) = {};
    auto& open = of_context<Captures>().open;
    open.erase(std::find(open.begin(), open.end(), capture));
}

cudaError_t verdict_on(const CapturePoint& end) {
    if (end.capture->is_spoilt) return cudaErrorStreamCaptureInvalidated;
    for (cudaGraphNode_t node : end.capture->graph->nodes) {
        if (node->dependents.empty() && !contains(end.latest, node)) return cudaErrorStreamCaptureUnjoined;
    }
    return cudaSuccess;
}

}  // namespace

namespace ww::shim {

CUstream_st& use_stream(cudaStream_t handle) {
    CUstream_st& stream = stream_of(handle);
    if (StreamCapture* other = capture_in_the_way_of(stream)) other->demand(false, cudaErrorStreamCaptureImplicit);
    if (stream.capture) require(!stream.capture->is_spoilt, cudaErrorStreamCaptureInvalidated);
    gpu().timeline().turn_to(stream.id, is_legacy(stream), stream.flags != cudaStreamNonBlocking);
    return stream;
}

void submit(cudaStream_t handle, const SharedWork& work) {
    CUstream_st& stream = use_stream(handle);
    if (stream.capture) {
        stream.latest = {add_node(*stream.capture->graph, stream.latest, work)};
    } else {
        work->run();
    }
}

void require_no_strict_capture() {
    if (threads_mode == cudaStreamCaptureModeRelaxed) return;
    for (const auto& capture : of_context<Captures>().open) {
        const bool forbids = capture->thread == pthread_self() ? capture->mode != cudaStreamCaptureModeRelaxed
                                                               : capture->mode == cudaStreamCaptureModeGlobal &&
                                                                     threads_mode == cudaStreamCaptureModeGlobal;
        capture->demand(!forbids, cudaErrorStreamCaptureUnsupported);
    }
}

void require_no_capture() {
    for (const auto& capture : of_context<Captures>().open)
        capture->demand(false, cudaErrorStreamCaptureUnsupported);
}

void require_not_capturing(cudaStream_t handle) {
    if (const auto& capture = stream_of(handle).capture) capture->demand(false, cudaErrorStreamCaptureUnsupported);
    use_stream(handle);
}

void join_capture(CUstream_st& stream, const CapturePoint& point) {
    require(!point.capture->streams.empty());
    point.capture->demand(!is_legacy(stream), cudaErrorStreamCaptureImplicit);
    if (!stream.capture) {
        stream.capture = point.capture;
        stream.capture->streams.push_back(&stream);
    }
    point.capture->is_spoilt |= stream.capture != point.capture;
    stream.capture->demand(stream.capture == point.capture, cudaErrorStreamCaptureMerge);
    for (cudaGraphNode_t node : point.latest) {
        if (!contains(stream.latest, node)) stream.latest.push_back(node);
    }
}

void leave_capture(CUstream_st& stream) {
    const auto capture = stream.capture;
    if (!capture) return;
    auto& members = capture->streams;
    if (members.front() == &stream) return close_capture(capture);
    members.erase(std::find(members.begin(), members.end(), &stream));
}

}  // namespace ww::shim

cudaError_t cudaStreamBeginCapture(cudaStream_t handle, cudaStreamCaptureMode mode) {
    return in_context([&] {
        require_mode(mode);
        CUstream_st& stream = stream_of(handle);
        require(!is_legacy(stream), cudaErrorStreamCaptureUnsupported);
        require(!stream.capture, cudaErrorIllegalState);
        auto& captures = of_context<Captures>();
        stream.capture = captures.open.emplace_back(
            new StreamCapture{++captures.begun, mode, pthread_self(), create<CUgraph_st>(), {&stream}});
    });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
    return in_context([&] {
        offer(graph, nullptr);
        const CUstream_st& stream = stream_of(handle);
        const auto capture = stream.capture;
        require(capture != nullptr, cudaErrorIllegalState);
        capture->demand(capture->streams.front() == &stream, cudaErrorStreamCaptureUnmatched);
        capture->demand(capture->mode == cudaStreamCaptureModeRelaxed || capture->thread == pthread_self(),
                        cudaErrorStreamCaptureWrongThread);
        const cudaError_t verdict = verdict_on(stream);
        close_capture(capture);
        if (verdict != cudaSuccess) destroy_graph(*capture->graph);
        require(verdict == cudaSuccess, verdict);
        offer(graph, capture->graph);
    });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status, unsigned long long* id,
                                     cudaGraph_t* graph, const cudaGraphNode_t** dependencies,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData** edges,
#endif
                                     size_t* count) {
    return in_context([&] {
        const CUstream_st& stream = stream_of(handle);
        require(capture_in_the_way_of(stream) == nullptr, cudaErrorStreamCaptureImplicit);
        at(status) = cudaStreamCaptureStatusNone;
        if (!stream.capture) return;
        *status = stream.capture->is_spoilt ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
        offer(id, stream.capture->id);
        offer(graph, stream.capture->graph);
        offer(dependencies, stream.latest.data());
        offer(count, stream.latest.size());
#if CUDART_VERSION >= 13000
        static auto& ordinary = *new std::vector<cudaGraphEdgeData>;
        ordinary.resize(std::max(ordinary.size(), stream.latest.size()));
        offer(edges, ordinary.data());
#endif
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
    return answer([&] {
        require_mode(at(mode));
        std::swap(*mode, threads_mode);
    });
}
