#include "sim/cost/cost_observer.hpp"

#include <algorithm>

#include "capture/banks.hpp"
#include "kernel/synchronization.hpp"
#include "sim/exec/context.hpp"
#include "sim/memory.hpp"

namespace ww::sim {
namespace {

constexpr uint32_t kBytesInSector = 32;
constexpr uint32_t kSectorsInLine = 4;
/// Cycles of issue. Short segments let the timing model interleave warps.
constexpr float kShortestSegment = 128;
constexpr uint64_t kLongestSleepNs = 1'000'000;  ///< PTX's limit

/// Within one row of banks no two words share a bank, which is much quicker to see than their conflicts are.
bool is_within_one_row(const Addresses& addresses, LaneMask lanes) {
    if (lanes == kAllLanes) {
        uint64_t differences = 0;
#pragma GCC unroll 32
        for (const uint64_t address : addresses) differences |= address ^ addresses[0];
        if (differences < kBanks * kBankBytes) return true;
    }
    int32_t lowest = INT32_MAX;
    int32_t highest = INT32_MIN;
    for_each_lane(lanes, [&](uint32_t lane) {
        lowest = std::min(lowest, static_cast<int32_t>(addresses[lane]));
        highest = std::max(highest, static_cast<int32_t>(addresses[lane]));
    });
    return int64_t{highest} - lowest < kBanks * kBankBytes;
}

/// Puts the distinct sectors at the front of `sectors`, in order, and returns how many there are.
size_t find_sectors(const Addresses& addresses, LaneMask lanes, Addresses& sectors) {
    size_t count = 0;
    uint64_t latest = UINT64_MAX;
    const auto add = [&](uint32_t lane) {
        const uint64_t sector = addresses[lane] / kBytesInSector;
        if (sector != latest) sectors[count++] = latest = sector;
    };
    if (lanes == kAllLanes) {
#pragma GCC unroll 32
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) add(lane);
    } else {
        for_each_lane(lanes, add);
    }
    const std::span found(sectors.data(), count);
    if (std::ranges::is_sorted(found)) return count;
    std::ranges::sort(found);
    return static_cast<size_t>(std::ranges::unique(found).begin() - found.begin());
}

uint32_t wavefronts_of(const Op& op, const Addresses& addresses, LaneMask lanes) {
    if (op.bytes == kBankBytes && is_within_one_row(addresses, lanes)) return 1;
    return shared_wavefronts(addresses, lanes, op.bytes,
                             op.memory == ptx::Memory::load && op.route != Route::matrix);
}

}  // namespace

CostObserver::CostObserver(const Prices& prices, const Profile& profile, DeviceClock* clock, uint64_t cluster,
                           uint32_t warps)
    : prices_(prices), profile_(profile), clock_(clock), cluster_(cluster), warps_(warps) {
    constexpr size_t kUsualSegments = 16;  // spares most warps the first reallocations
    demand_.warps.resize(warps);
    for (std::vector<Segment>& segments : demand_.warps) segments.reserve(kUsualSegments);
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
    warps_[warp].longest_issue = kShortestSegment + static_cast<float>(demand_.warps[warp].size()) / 2;
}

void CostObserver::reached(const Group& group, const Run& /*run*/) {
    WarpCost& warp = warps_[group.warp];
    if (warp.open.issue >= warp.longest_issue) close_segment(group.warp);
    warp.run_start = warp.segment_start + warp.open.latency;
}

void CostObserver::accessing(const Group& group, const Op& op, const Addresses& addresses) {
    const uint32_t accesses = prices_.ops[op.number].accesses;
    if (accesses == 0) return;
    LaneMask shared = op.space == ptx::Space::shared ? group.lanes : 0;
    LaneMask global = op.space == ptx::Space::global ? group.lanes : 0;
    for_each_lane(op.space == ptx::Space::generic ? group.lanes : 0, [&](uint32_t lane) {
        const ptx::Space space = space_at(op.space, addresses[lane]);
        if (space == ptx::Space::shared) shared |= 1U << lane;
        if (space == ptx::Space::global) global |= 1U << lane;
    });
    WarpCost& warp = warps_[group.warp];
    Demand& demand = op.route == Route::async_copy ? warp.queues[Mechanism::copy_group].unsent : warp.open;
    if (op.route == Route::async_copy) demand.latency = prices_.far_latency;
    if (shared != 0 && !op.outputs.empty() &&
        group.context->rank_at(static_cast<uint32_t>(addresses[first_lane(shared)])))
        demand.latency +=
            static_cast<float>(profile_.speeds.cluster_shared_latency - profile_.speeds.shared_latency);
    if (shared != 0) demand.wavefronts += static_cast<float>(accesses * wavefronts_of(op, addresses, shared));
    if (global != 0) charge_global(demand, op, addresses, global);
    if (op.memory != ptx::Memory::atomic) return;
    // Lanes that meet at one address take turns.
    for_each_lane(group.lanes & ~1U, [&](uint32_t lane) {
        if (addresses[lane] == addresses[lane - 1]) demand.wavefronts += 1;
    });
}

/// Only loads can be served by L1.
void CostObserver::charge_global(Demand& demand, const Op& op, const Addresses& addresses, LaneMask lanes) {
    Addresses sectors;
    const size_t count = find_sectors(addresses, lanes, sectors);
    constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;  // spreads strided sectors over the cache
    const bool is_load = op.memory == ptx::Memory::load;
    uint32_t lines = 0;
    uint32_t misses = 0;
    for (size_t i = 0; i < count; ++i) {
        lines += i == 0 || sectors[i] / kSectorsInLine != sectors[i - 1] / kSectorsInLine ? 1 : 0;
        uint64_t& cached = cached_sectors_[sectors[i] * kGoldenRatio >> (64 - kCacheBits)];
        misses += is_load && cached == sectors[i] ? 0 : 1;
        if (is_load) cached = sectors[i];
    }
    demand.wavefronts += static_cast<float>(lines);
    demand.l2_sectors += static_cast<float>(misses);
    // The rest of a partly used sector is taken to be some neighbour's, who finds it in L2.
    demand.dram_bytes += static_cast<float>(std::min(kBytesInSector * misses, lane_count(lanes) * op.bytes));
}

void CostObserver::executed(const Group& group, const Op& op) {
    const ptx::Sync sync = ptx::info_of(op.opcode).sync;
    if (sync == ptx::Sync::group_commit || op.opcode == Opcode::copy_wait_all)
        commit(group.warp, group_of(op.opcode));
    if (sync == ptx::Sync::group_wait)
        wait_for_groups(group.warp, group_of(op.opcode), group.read(op.inputs[0], 0));
    if (sync != ptx::Sync::sleep || prices_.ops[op.number].is_free) return;
    const uint64_t nanoseconds = std::min(group.read(op.inputs[0], first_lane(group.lanes)), kLongestSleepNs);
    warps_[group.warp].open.latency +=
        static_cast<float>(static_cast<double>(nanoseconds) * profile_.device.clock_ghz);
}

void CostObserver::ran(const Group& group, const Run& run, LaneMask chosen) {
    Demand& open = warps_[group.warp].open;
    const Demand& price = prices_.runs[run.number];
    open.latency += price.latency;
    open.issue += price.issue;
    open.tensor += price.tensor;
    if (run.end == Run::End::barrier && run.last.opcode == Opcode::wgmma_commit)
        commit(group.warp, Mechanism::wgmma_group);
    if (prices_.grid_exits.empty()) return;
    const auto exit = prices_.grid_exits.find(run.number);
    if (exit == prices_.grid_exits.end() || (exit->second ? chosen : group.lanes & ~chosen) == 0) return;
    close_segment(group.warp);
    demand_.warps[group.warp].back().end = Segment::End::meets_grid;
    open.latency += prices_.far_latency;
}

void CostObserver::arrived(uint32_t warp, uint32_t barrier, bool waits) {
    arrive(warp, rounds_[barrier], waits ? Segment::End::meets : Segment::End::arrives);
}

void CostObserver::opened(uint32_t barrier, std::span<const uint32_t> waiting_warps) {
    const double release = rounds_[barrier].latest + profile_.speeds.barrier_latency;
    for (const uint32_t warp : waiting_warps)
        warps_[warp].segment_start = std::max(warps_[warp].segment_start, release);
    rounds_[barrier] = {};
}

void CostObserver::close_segment(uint32_t warp) {
    WarpCost& cost = warps_[warp];
    demand_.warps[warp].push_back({.demand = cost.open});
    cost.segment_start += cost.open.latency;
    cost.open = {};
}

}  // namespace ww::sim
