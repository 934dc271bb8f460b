#pragma once

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "capture/units.hpp"

namespace ww::runtime::attach {

/// Takes warpwatch's own time out of what the program measures between its events. Safe on any thread.
class Stopwatches {
public:
    /// The program has been held up, and for the `worked` part of that the GPU had its work.
    void hold(Nanoseconds held, Nanoseconds worked) {
        const std::scoped_lock lock(mutex_);
        total_ = {total_.idle + std::max(held - worked, Nanoseconds{}), total_.worked + worked};
    }

    void record(void* event) {
        const std::scoped_lock lock(mutex_);
        at_events_[event] = total_;
    }

    void forget(void* event) {
        const std::scoped_lock lock(mutex_);
        at_events_.erase(event);
    }

    float corrected(float milliseconds, void* start, void* end) {
        const std::scoped_lock lock(mutex_);
        const double idle = (at_events_[end].idle - at_events_[start].idle).count / 1e6;
        const double worked = (at_events_[end].worked - at_events_[start].worked).count / 1e6;
        // An event in a graph fires at other times than when it was recorded, so the pause may not lie between
        // them.
        constexpr double kSurelyBetween = 0.9;
        return idle > 0 && milliseconds > kSurelyBetween * idle
                   ? static_cast<float>(std::max(milliseconds - idle, worked))
                   : milliseconds;
    }

private:
    struct Held {
        Nanoseconds idle;
        Nanoseconds worked;
    };

    std::mutex mutex_;
    Held total_;
    std::unordered_map<void*, Held> at_events_;
};

}  // namespace ww::runtime::attach
