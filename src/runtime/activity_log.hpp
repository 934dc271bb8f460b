#pragma once

#include <cmath>

#include "request/request.hpp"
#include "spool/deeds.hpp"

namespace ww::runtime {

/// Notes what a program does for its timeline, from the end of --skip until that is full. Safe on any thread.
class ActivityLog {
public:
    /// Timing work on a GPU costs more than a launch that is not recorded may cost for ever.
    static constexpr uint64_t kUsualWorks = 512;
    /// With --overlap, or in the simulator.
    static constexpr uint64_t kMostWorks = 4096;

    ActivityLog(DeedTable& table, bool is_simulated, const Request& request);

    /// The host's time. Beside a GPU it is the system's, kept in step with that GPU's clock.
    Nanoseconds now() const;
    void set_now(Nanoseconds time);

    void begin() { has_begun_ = true; }
    void end() { has_begun_ = false; }
    bool has_room() const { return has_begun_ && std::atomic_ref(table_.works) < room_; }

    /// For work on a GPU. Null if it has no place on the timeline, unless it `is_needed` for its time.
    Deed* add_work(const Deed& deed, bool is_needed = false);
    /// Counts work that cannot be timed.
    void miss_work() { add_work({}, false); }
    /// What the calling thread has been doing from `start` until now.
    void add_wait(Activity::Object object, Nanoseconds start);
    void add_range(std::string_view name, Nanoseconds start);

private:
    Deed* add(Deed deed);

    DeedTable& table_;
    bool is_simulated_;
    uint64_t room_;
    std::atomic<bool> has_begun_;
    std::atomic<double> offset_ = 0;  ///< from the system's time, or in the simulator from 0
    std::atomic<double> filled_at_ = INFINITY;
};

}  // namespace ww::runtime
