// Events, which read the simulator's modelled clock.

#include "streams.hpp"

using namespace ww::shim;

struct CUevent_st : Object, CapturePoint {
    unsigned flags = 0;
    bool is_recorded = false;
    double nanoseconds = 0;
};

namespace {

CUevent_st& event_of(cudaEvent_t handle) { return known(handle, cudaErrorInvalidResourceHandle); }

/// An event that was last recorded in a capture stands for no moment.
CUevent_st& uncaptured_event(cudaEvent_t handle) {
    CUevent_st& event = event_of(handle);
    if (event.capture) {
        require(!event.capture->streams.empty());
        event.capture->demand(false, cudaErrorCapturedEvent);
    }
    return event;
}

double time_of(cudaEvent_t handle) {
    const CUevent_st& event = uncaptured_event(handle);
    require(event.is_recorded && (event.flags & cudaEventDisableTiming) == 0, cudaErrorInvalidResourceHandle);
    return event.nanoseconds;
}

/// With the flag "external", a capture keeps the use of an event as a node.
void capture_as_node(cudaStream_t stream, cudaGraphNodeType type, cudaEvent_t event) {
    require(stream_of(stream).capture != nullptr, cudaErrorIllegalState);
    submit(stream, work<EventUse>(type, event));
}

}  // namespace

EventUse::EventUse(cudaGraphNodeType node_type, cudaEvent_t used) : Work(node_type), event(&known(used)) {}

void EventUse::perform() const {
    if (find(event) == nullptr) return;
    bridge::Timeline& timeline = gpu().timeline();
    if (type == cudaGraphNodeTypeWaitEvent)
        return timeline.move_to(std::max(timeline.position(), event->nanoseconds));
    event->capture = nullptr;
    event->is_recorded = true;
    event->nanoseconds = timeline.record_event();
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return in_context([&] {
        require(event != nullptr);
        require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
        require((flags & cudaEventInterprocess) == 0 || (flags & cudaEventDisableTiming) != 0);
        *event = create<CUevent_st>();
        (*event)->flags = flags;
    });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return in_context([&] { destroy(event_of(event)); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t handle, unsigned flags) {
    return in_context([&] {
        require_flags(flags, cudaEventRecordExternal);
        const CUstream_st& stream = use_stream(handle);
        if (flags != 0) {
            capture_as_node(handle, cudaGraphNodeTypeEventRecord, event);
        } else if (stream.capture) {
            static_cast<CapturePoint&>(event_of(event)) = stream;
        } else {
            EventUse(cudaGraphNodeTypeEventRecord, &event_of(event)).run();
        }
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return cudaEventRecordWithFlags(event, stream, 0);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t awaited, unsigned flags) {
    return in_context([&] {
        require_flags(flags, cudaEventWaitExternal);
        const CUevent_st& event = event_of(awaited);
        CUstream_st& stream = use_stream(handle);
        if (flags != 0) {
            capture_as_node(handle, cudaGraphNodeTypeWaitEvent, awaited);
        } else if (event.capture) {
            join_capture(stream, event);
        } else if (stream.capture) {
            stream.capture->demand(!event.is_recorded, cudaErrorStreamCaptureIsolation);
        } else {
            EventUse(cudaGraphNodeTypeWaitEvent, awaited).run();
        }
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return in_context([&] {
        const double time = uncaptured_event(event).nanoseconds;
        require_no_strict_capture();
        synchronize(Awaited::event, time);
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return in_context([&] {
        require(milliseconds != nullptr);
        *milliseconds = static_cast<float>((time_of(end) - time_of(start)) / 1e6);
    });
}
