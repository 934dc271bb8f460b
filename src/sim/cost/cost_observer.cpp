#include "sim/cost/cost_observer.hpp"

#include <algorithm>

#include "base/numbers.hpp"
#include "kernel/synchronization.hpp"

namespace ww::sim {
namespace {

/// Cycles of issue. Short segments let the timing model interleave warps.
constexpr float kShortestSegment = 128;
constexpr uint64_t kLongestSleepNs = 1'000'000;  ///< PTX's limit

}  // namespace

CostObserver::CostObserver(const Prices& prices, const Profile& profile, DeviceClock* clock, uint64_t cluster,
                           uint32_t warps, size_t most_touches)
    : prices_(prices),
      profile_(profile),
      clock_(clock),
      cluster_(cluster),
      most_touches_(most_touches),
      warps_(warps) {
    demand_.warps.resize(warps);
}

BlockDemand CostObserver::take() {
    book_->end =
        std::max(book_->end, std::ranges::max_element(warps_, {}, &WarpCost::segment_start)->segment_start);
    if (--book_->untaken == 0 && clock_ != nullptr) clock_->end_block(cluster_, book_->end);
    demand_.round_sizes = std::exchange(book_->round_sizes, {});
    return std::move(demand_);
}

double CostObserver::cycles_at(uint32_t warp, const Op& op) const {
    return clock_->start_of(cluster_) + warps_[warp].run_start + start_of(op).real();
}

void CostObserver::scheduled(uint32_t warp) {
    // Longer segments keep a long-running warp's list small.
    warps_[warp].longest_issue = kShortestSegment + static_cast<float>(demand_.warps[warp].segments.size()) / 2;
}

void CostObserver::reached(const Group& group, const Run& run) {
    WarpCost& warp = warps_[group.warp];
    Demand& open = warp.open.demand;
    // Other warps get at the caches between one trip and the next.
    if (open.cycles[Resource::issue] + open.trips * kShortestSegment * 0.75F >= warp.longest_issue)
        close_segment(group.warp);
    if (const float needed = prices_.runs[run.number].needs_loads; needed >= 0) {
        const auto stall =
            static_cast<float>(std::max(warp.loads_land - (warp.segment_start + open.latency + needed), 0.0));
        open.latency += stall;
        open.trips += static_cast<float>(share(stall, prices_.far_latency));
    }
    warp.run_start = warp.segment_start + open.latency;
}

void CostObserver::executed(const Group& group, const Op& op) {
    const ptx::Sync sync = ptx::info_of(op.opcode).sync;
    if (sync == ptx::Sync::group_commit || op.opcode == Opcode::copy_wait_all)
        commit(group.warp, group_of(op.opcode));
    if (sync == ptx::Sync::group_wait)
        wait_for_groups(group.warp, group_of(op.opcode), group.read(op.inputs[0], 0));
    if (sync != ptx::Sync::sleep || prices_.ops[op.number].is_free) return;
    const uint64_t nanoseconds = std::min(group.read(op.inputs[0], first_lane(group.lanes)), kLongestSleepNs);
    warps_[group.warp].open.demand.latency +=
        static_cast<float>(static_cast<double>(nanoseconds) * profile_.device.clock_ghz);
}

void CostObserver::ran(const Group& group, const Run& run, LaneMask chosen) {
    WarpCost& warp = warps_[group.warp];
    Demand& open = warp.open.demand;
    const RunPrice& price = prices_.runs[run.number];
    open.add(price.demand);
    warp.trips += price.trips;
    if (price.loads_land >= 0) warp.loads_land = warp.run_start + price.loads_land;
    auto& totals = demand_.tally.totals;
    totals[Total::instructions] += price.demand.cycles[Resource::issue];
    const auto lanes = static_cast<float>(lane_count(group.lanes));
    for (size_t kind = 0; kind < kFlopKinds; ++kind) totals[flops_total(kind)] += lanes * price.flops[kind];
    if (prices_.spill_spot != OpPrice::kNoSpot) [[unlikely]]
        charge_spills(group.warp, price);
    if (run.end == Run::End::barrier && run.last.opcode == Opcode::wgmma_commit)
        commit(group.warp, Mechanism::wgmma_group);
    if (prices_.grid_exits.empty()) return;
    const auto exit = prices_.grid_exits.find(run.number);
    if (exit == prices_.grid_exits.end() || (exit->second ? chosen : group.lanes & ~chosen) == 0) return;
    close_segment(group.warp);
    demand_.warps[group.warp].segments.back().end = Segment::End::meets_grid;
    open.latency += prices_.far_latency;
}

void CostObserver::arrived(uint32_t warp, uint32_t barrier, bool waits) {
    arrive(warp, rounds_[barrier], waits ? Segment::End::meets : Segment::End::arrives);
}

void CostObserver::opened(uint32_t barrier, std::span<const uint32_t> waiting_warps) {
    const double release = rounds_[barrier].latest + profile_.speeds.barrier_latency_for(waiting_warps.size());
    for (const uint32_t warp : waiting_warps)
        warps_[warp].segment_start = std::max(warps_[warp].segment_start, release);
    rounds_[barrier] = {};
}

Segment& CostObserver::add_segment(uint32_t warp, Work& work, Segment::End end) {
    auto& [segments, touches] = demand_.warps[warp];
    if (!std::exchange(work.is_novel, false) && touches.size() >= most_touches_) work.touches.clear();
    segments.push_back(
        {std::exchange(work.demand, {}), kNowhere, end, work.place, static_cast<uint32_t>(work.touches.size())});
    if (touches.empty()) {
        touches.swap(work.touches);
    } else {
        touches.insert(touches.end(), work.touches.begin(), work.touches.end());
        work.touches.clear();
    }
    return segments.back();
}

void CostObserver::close_segment(uint32_t warp) {
    WarpCost& cost = warps_[warp];
    cost.segment_start += add_segment(warp, cost.open, Segment::End::arrives).demand.latency;
    cost.trips = 0;
}

}  // namespace ww::sim
