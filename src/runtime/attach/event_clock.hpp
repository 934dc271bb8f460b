#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <thread>

#include "gpu/gpu.hpp"
#include "runtime/activity_log.hpp"
#include "runtime/attach/sudden_end.hpp"

namespace ww::runtime::attach {

/// Puts one context's events and %globaltimer on the program's clock. A thread of its own reads them as they come,
/// so that the program never waits for that.
class EventClock {
public:
    using Event = gpu::Owned;

    /// The GPU must be idle. The clock that `leads` keeps the host's in step with itself.
    EventClock(const gpu::Gpu& gpu, ActivityLog& log, bool leads);
    /// Waits a while for what is still to come.
    ~EventClock();
    EventClock(const EventClock&) = delete;
    EventClock& operator=(const EventClock&) = delete;

    /// Null if the stream takes no event.
    Event mark(gpu::Handle stream);
    /// Calls `done` on its own thread once the GPU has come to `gate`, and never if it faults first. It may throw
    /// Error.
    void after(Event gate, std::function<void()> done);
    /// Gives the deed the time between two events, by when the GPU has come to `gate`. In an idle stream the
    /// first fires while the host is still making the call, and the work starts no sooner than that has `returned`.
    void time(Deed& deed, Event start, Event end, Event gate, Nanoseconds returned = {});
    /// Whether all that it has been told of has ended.
    bool is_idle();

    /// For `done`, as is the next.
    Nanoseconds time_of(const Event& event);
    Nanoseconds time_of_reading(uint64_t timer) const {
        return zero_ + Nanoseconds{static_cast<double>(static_cast<int64_t>(timer - timer_at_zero_))};
    }

private:
    struct Pending {
        Event gate;
        std::function<void()> done;
    };

    /// Events that have been used, since making one costs as much as recording it.
    struct Spares {
        std::mutex mutex;
        std::vector<gpu::Owned> events;
    };

    /// A new event, and the host's time when the GPU came to it; nothing if that was not seen closely.
    std::optional<std::pair<Event, Nanoseconds>> meet_host();
    void watch();
    void collect();

    const gpu::Gpu& gpu_;
    ActivityLog& log_;
    bool leads_;
    gpu::Owned stream_;
    std::shared_ptr<Spares> spares_ = std::make_shared<Spares>();
    // The driver gives floats, so each time is taken from the one before, which is near.
    Event latest_;
    Nanoseconds latest_time_;
    uint64_t timer_at_zero_ = 0;
    Nanoseconds zero_;

    std::mutex mutex_;
    std::condition_variable closing_;
    std::list<Pending> pending_;
    Nanoseconds latest_work_;  ///< when it was last added to
    std::optional<std::chrono::steady_clock::time_point> deadline_;
    LastReader reader_;
    std::thread watcher_;
};

}  // namespace ww::runtime::attach
