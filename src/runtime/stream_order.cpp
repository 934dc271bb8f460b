#include "runtime/stream_order.hpp"

#include <algorithm>

namespace ww::runtime {

void StreamOrder::join(Clock& into, const Clock& other) {
    for (const auto& [stream, number] : other) into[stream] = std::max(into[stream], number);
}

StreamOrder::Clock& StreamOrder::enqueue(const void* stream) {
    Stream& own = streams_[stream];
    // The default stream and every blocking one wait for each other.
    if (stream != nullptr && !own.is_non_blocking) join(own.clock, streams_[nullptr].clock);
    for (const auto& [handle, other] : streams_) {
        if (stream == nullptr && handle != nullptr && !other.is_non_blocking) join(own.clock, other.clock);
    }
    own.clock[stream] = latest_;
    return own.clock;
}

StreamOrder::Ticket StreamOrder::follow(const bridge::HostCall& call) {
    using Wait = bridge::HostCall::Wait;
    ++latest_;
    if (call.kind == bridge::CallKind::make_stream) streams_[call.stream].is_non_blocking = call.is_non_blocking;
    if (call.kind == bridge::CallKind::record_event) events_[call.event] = enqueue(call.stream);
    if (call.kind == bridge::CallKind::await_event) join(enqueue(call.stream), events_[call.event]);
    if (call.kind == bridge::CallKind::launch || call.kind == bridge::CallKind::copy ||
        call.kind == bridge::CallKind::fill)
        enqueue(call.stream);
    if (call.wait == Wait::stream) join(host_, enqueue(call.stream));
    if (call.wait == Wait::event) join(host_, events_[call.event]);
    if (call.wait == Wait::device) {
        all_ended_ = latest_;
        host_.clear();
        for (auto& [handle, stream] : streams_) stream.clock.clear();
    }
    if (call.wait != Wait::nothing) latest_wait_ = latest_;
    return {call.stream, latest_};
}

bool StreamOrder::has_waited_for(Ticket ticket) const {
    const auto known = host_.find(ticket.stream);
    return ticket.number <= all_ended_ || (known != host_.end() && ticket.number <= known->second);
}

}  // namespace ww::runtime
