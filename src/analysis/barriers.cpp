#include "analysis/barriers.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace ww {
namespace {

/// A guarded line or two takes no longer, even if it waits for memory and has probes.
constexpr Cycles kLongestErrand{3000};
/// More branches than this are a loop.
constexpr uint32_t kBranchesOfErrand = 3;

/// A warp's way from one barrier to the next.
struct Way {
    uint64_t digest = 0;  ///< of its branches, and how each went
    uint32_t branches = 0;

    void add(const Event& branch) {
        digest += mix_bits(2 * uint64_t{branch.site} + (branch.taken() == branch.active ? 2 : 1));
        ++branches;
    }
};

struct WarpArrival {
    Event event;
    uint32_t warp = 0;
    Way way;
};

BarrierRound round_of(std::span<const WarpArrival> arrivals, bool knows_ways) {
    const WarpArrival& last = arrivals.back();
    BarrierRound round{.site = last.event.site,
                       .last_warp = last.warp,
                       .arrivals = static_cast<uint32_t>(arrivals.size()),
                       .first_arrival = arrivals.front().event.time,
                       .last_arrival = last.event.time,
                       .is_equal = knows_ways};
    for (const WarpArrival& arrival : arrivals) {
        const Cycles wait = last.event.time - arrival.event.time;
        round.lost += wait;
        if (knows_ways && arrival.way.digest == last.way.digest) continue;
        round.is_equal = false;
        if (wait > kLongestErrand || last.way.branches > arrival.way.branches + kBranchesOfErrand)
            round.uneven += wait;
    }
    return round;
}

}  // namespace

std::vector<BarrierRound> barrier_rounds(const Launch& launch, size_t block) {
    std::map<uint8_t, std::vector<WarpArrival>> by_barrier;
    const auto warps = launch.warps_of(block);
    Cycles known_until{INT64_MAX};
    for (uint32_t w = 0; w < warps.size(); ++w) {
        Cycles latest = warps[w].start;
        Way way;
        for (const Event& event : launch.events_of(warps[w])) {
            const Site& site = launch.site_of(event);
            if (site.is_branch()) way.add(event);
            if (site.kind == SiteKind::barrier)
                by_barrier[site.barrier].push_back({event, w, std::exchange(way, {})});
            latest = std::max(latest, site.waits() ? event.release() : event.time);
        }
        if (warps[w].truncated) known_until = std::min(known_until, latest);
    }
    // Everyone in a round arrives before anyone in it is released, and nobody arrives for the next one before that.
    std::vector<BarrierRound> rounds;
    for (auto& [barrier, arrivals] : by_barrier) {
        std::ranges::stable_sort(arrivals, {}, [](const WarpArrival& arrival) { return arrival.event.time; });
        for (size_t first = 0, end = 0; first < arrivals.size(); first = end) {
            Cycles opens = arrivals[first].event.release();
            for (end = first + 1; end < arrivals.size() && arrivals[end].event.time < opens; ++end) {
                opens = std::min(opens, arrivals[end].event.release());
            }
            // A warp whose recording ended before this may have been the last to arrive.
            if (opens > known_until) break;
            rounds.push_back(
                round_of(std::span(arrivals).subspan(first, end - first), launch.level >= ProbeLevel::branches));
        }
    }
    std::ranges::sort(rounds, {}, &BarrierRound::last_arrival);
    return rounds;
}

Cycles barrier_wait(const Launch& launch, const Warp& warp) {
    // Two groups of one warp can wait at once, and that time counts once.
    Cycles total;
    Cycles counted_until;
    for (const Event& event : launch.events_of(warp)) {
        if (!launch.site_of(event).waits() || event.release() <= counted_until) continue;
        total += event.release() - std::max(event.time, counted_until);
        counted_until = event.release();
    }
    return total;
}

}  // namespace ww
