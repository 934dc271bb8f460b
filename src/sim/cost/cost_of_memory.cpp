// What one request asks of L1 or shared memory, and which lines it leaves for the caches to look up.
#include <algorithm>

#include <cmath>
#include "capture/banks.hpp"
#include "sim/cost/cost_observer.hpp"
#include "sim/cost/op_costs.hpp"
#include "sim/exec/context.hpp"
#include "sim/memory.hpp"

namespace ww::sim {
namespace {

constexpr uint32_t kBytesInSector = 32;
constexpr uint32_t kSectorsInLine = 4;
constexpr uint32_t kBytesInLine = kBytesInSector * kSectorsInLine;
/// A request whose lines make more even runs than this has no order in it.
constexpr size_t kMostOrderlyRuns = 8;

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

/// Through the banks, which L1 has too; and the fewest that it could be.
std::pair<uint32_t, uint32_t> passes_of(const Addresses& addresses, LaneMask lanes, uint32_t bytes, bool pairs_up) {
    if (bytes <= kBankBytes && is_within_one_row(addresses, lanes)) return {1, 1};
    std::pair<uint32_t, uint32_t> passes;
    for_each_phase(addresses, lanes, bytes, pairs_up, [&](LaneMask phase) {
        passes.first += passes_of_phase(addresses, phase, bytes);
        ++passes.second;
    });
    return passes;
}

/// Puts the distinct multiples of 2^Shift that the lanes fall in at the front of `units`, in order.
template <int Shift>
std::span<uint64_t> find_units(const Addresses& addresses, LaneMask lanes, Addresses& units) {
    size_t count = 0;
    uint64_t latest = UINT64_MAX;
    const auto add = [&](uint32_t lane) {
        const uint64_t unit = addresses[lane] >> Shift;
        if (unit != latest) units[count++] = latest = unit;
    };
    if (lanes == kAllLanes) {
#pragma GCC unroll 32
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) add(lane);
    } else {
        for_each_lane(lanes, add);
    }
    const std::span found(units.data(), count);
    if (std::ranges::is_sorted(found)) return found;
    std::ranges::sort(found);
    return {found.begin(), std::ranges::unique(found).begin()};
}

/// The most lanes that have one address.
uint32_t deepest_meeting(const Addresses& addresses, LaneMask lanes) {
    uint32_t deepest = 1;
    while (lane_count(lanes) > deepest) {
        LaneMask same = 0;
        for_each_lane(lanes, [&](uint32_t lane) {
            same |= addresses[lane] == addresses[first_lane(lanes)] ? 1U << lane : 0;
        });
        deepest = std::max(deepest, lane_count(same));
        lanes &= ~same;
    }
    return deepest;
}

/// Each sector is served as often as its busiest word needs. This counts one turn for all their first.
uint8_t turns_in(std::span<const uint64_t> sectors, const Addresses& addresses, LaneMask lanes) {
    uint32_t turns = 1;
    for (const uint64_t sector : sectors) {
        LaneMask inside = 0;
        for_each_lane(
            lanes, [&](uint32_t lane) { inside |= addresses[lane] / kBytesInSector == sector ? 1U << lane : 0; });
        turns += deepest_meeting(addresses, inside) - 1;
    }
    return static_cast<uint8_t>(turns);
}

/// L1 looks up some lines at once, each in its own bank of tags. Neighbouring lines have different banks, and
/// others fall among them as if by chance.
double lookup_cycles(uint32_t lines, bool are_neighbours, const Speeds& speeds) {
    constexpr double kUnevenness = 0.56;  // what the fullest of four banks has beyond its share, in roots of all
    return lines / speeds.l1_lines_per_cycle + (are_neighbours ? 0 : kUnevenness * std::sqrt(lines));
}

/// An atomic takes each lane in its turn, even those at one word.
uint32_t deepest_bank(const Addresses& addresses, LaneMask lanes) {
    std::array<uint8_t, kBanks> depth{};
    for_each_lane(lanes, [&](uint32_t lane) { ++depth[addresses[lane] / kBankBytes % kBanks]; });
    return std::ranges::max(depth);
}

/// Adds a line to the latest touch if it goes on from that, and otherwise begins another.
void append(std::vector<Touch>& touches, size_t first, const Touch& next) {
    if (touches.size() > first) {
        Touch& last = touches.back();
        const uint64_t gap = next.line - last.line;
        if (last.sectors == next.sectors && last.turns == next.turns &&
            (last.count == 1 ? gap <= INT16_MAX
                             : gap == uint64_t{last.count} * static_cast<uint64_t>(last.stride))) {
            if (last.count++ == 1) last.stride = static_cast<int16_t>(gap);
            return;
        }
    }
    touches.push_back(next);
}

Errand errand_of(const Op& op) {
    if (op.memory == ptx::Memory::atomic) return Errand::update;
    return op.memory == ptx::Memory::load ? Errand::load : Errand::store;
}

}  // namespace

void CostObserver::accessing(const Group& group, const Op& op, const Addresses& addresses) {
    const OpPrice& price = prices_.ops[op.number];
    if (price.requests == 0) return;
    if (price.sets_flag || price.polls_flag) [[unlikely]]
        pass_flag(group, op, addresses[first_lane(group.lanes)]);
    if (op.space == ptx::Space::shared) return charge_shared(group, op, addresses, group.lanes);
    if (indexes_constants(op)) return charge_constant(group, addresses);
    if (op.space == ptx::Space::global) return charge_lines(group, op, addresses, group.lanes, false);
    for (const ptx::Space space : {ptx::Space::shared, ptx::Space::global, ptx::Space::local}) {
        LaneMask lanes = 0;
        for_each_lane(group.lanes, [&](uint32_t lane) {
            lanes |= space_at(op.space, addresses[lane]) == space ? 1U << lane : 0;
        });
        if (lanes == 0) continue;
        if (space == ptx::Space::shared) charge_shared(group, op, addresses, lanes);
        if (space == ptx::Space::global) charge_lines(group, op, addresses, lanes, false);
        if (space == ptx::Space::local) charge_local(group, op, addresses, lanes);
    }
}

CostObserver::Work& CostObserver::work_for(uint32_t warp, const Op& op) {
    if (op.route != Route::async_copy) return warps_[warp].open;
    Work& work = warps_[warp].queues[Mechanism::copy_group].unsent;
    work.demand.latency = prices_.far_latency;
    work.demand.trips = 1;
    return work;
}

void CostObserver::count_at(uint8_t spot, const Tally::Spot& more) {
    if (spot == OpPrice::kNoSpot) return;
    demand_.tally.spots.resize(prices_.spots.size());
    Tally::Spot& own = demand_.tally.spots[spot];
    own = {own.requests + more.requests, own.operations + more.operations, own.cycles + more.cycles};
}

void CostObserver::charge_shared(const Group& group, const Op& op, const Addresses& addresses, LaneMask lanes) {
    const OpPrice& price = prices_.ops[op.number];
    const Speeds& speeds = profile_.speeds;
    Demand& demand = work_for(group.warp, op).demand;
    auto& totals = demand_.tally.totals;
    if (!op.outputs.empty() && group.context->rank_at(static_cast<uint32_t>(addresses[first_lane(lanes)])))
        demand.latency += static_cast<float>(speeds.cluster_shared_latency - speeds.shared_latency);
    if (op.memory == ptx::Memory::atomic) return charge_shared_atomic(group.warp, op, addresses, lanes);
    const bool is_load = op.memory == ptx::Memory::load;
    const auto [passes, fewest] = passes_of(addresses, lanes, price.bytes, is_load && op.route != Route::matrix);
    const float cycles = price.requests * static_cast<float>(passes);
    demand.cycles[Resource::l1] += cycles;
    if (is_load) demand.latency += static_cast<float>(passes - 1);
    totals[is_load ? Total::shared_loads : Total::shared_stores] += price.requests;
    totals[Total::shared_passes] += cycles;
    totals[Total::conflict_passes] += price.requests * static_cast<float>(passes - fewest);
}

void CostObserver::charge_shared_atomic(uint32_t warp, const Op& op, const Addresses& addresses, LaneMask lanes) {
    const OpPrice& price = prices_.ops[op.number];
    const Speeds& speeds = profile_.speeds;
    Demand& demand = warps_[warp].open.demand;
    double turns = price.only_counts || price.is_aggregated ? passes_of_phase(addresses, lanes, op.bytes)
                                                            : deepest_bank(addresses, lanes);
    double each = 1;
    // There is no instruction for these, so a thread tries again until no other, of any warp, has come between.
    if (op.type.is_float() || op.bytes > kBankBytes) {
        constexpr double kOverlap = 0.8;  // of the warps that use a word, the share that are at it together
        contenders_ |= 1U << warp;
        for_each_lane(lanes,
                      [&](uint32_t lane) { contested_.set(addresses[lane] / kBankBytes % contested_.size()); });
        const double others = kOverlap * share(lane_count(contenders_) * lane_count(lanes), contested_.count());
        const double tries = std::max<double>(deepest_meeting(addresses, lanes), others);
        turns = std::max(turns, tries);
        each = speeds.shared_float_atomic_cycles;
        demand.latency += static_cast<float>(tries * (2 * speeds.shared_latency + speeds.branch_latency));
    }
    demand.cycles[Resource::l1] += static_cast<float>(turns * each);
    demand_.tally.totals[Total::shared_atomics] += lane_count(lanes);
    count_at(price.spot, {1, 1.0 * lane_count(lanes), (turns - 1) * each});
}

void CostObserver::charge_constant(const Group& group, const Addresses& addresses) {
    Addresses words;
    const auto count = static_cast<float>(find_units<2>(addresses, group.lanes, words).size());
    warps_[group.warp].open.demand.cycles[Resource::constant] +=
        count * static_cast<float>(profile_.speeds.constant_cycles);
    demand_.tally.totals[Total::constant_requests] += 1;
}

/// Local memory has the same word of all 32 lanes side by side in a line.
void CostObserver::charge_local(const Group& group, const Op& op, const Addresses& addresses, LaneMask lanes) {
    for (uint32_t word = 0; word < ceil_div<uint32_t>(op.bytes, kBankBytes); ++word) {
        Addresses spread{};
        for_each_lane(lanes, [&](uint32_t lane) {
            spread[lane] = (addresses[lane] % kMostLocalBytes / kBankBytes + word) * kBytesInLine +
                           uint64_t{lane} * kBankBytes;
        });
        charge_lines(group, op, spread, lanes, true);
    }
}

void CostObserver::charge_lines(const Group& group, const Op& op, const Addresses& addresses, LaneMask lanes,
                                bool is_local) {
    const OpPrice& price = prices_.ops[op.number];
    Work& work = work_for(group.warp, op);
    work.place = static_cast<uint16_t>(op.number);
    if (demand_.warps[group.warp].touches.size() >= most_touches_) {
        constexpr size_t kNovelRequests = 32;  // for each warp
        requests_.resize(prices_.ops.size());
        work.is_novel |= requests_[op.number]++ < kNovelRequests * warps_.size();
    }
    const Errand errand = errand_of(op);
    Addresses units;
    const std::span<const uint64_t> sectors = find_units<5>(addresses, lanes, units);
    const uint32_t bytes = lane_count(lanes) * (is_local ? kBankBytes : op.bytes);
    Touch touch{
        .errand = errand,
        .is_local = is_local,
        .skips_l1 = op.modifiers.has_any({Modifier::cg, Modifier::cv}) ||
                    (!is_local && (op.has(Modifier::volatile_) || op.statement->instruction.orders_memory())),
        .is_float = op.type.is_float(),
        .trip_or_bytes = static_cast<uint8_t>(
            op.route == Route::async_copy ? 0 : static_cast<uint32_t>(warps_[group.warp].trips) + price.trip),
        .spot = price.spot};
    const size_t first = work.touches.size();
    uint32_t lines = 0;
    for (size_t i = 0; i < sectors.size(); ++lines) {
        const size_t from = i;
        touch.line = sectors[i] / kSectorsInLine;
        for (touch.sectors = 0; i < sectors.size() && sectors[i] / kSectorsInLine == touch.line; ++i)
            touch.sectors |= static_cast<uint8_t>(1U << sectors[i] % kSectorsInLine);
        if (errand == Errand::store)
            touch.trip_or_bytes =
                static_cast<uint8_t>(std::min(bytes * (i - from) / sectors.size(), kBytesInSector * (i - from)));
        if (errand == Errand::update)
            touch.turns = price.is_aggregated || sectors.size() == lane_count(lanes)
                              ? 1
                              : turns_in(sectors.subspan(from, i - from), addresses, lanes);
        append(work.touches, first, touch);
    }
    if (work.touches.size() - first > kMostOrderlyRuns) {
        for (Touch& one : std::span(work.touches).subspan(first)) one.is_scattered = true;
    }

    // Only a load's data goes through the banks.
    const bool is_dense = sectors.back() - sectors.front() < ceil_div(bytes, kBytesInSector);
    const uint32_t through_banks = errand != Errand::load || is_local || is_dense
                                       ? ceil_div(bytes, kBytesInLine)
                                       : passes_of(addresses, lanes, op.bytes, false).first;
    const bool are_neighbours = touch.line - sectors.front() / kSectorsInLine < lines;
    const auto passes =
        static_cast<float>(std::max<double>(through_banks, lookup_cycles(lines, are_neighbours, profile_.speeds)));
    if (errand == Errand::load) work.demand.latency += passes - 1;
    const auto count = static_cast<double>(sectors.size());
    work.demand.cycles[Resource::l1] += passes;
    work.demand.sectors[errand] += static_cast<float>(count);
    auto& totals = demand_.tally.totals;
    if (is_local) {
        totals[Total::local_requests] += 1;
        totals[Total::local_sectors] += count;
        return count_at(price.spot, {1, count, passes});
    }
    totals[Total::global_passes] += passes;
    if (errand == Errand::update) {
        totals[Total::global_atomics] += lane_count(lanes);
        return count_at(price.spot, {1, 1.0 * lane_count(lanes)});
    }
    totals[errand == Errand::load ? Total::global_loads : Total::global_stores] += 1;
    totals[errand == Errand::load ? Total::global_load_sectors : Total::global_store_sectors] += count;
}

/// Spills are whole lines, which L1 is taken to keep.
void CostObserver::charge_spills(uint32_t number, const RunPrice& price) {
    WarpCost& warp = warps_[number];
    const float requests = price.spill_stores + price.spill_loads;
    warp.open.demand.cycles[Resource::issue] += requests;
    warp.open.demand.cycles[Resource::l1] += requests;
    warp.open.demand.latency += requests;
    demand_.tally.totals[Total::instructions] += requests;
    demand_.tally.totals[Total::local_requests] += requests;
    demand_.tally.totals[Total::local_sectors] += kSectorsInLine * requests;
    count_at(prices_.spill_spot, {requests, kSectorsInLine * requests, requests});
    const auto stores = static_cast<uint8_t>(std::min(warp.unmade_spills += price.spill_stores, float{UINT8_MAX}));
    if (stores == 0) return;
    warp.unmade_spills -= static_cast<float>(stores);
    warp.open.demand.sectors[Errand::store] += static_cast<float>(kSectorsInLine * stores);
    warp.open.touches.push_back(Touch{.stride = 1,
                                      .count = stores,
                                      .sectors = 0b1111,
                                      .errand = Errand::store,
                                      .is_local = true,
                                      .trip_or_bytes = uint8_t{kBytesInLine}});
}

void CostObserver::charge_box(const Box& box, Errand errand, Work& work) {
    Touch touch{.errand = errand, .skips_l1 = true, .turns = 1};
    const size_t first = work.touches.size();
    for (uint64_t row = 0; row < box.rows(); ++row) {
        const uint64_t end = ceil_div<uint64_t>(box.start_of(row) + box.row_bytes, kBytesInSector);
        for (uint64_t sector = box.start_of(row) / kBytesInSector; sector < end;) {
            touch.line = sector / kSectorsInLine;
            for (touch.sectors = 0; sector < end && sector / kSectorsInLine == touch.line; ++sector)
                touch.sectors |= static_cast<uint8_t>(1U << sector % kSectorsInLine);
            if (errand == Errand::store)
                touch.trip_or_bytes = static_cast<uint8_t>(std::popcount(touch.sectors) * kBytesInSector);
            work.demand.sectors[errand] += static_cast<float>(std::popcount(touch.sectors));
            const bool is_full = work.touches.size() > first && work.touches.back().count == UINT8_MAX;
            append(work.touches, is_full ? work.touches.size() : first, touch);
        }
    }
    auto& totals = demand_.tally.totals;
    totals[errand == Errand::load ? Total::global_loads : Total::global_stores] += 1;
    totals[errand == Errand::load ? Total::global_load_sectors : Total::global_store_sectors] +=
        static_cast<double>(box.bytes()) / kBytesInSector;
}

}  // namespace ww::sim
