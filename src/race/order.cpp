#include "race/order.hpp"

#include <algorithm>
#include <utility>

#include "capture/addresses.hpp"

namespace ww::race {
namespace {

/// Addresses that share a channel can only seem more ordered than they are.
uint64_t channel_of(uint64_t address) {
    constexpr uint64_t kMostChannels = 1 << 18;
    return mix_bits(address) % kMostChannels;
}

}  // namespace

void Channels::publish(uint64_t address, const Knowledge& knowledge) {
    const std::scoped_lock lock(mutex_);
    published_[channel_of(address)].learn(knowledge);
}

Knowledge Channels::at(uint64_t address) {
    const std::scoped_lock lock(mutex_);
    const auto found = published_.find(channel_of(address));
    return found == published_.end() ? Knowledge{} : found->second;
}

Time BlockOrder::stamp(uint32_t warp) {
    WarpOrder& own = warps_[warp];
    own.has_accessed = true;
    own.idle_meetings = 0;
    return {phase_, own.count};
}

Time BlockOrder::advance(uint32_t warp) {
    WarpOrder& own = warps_[warp];
    if (std::exchange(own.has_accessed, false)) ++own.count;
    return {phase_, own.count};
}

void BlockOrder::meet(uint32_t warp, LaneMask lanes, bool orders_stores) {
    constexpr uint32_t kMostIdleMeetings = 256;
    WarpOrder& own = warps_[warp];
    const Time time = advance(warp);
    if (time.count == 0) return;
    if (!own.meetings.empty()) {
        const Meeting& last = own.meetings.back();
        if (last.time == time && (lanes & ~last.lanes) == 0 && (last.orders_stores || !orders_stores)) return;
    }
    const Meeting meeting{time, lanes, orders_stores};
    if (++own.idle_meetings <= kMostIdleMeetings) {
        own.meetings.push_back(meeting);
    } else if (!own.meetings.empty()) {
        own.meetings.back().lanes |= lanes;
        own.meetings.back().orders_stores |= orders_stores;
    }
    digest_ = mix_bits(digest_ ^ uint64_t{lanes} << 32 ^ time.count << 6 ^ warp << 1 ^ (orders_stores ? 1 : 0));
}

bool BlockOrder::have_met(uint32_t warp, uint32_t lane, Time time, bool is_load, uint32_t later_lane,
                          Time later) const {
    const std::vector<Meeting>& meetings = warps_[warp].meetings;
    LaneMask informed = 1U << lane;
    for (auto at = std::ranges::upper_bound(meetings, time, {}, &Meeting::time);
         at != meetings.end() && at->time <= later && !has_lane(informed, later_lane); ++at) {
        if ((at->lanes & informed) != 0 && (at->orders_stores || is_load)) informed |= at->lanes;
    }
    return has_lane(informed, later_lane);
}

Knowledge BlockOrder::release(uint32_t warp) {
    Knowledge done(block_, warp, advance(warp));
    if (phase_ > 0) done.learn({block_, Knowledge::kWholeBlock, {phase_, 0}});
    done.learn(warps_[warp].known);
    return done;
}

void BlockOrder::acquire(uint32_t warp, const Knowledge& knowledge) {
    warps_[warp].known.learn(knowledge);
    passes_knowledge_ = true;
}

void BlockOrder::fence(uint32_t warp, bool is_for_grid) {
    WarpOrder& own = warps_[warp];
    const Knowledge done = release(warp);
    own.for_block.learn(done);
    if (is_for_grid) own.for_grid.learn(done);
}

void BlockOrder::signal(uint32_t warp, std::span<const uint64_t> addresses) {
    WarpOrder& own = warps_[warp];
    if (own.signals.empty() || own.signals.back().phase != phase_) own.signals.emplace_back();
    own.signals.back() = advance(warp);
    last_signalled_ = phase_;
    digest_ = mix_bits(digest_ ^ uint64_t{own.count} << 32 ^ warp);
    own.for_block.learn(own.known);
    own.for_grid.learn(own.known);
    for (const uint64_t address : addresses) {
        if (!own.for_block.empty()) own_channels_[channel_of(address)].learn(own.for_block);
        if (!own.for_grid.empty() && !is_shared(address)) channels_.publish(address, own.for_grid);
    }
}

void BlockOrder::observe(uint32_t warp, std::span<const uint64_t> addresses) {
    WarpOrder& own = warps_[warp];
    own.observed_in = phase_;
    first_observed_ = std::min(first_observed_, phase_);
    for (const uint64_t address : addresses) {
        if (const auto found = own_channels_.find(channel_of(address)); found != own_channels_.end())
            own.known.learn(found->second);
        if (!is_shared(address)) own.known.learn(channels_.at(address));
    }
    passes_knowledge_ |= !own.known.empty();
}

void BlockOrder::arrive(uint32_t warp, uint32_t barrier) {
    arrivals_[barrier].push_back({warp, advance(warp), warps_[warp].known, warps_[warp].for_grid});
}

void BlockOrder::open(uint32_t barrier, std::span<const uint32_t> waiting) {
    Knowledge known;
    Knowledge for_grid;
    for (const Arrival& arrival : std::exchange(arrivals_[barrier], {})) {
        known.learn({block_, arrival.warp, arrival.time});
        known.learn(arrival.known);
        for_grid.learn(arrival.for_grid);
    }
    for (const uint32_t warp : waiting) {
        warps_[warp].known.learn(known);
        warps_[warp].for_grid.learn(for_grid);
    }
    passes_knowledge_ = true;
}

void BlockOrder::next_phase(bool keeps_history) {
    Knowledge known;
    Knowledge for_grid;
    for (const WarpOrder& warp : warps_) {
        known.learn(warp.known);
        for_grid.learn(warp.for_grid);
    }
    for (WarpOrder& warp : warps_) {
        warp.count = 0;
        warp.has_accessed = false;
        warp.known = known;
        warp.for_grid = for_grid;
        while (!keeps_history && !warp.meetings.empty() && warp.meetings.back().time.phase == phase_)
            warp.meetings.pop_back();
        if (!keeps_history && !warp.signals.empty() && warp.signals.back().phase == phase_) warp.signals.pop_back();
    }
    for (auto& [barrier, arrivals] : arrivals_) arrivals.clear();
    ++phase_;
    digest_ = 0;
    passes_knowledge_ = false;
}

BlockOrder::Contact BlockOrder::signals_after(uint32_t warp, Time time) const {
    const std::vector<Time>& signals = warps_[warp].signals;
    const auto next = std::ranges::upper_bound(signals, time);
    const bool by_warp = next != signals.end() && next->phase == time.phase;
    return {by_warp, by_warp || time.phase < last_signalled_};
}

BlockOrder::Contact BlockOrder::has_observed(uint32_t warp) const {
    const bool by_warp = warps_[warp].observed_in == phase_;
    return {by_warp, by_warp || first_observed_ < phase_};
}

}  // namespace ww::race
