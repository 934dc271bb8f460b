#pragma once

#include "capture/timeline.hpp"
#include "sim/streams/shared_sms.hpp"

namespace ww::sim {

/// When a simulated program's work would run, by the rules of streams. The work itself is done at once, in the
/// order in which it is asked for. The host's own code takes no time, and its calls a little.
class Timetable {
public:
    struct Stream {
        uint64_t id = 0;
        bool is_default = false;
        bool is_blocking = true;
    };

    explicit Timetable(const Profile& profile) : profile_(profile), sms_(profile) {}

    Nanoseconds now() const { return now_; }
    /// When all that has been asked for will have ended.
    Nanoseconds end() const { return end_; }
    /// The host waits.
    void wait_until(Nanoseconds time) { now_ = sms_.drain(std::max(now_, time)); }
    /// The host has made a call that queues work.
    void pay_for_call();

    /// What follows is for that stream.
    void turn_to(const Stream& stream);
    const Stream& stream() const { return stream_; }
    /// When its next work could start.
    Nanoseconds position() const { return position_; }
    /// An earlier time than that begins another branch of a graph.
    void move_to(Nanoseconds time);

    Nanoseconds record_event();
    Period launch(const SharedSms::Guest& guest);
    Period copy(Activity::Object direction, uint64_t bytes);
    Period fill(uint64_t bytes);

private:
    Period occupy(Period period);

    const Profile& profile_;
    SharedSms sms_;
    Nanoseconds now_;
    Nanoseconds end_;
    Stream stream_;
    Nanoseconds position_;
    std::map<uint64_t, Nanoseconds> tails_;
    Nanoseconds default_tail_;
    Nanoseconds blocking_tail_;
    std::map<Activity::Object, std::map<Nanoseconds, Nanoseconds>>
        engines_;  ///< the starts of their copies, by their ends
};

}  // namespace ww::sim
