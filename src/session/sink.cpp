#include "session/sink.hpp"

namespace ww::session {

Sink::Entry CaptureSink::add(Launch launch, const Device& device) {
    if (capture_.launches.empty()) capture_.device = device;
    places_.push_back({true, capture_.launches.size()});
    capture_.launches.push_back(std::move(launch));
    return places_.size() - 1;
}

Sink::Entry CaptureSink::add(Unrecorded launch) {
    places_.push_back({false, capture_.unrecorded.size()});
    capture_.unrecorded.push_back(std::move(launch));
    return places_.size() - 1;
}

Sink::Entry CaptureSink::add_for_now(checks::Incident incident) {
    capture_.checks.incidents.push_back(provisional_.emplace_back(std::move(incident)));
    return provisional_.size() - 1;
}

void CaptureSink::count(Entry entry) {
    const auto [is_recorded, index] = places_[entry];
    ++(is_recorded ? capture_.launches[index].later_launches : capture_.unrecorded[index].count);
}

}  // namespace ww::session
