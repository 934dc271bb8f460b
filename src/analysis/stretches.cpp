#include "analysis/stretches.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace ww {
namespace {

class StretchBuilder {
public:
    StretchBuilder(const Launch& launch, const Warp& warp, LaneMask lanes)
        : launch_(launch), warp_(warp), now_{.start = warp.start, .running = lanes, .absent = ~lanes} {}

    std::vector<Stretch> build() {
        for (const Event& event : launch_.events_of(warp_)) {
            if (!launch_.site_of(event).tells_lanes() && waiting_.empty() && released_.empty()) continue;
            release_until(event.time);
            resume(event.active, event.time);
            if (launch_.site_of(event).tells_lanes()) apply(event);
        }
        release_until(warp_.end);
        resume(kAllLanes, warp_.end);
        now_.unknown = warp_.truncated;
        if (now_.unknown) now_.running = 0;
        close(warp_.end);
        return std::move(done_);
    }

private:
    void close(Cycles time) {
        if (time <= now_.start) return;
        now_.end = time;
        const auto lanes = [](const Stretch& s) {
            return std::tie(s.running, s.at_barrier, s.exited, s.unknown, s.site);
        };
        if (!done_.empty() && !now_.split && lanes(done_.back()) == lanes(now_)) {
            done_.back().end = time;
        } else {
            done_.push_back(now_);
        }
        now_.start = time;
        now_.split.reset();
    }

    void release_until(Cycles time) {
        std::ranges::sort(waiting_, std::greater{}, &Event::release);
        for (; !waiting_.empty() && waiting_.back().release() <= time; waiting_.pop_back()) {
            const Event& arrival = waiting_.back();
            close(arrival.release());
            now_.at_barrier &= ~arrival.active;
            released_[arrival.site] |= arrival.active;
            now_.running = released_.size() == 1 ? released_[arrival.site] : 0;
            now_.site.reset();
        }
    }

    /// Groups that leave different barriers go on one at a time, and no event says which is first. It is the one
    /// that is heard of first, which is `lanes` at `time`.
    void resume(LaneMask lanes, Cycles time) {
        LaneMask group = 0;
        std::erase_if(released_, [&](const auto& entry) {
            if ((entry.second & lanes) == 0) return false;
            if (group == 0 || lane_count(entry.second) < lane_count(group)) group = entry.second;
            return true;
        });
        if (group == 0) return;
        if (now_.running != 0) close(time);
        if (now_.running != group) now_.site.reset();
        now_.running = group;
    }

    void apply(const Event& event) {
        close(event.time);
        const SiteKind kind = launch_.site_of(event).kind;
        if (now_.running != event.active) now_.site.reset();
        now_.running = event.active;
        if (kind == SiteKind::path || launch_.site_of(event).waits()) now_.site = event.site;
        if (launch_.site_of(event).waits()) {
            now_.at_barrier |= event.active;
            waiting_.push_back(event);
        }
        if (kind == SiteKind::exit) now_.exited |= event.active;
        if (kind == SiteKind::leave) now_.exited |= event.taken();
        now_.running &= ~(now_.exited | now_.at_barrier);
        if (launch_.site_of(event).is_branch() && event.diverged()) split_ = &event;
        // The division shows once one side runs alone. The last lanes' exit shows as the warp's end.
        if (split_ != nullptr && kind != SiteKind::branch) {
            now_.split = split_->site;
            now_.divided = std::exchange(split_, nullptr)->active;
        }
        if ((now_.exited | now_.absent) == kAllLanes) {
            now_.running = event.active;
            now_.exited &= ~event.active;
        }
    }

    const Launch& launch_;
    const Warp& warp_;
    Stretch now_;
    const Event* split_ = nullptr;
    std::vector<Event> waiting_;
    std::map<uint32_t, LaneMask> released_;  ///< by barrier site, lanes that have had no event since
    std::vector<Stretch> done_;
};

}  // namespace

LaneState Stretch::state_of(uint32_t lane) const {
    if (has_lane(absent, lane)) return LaneState::absent;
    if (has_lane(exited, lane)) return LaneState::exited;
    if (unknown) return LaneState::unknown;
    if (has_lane(at_barrier, lane)) return LaneState::at_barrier;
    return has_lane(running, lane) ? LaneState::running : LaneState::other_path;
}

std::vector<Stretch> stretches_of(const Launch& launch, size_t warp) {
    const LaneMask lanes = launch.shape.lanes_of(static_cast<uint32_t>(warp % launch.shape.warps_per_block()));
    std::vector<Stretch> stretches = StretchBuilder(launch, launch.warps[warp], lanes).build();
    LaneMask sat_out = 0;
    for (Stretch& stretch : stretches) {
        if (stretch.running == 0) continue;
        // The first side may have exited by the time that the second runs.
        stretch.is_apart = stretch.other_path() != 0 || (stretch.running & ~sat_out) == 0;
        sat_out = stretch.other_path();
    }
    return stretches;
}

const Event* guard_event(const Launch& launch, size_t warp) {
    for (const Event& event : launch.events_of(launch.warps[warp])) {
        const Site& site = launch.site_of(event);
        if (site.tells_lanes()) return site.kind == SiteKind::leave ? &event : nullptr;
    }
    return nullptr;
}

LaneMask turned_away(const Launch& launch, size_t warp) {
    const Event* guard = guard_event(launch, warp);
    return guard == nullptr ? 0 : guard->taken();
}

}  // namespace ww
