#include "analysis/shuffle_faults.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace ww {
namespace {

using ShufflesByLine = std::map<SourceLine, BlindShuffle>;

ShuffleOperands operands_of(const Launch& launch, const Event& event, uint32_t lane) {
    return {event.address() + launch.patterns[event.pattern][lane]};
}

/// A capture of version 1 has no other shuffles, and no word on their use.
bool is_always_used(const Site& site) { return site.access.observes || !site.access.synchronizes; }

/// Which lanes meet in a warp's shuffles. Lanes that have parted pass a probe in separate groups, and may be at
/// separate instructions: a lane's nth shuffle with some mask waits for the nth of the others.
class Meetings {
public:
    Meetings(const Launch& launch, const std::vector<const Event*>& shuffles) : launch_(launch) {
        std::map<LaneMask, std::array<uint32_t, kWarpSize>> counts;
        for (const Event* event : shuffles) {
            comers_[event->site] |= event->active;
            std::array<Turn, kWarpSize>& turns = turns_.emplace_back();
            std::vector<const Event*>* latest = nullptr;
            Turn latest_turn;
            for_each_lane(event->active, [&](uint32_t lane) {
                const LaneMask mask = operands_of(launch, *event, lane).members();
                turns[lane] = {mask, counts[mask][lane]++};
                if (latest != nullptr && turns[lane] == latest_turn) return;
                latest = &parties_[latest_turn = turns[lane]];
                latest->push_back(event);
            });
        }
    }

    /// Those that `lane` meets in `event`, which is the warp's shuffle of that number.
    LaneMask company(size_t number, const Event& event, uint32_t lane) const {
        const Site& site = launch_.site_of(event);
        LaneMask lanes = event.active;
        for (const Event* other : parties_.at(turns_[number][lane])) {
            const Site& there = launch_.site_of(*other);
            // Lanes that skip this shuffle and come to a later one of all the warp were not meant to meet here.
            const bool is_other_side = (comers_.at(other->site) & comers_.at(event.site)) == 0;
            if (there.shuffle == site.shuffle && (there.where == site.where || is_other_side))
                lanes |= other->active;
        }
        return lanes;
    }

private:
    using Turn = std::pair<LaneMask, uint32_t>;

    const Launch& launch_;
    std::map<uint32_t, LaneMask> comers_;  ///< by site
    std::vector<std::array<Turn, kWarpSize>> turns_;
    std::map<Turn, std::vector<const Event*>> parties_;
};

class ShuffleCheck {
public:
    ShuffleCheck(const Launch& launch, size_t warp) : launch_(launch), warp_(warp) {
        for (const Event& event : launch.events_of(launch.warps[warp])) {
            if (launch.site_of(event).kind == SiteKind::shuffle) shuffles_.push_back(&event);
        }
    }

    void add_to(ShufflesByLine& found) const {
        if (launch_.warps[warp_].truncated || std::ranges::all_of(shuffles_, [&](const Event* event) {
                return event->active == kAllLanes && is_full(*event);
            }))
            return;
        for (const Event* event : shuffles_) {
            if (const LaneMask callers = left_out(*event); callers != 0)
                found.try_emplace(launch_.site_of(*event).where,
                                  fault(*event, callers, callers, BlindShuffle::Cause::callers_left_out));
        }
        follow_values(found);
    }

private:
    LaneMask mask_of(const Event& event, uint32_t lane) const {
        return operands_of(launch_, event, lane).members();
    }

    /// The lanes that are missing from their own masks.
    LaneMask left_out(const Event& event) const {
        LaneMask lanes = 0;
        for_each_lane(event.active, [&](uint32_t lane) { lanes |= ~mask_of(event, lane) & 1U << lane; });
        return lanes;
    }

    bool is_full(const Event& event) const {
        LaneMask common = kAllLanes;
        for_each_lane(event.active, [&](uint32_t lane) { common &= mask_of(event, lane); });
        return common == kAllLanes;
    }

    BlindShuffle fault(const Event& event, LaneMask readers, LaneMask absent, BlindShuffle::Cause cause) const {
        return {{warp_, static_cast<size_t>(&event - launch_.events.data()), event.site},
                readers,
                absent,
                readers == 0 ? 0 : mask_of(event, first_lane(readers)),
                cause};
    }

    BlindShuffle blind_read_in(const Event& event, LaneMask readers, LaneMask absent) const {
        using enum BlindShuffle::Cause;
        const LaneMask threads =
            launch_.shape.lanes_of(static_cast<uint32_t>(warp_ % launch_.shape.warps_per_block()));
        if ((absent & threads) == 0) return fault(event, readers, absent, no_thread);
        return fault(event, readers, absent, (absent & event.active) != 0 ? sources_left_out : stayed_away);
    }

    void follow_values(ShufflesByLine& found) const {
        const Meetings meetings(launch_, shuffles_);
        LaneMask spoilt = 0;     // lanes that hold something undefined
        uint32_t distances = 0;  // a bit for each that the current reduction has used
        uint32_t latest = UINT32_MAX;
        BlindShuffle origin;
        for (size_t number = 0; number < shuffles_.size(); ++number) {
            const Event& event = *shuffles_[number];
            const Site& site = launch_.site_of(event);
            if (!is_always_used(site)) continue;
            const bool reduces = site.shuffle == ShuffleMode::down || site.shuffle == ShuffleMode::butterfly;
            const uint32_t leader = first_lane(event.active);
            const uint32_t distance = operands_of(launch_, event, leader).distance();
            if (reduces && std::exchange(latest, distance) == distance)
                continue;  // a second value, reduced in step
            if (!reduces || has_lane(distances, distance)) spoilt = distances = 0;
            distances |= 1U << distance;

            const LaneMask before = spoilt;
            LaneMask readers = 0;
            LaneMask absent = 0;
            for_each_lane(event.active, [&](uint32_t lane) {
                const uint32_t source = shuffle_source(launch_, event, lane).value_or(lane);
                const LaneMask present = meetings.company(number, event, lane) & mask_of(event, lane);
                const bool is_absent = source != lane && !has_lane(present, source);
                readers |= is_absent ? 1U << lane : 0;
                absent |= is_absent ? 1U << source : 0;
                spoilt |= is_absent || has_lane(before, source) ? 1U << lane : 0;
            });
            if (before == 0) origin = blind_read_in(event, readers, absent);
            if (reduces ? has_lane(spoilt, first_lane(meetings.company(number, event, leader))) : spoilt != 0)
                found.try_emplace(launch_.sites[origin.at.site].where, origin);
            if (!reduces) spoilt = distances = 0;
        }
    }

    const Launch& launch_;
    size_t warp_;
    std::vector<const Event*> shuffles_;
};

std::vector<BlindShuffle> blind_shuffles_in(const Launch& launch, size_t first_warp, size_t end) {
    if (std::ranges::count(launch.sites, SiteKind::shuffle, &Site::kind) == 0) return {};
    ShufflesByLine found;
    for (size_t warp = first_warp; warp < end; ++warp) ShuffleCheck(launch, warp).add_to(found);
    std::vector<BlindShuffle> all;
    all.reserve(found.size());
    for (const auto& [line, shuffle] : found) all.push_back(shuffle);
    return all;
}

}  // namespace

std::optional<uint32_t> shuffle_source(const Launch& launch, const Event& event, uint32_t lane) {
    return operands_of(launch, event, lane).source(launch.site_of(event).shuffle, lane);
}

std::vector<BlindShuffle> find_blind_shuffles(const Launch& launch) {
    return blind_shuffles_in(launch, 0, launch.warps.size());
}

std::vector<BlindShuffle> find_blind_shuffles(const Launch& launch, size_t warp) {
    return blind_shuffles_in(launch, warp, warp + 1);
}

}  // namespace ww
