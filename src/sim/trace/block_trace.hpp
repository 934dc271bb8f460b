#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "capture/launch.hpp"

namespace ww::sim {

/// An event whose time still counts from the start of one of its warp's segments.
struct UntimedEvent {
    static constexpr uint32_t kLanesExit = UINT32_MAX;  ///< a site for lanes that exit, whatever the probe level
    /// And one for where a wait begins. The wait's own event is at its end, and has the position of this as its
    /// detail.
    static constexpr uint32_t kWaitBegins = UINT32_MAX - 1;

    Event event;
    uint32_t segment = 0;
};

struct WarpTrace {
    std::vector<UntimedEvent> events;
    uint64_t dropped = 0;
    bool has_waits = false;

    /// Once the events have their times, makes one of each wait's two.
    void join_waits(std::span<const Site> sites) {
        if (!has_waits) return;
        for (auto& [event, segment] : events) {
            if (event.site >= sites.size() || sites[event.site].kind != SiteKind::wait) continue;
            const Cycles start = std::min(events[event.detail].event.time, event.time);
            event.detail = static_cast<uint64_t>((event.time - start).count);
            event.time = start;
        }
        std::erase_if(events, [](const UntimedEvent& one) { return one.event.site == UntimedEvent::kWaitBegins; });
        std::ranges::stable_sort(events, {}, [](const UntimedEvent& one) { return one.event.time; });
    }
};

/// What a capture keeps of one block, beside where and when it ran.
struct BlockTrace {
    bool has_events = false;
    bool has_threads = false;
    std::vector<WarpTrace> warps;   ///< empty if it has neither
    std::vector<Pattern> patterns;  ///< which its events' patterns refer to
};

}  // namespace ww::sim
