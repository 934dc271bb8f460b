#include "runtime/simulated_timeline.hpp"

namespace ww::runtime {

using Object = Activity::Object;

void SimulatedTimeline::pay_for_call() {
    if (!is_in_graph_) timetable_.pay_for_call();
    log_.set_now(timetable_.now());
}

void SimulatedTimeline::end_graph() {
    is_in_graph_ = false;
    pay_for_call();
}

void SimulatedTimeline::wait(Awaited awaited, double event_time) {
    const Nanoseconds start = timetable_.now();
    Nanoseconds until = timetable_.position();
    if (awaited == Awaited::device) until = timetable_.end();
    if (awaited == Awaited::event) until = {event_time};
    if (until <= start) return;
    timetable_.wait_until(until);
    log_.set_now(timetable_.now());
    log_.add_wait(
        std::array{Object::device, Object::stream, Object::event, Object::copy}[static_cast<size_t>(awaited)],
        start);
}

Deed* SimulatedTimeline::add(Deed deed, sim::Period period) {
    const sim::Timetable::Stream& stream = timetable_.stream();
    deed.stream = stream.id;
    deed.lane = {.is_default = stream.is_default, .is_blocking = stream.is_blocking};
    deed.asked = timetable_.now();
    deed.is_in_graph = is_in_graph_;
    Deed* const added = log_.add_work(deed);
    if (added != nullptr) added->finish(period.start, period.end);
    pay_for_call();
    return added;
}

Deed* SimulatedTimeline::launch(const sim::SharedSms::Guest& guest, const std::string& kernel) {
    Deed deed{.shape = guest.shape};
    deed.set_name(kernel);
    return add(deed, timetable_.launch(guest));
}

void SimulatedTimeline::copy(bridge::MemoryKind to, bridge::MemoryKind from, uint64_t bytes) {
    using enum bridge::MemoryKind;
    const auto is_on_device = [](bridge::MemoryKind kind) { return kind == device || kind == managed; };
    const Object from_host = is_on_device(to) ? Object::to_device : Object::on_host;
    const Object from_device = is_on_device(to) ? Object::on_device : Object::to_host;
    const Deed deed{.kind = Activity::Kind::copy,
                    .object = is_on_device(from) ? from_device : from_host,
                    .is_pageable = to == pageable || from == pageable,
                    .bytes = bytes};
    add(deed, timetable_.copy(deed.object, bytes));
    // The driver stages pageable memory through a buffer of its own.
    if (deed.is_pageable && !is_in_graph_) wait(Awaited::copy, 0);
}

void SimulatedTimeline::fill(uint64_t bytes) {
    add({.kind = Activity::Kind::fill, .bytes = bytes}, timetable_.fill(bytes));
}

}  // namespace ww::runtime
