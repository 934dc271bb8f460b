#include "sim/streams/timetable.hpp"

#include <algorithm>

namespace ww::sim {
namespace {

// Shares of a launch's fixed cost, which is measured between two events.
constexpr double kGapShare = 0.38;  ///< before its first warp. The rest is the event's
constexpr double kCallShare = 0.8;  ///< on the host

constexpr double kHostLinkGbs = 25;  // PCIe 4.0 ×16
constexpr double kCopyStartNs = 2000;

Nanoseconds time_to_move(uint64_t bytes, double gbs) { return {kCopyStartNs + static_cast<double>(bytes) / gbs}; }

}  // namespace

void Timetable::pay_for_call() { wait_until(now_ + Nanoseconds{kCallShare * profile_.speeds.launch_ns}); }

void Timetable::turn_to(const Stream& stream) {
    stream_ = stream;
    const Nanoseconds others =
        stream.is_default ? blocking_tail_ : (stream.is_blocking ? default_tail_ : Nanoseconds{});
    position_ = std::max({now_, tails_[stream.id], others});
}

void Timetable::move_to(Nanoseconds time) {
    position_ = time;
    const auto reach = [&](Nanoseconds& tail) { tail = std::max(tail, time); };
    reach(tails_[stream_.id]);
    reach(end_);
    if (stream_.is_default) reach(default_tail_);
    if (stream_.is_blocking) reach(blocking_tail_);
}

Period Timetable::occupy(Period period) {
    move_to(period.end);
    return period;
}

Nanoseconds Timetable::record_event() {
    move_to(position_ + Nanoseconds{(1 - kGapShare) * profile_.speeds.launch_ns});
    return position_;
}

Period Timetable::launch(const SharedSms::Guest& guest) {
    return occupy(sms_.place(guest, position_ + Nanoseconds{kGapShare * profile_.speeds.launch_ns}));
}

Period Timetable::copy(Activity::Object direction, uint64_t bytes) {
    if (direction == Activity::Object::on_device)
        return occupy({position_, position_ + time_to_move(bytes, profile_.device.bandwidth_gbs / 2)});
    const Nanoseconds length = time_to_move(bytes, kHostLinkGbs);
    auto& engine = engines_[direction];
    engine.erase(engine.begin(), engine.upper_bound(now_));
    Nanoseconds start = position_;
    auto next = engine.upper_bound(start);
    for (; next != engine.end() && next->second < start + length; ++next) start = next->first;
    // Copies that follow each other are kept as one.
    const auto earlier = engine.extract(start);
    engine[start + length] = earlier ? earlier.mapped() : start;
    return occupy({start, start + length});
}

Period Timetable::fill(uint64_t bytes) {
    return occupy({position_, position_ + time_to_move(bytes, profile_.device.bandwidth_gbs)});
}

}  // namespace ww::sim
