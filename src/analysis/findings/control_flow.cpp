// Time that lanes and warps lose to each other.
#include <algorithm>
#include <map>

#include "analysis/analysis.hpp"
#include "analysis/barriers.hpp"
#include "analysis/source_code.hpp"
#include "analysis/splits.hpp"

namespace ww {
namespace {

constexpr double kLeastIdleLaneShare = 0.05;
/// A guard is worth a note only if the lanes that it leaves out would otherwise puzzle the reader.
constexpr double kLeastGuardedShare = 0.25;
/// An `else` that only stores a default takes less of the time than this.
constexpr double kLeastShareInTurn = 0.1;
constexpr double kLeastBarrierLoss = 0.2;
/// It wastes nothing, but it ranks above idle SMs, since it explains a picture that would otherwise surprise.
constexpr double kRemovedBranchRank = 0.03;

/// The totals of the chosen sites, merged by source line. Each keeps the example of its costliest site.
std::map<SourceLine, SiteTotals> by_line(const Analysis& analysis, bool (*chosen)(const Site&)) {
    std::map<SourceLine, SiteTotals> lines;
    for (size_t s = 0; s < analysis.launch.sites.size(); ++s) {
        if (!chosen(analysis.launch.sites[s])) continue;
        const SiteTotals& site = analysis.totals.sites[s];
        SiteTotals& line = lines[analysis.launch.sites[s].where];
        if (site.idle_lane_cycles + site.lost > line.idle_lane_cycles + line.lost)
            line.worst_warp = site.worst_warp;
        line.visits += site.visits;
        line.divergent += site.divergent;
        line.idle_lane_cycles += site.idle_lane_cycles;
        line.lost += site.lost;
    }
    return lines;
}

Finding guard_note(const Analysis& analysis, SourceLine line, const SiteTotals& totals, double cost) {
    return {.line = line,
            .cost = cost,
            .message = say("finding.guard",
                           "The condition at {place} picks out some threads, and the others sit out {idle} of lane "
                           "time",
                           analysis.capture.place_of(line), Share{cost}),
            .advice = say("advice.guard-is-fine", "That is what such a condition is for, and it needs no fix."),
            .view = view_id::kLanes,
            .warp = totals.worst_warp,
            .is_harmless = true};
}

Finding divergence_finding(const Analysis& analysis, SourceLine line, const SiteTotals& totals, double cost) {
    return {
        .line = line,
        .cost = cost,
        .message =
            say_n("finding.divergence",
                  "Warps split at {place} in {divergent} of {count} visit, leaving {idle} of lane time idle",
                  "Warps split at {place} in {divergent} of {count} visits, leaving {idle} of lane time idle",
                  analysis.capture.place_of(line), Count{totals.divergent}, totals.visits, Share{cost}),
        .advice = say("advice.same-path", "Arrange the work so that the 32 lanes of a warp take the same path."),
        .view = view_id::kLanes,
        .warp = totals.worst_warp,
        .relief = Relief::of_instructions(cost)};
}

}  // namespace

Findings find_divergence(const Analysis& analysis) {
    const auto lines = by_line(analysis, [](const Site& site) { return site.is_branch(); });
    const double working = analysis.totals.working_cycles;
    const auto cost_at = [&](SourceLine line) {
        return share(lines.at(line).idle_lane_cycles, working * kWarpSize);
    };
    std::map<SourceLine, Splits> costly;
    for (const auto& [line, totals] : lines) {
        if (cost_at(line) >= kLeastIdleLaneShare) costly.try_emplace(line);
    }
    const auto is_settled = [](const auto& entry) { return entry.second.is_ragged; };
    for (size_t warp = 0; warp < analysis.launch.warps.size() && !std::ranges::all_of(costly, is_settled); ++warp)
        add_splits(analysis.launch, warp, costly);

    Findings findings;
    for (const auto& [line, splits] : costly) {
        if (splits.is_ragged || share(splits.in_turn, working) >= kLeastShareInTurn) {
            findings.push_back(divergence_finding(analysis, line, lines.at(line), cost_at(line)));
        } else if (cost_at(line) >= kLeastGuardedShare) {
            findings.push_back(guard_note(analysis, line, lines.at(line), cost_at(line)));
        }
    }
    return findings;
}

Findings find_removed_branches(const Analysis& analysis) {
    SourceCode code(analysis.capture);
    Findings findings;
    for (const SourceLine line : analysis.launch.selects) {
        if (!code.has_if_statement(line)) continue;
        findings.push_back(
            {.line = line,
             .cost = kRemovedBranchRank,
             .message = say("finding.branch-removed",
                            "The compiler turned the “if” on {place} into a select, so no warp can diverge there",
                            analysis.capture.place_of(line)),
             .advice = say("advice.as-written",
                           "Every lane works out both sides and keeps one. To see the branch as it was written, "
                           "record with --as-written."),
             .view = view_id::kLanes});
    }
    return findings;
}

Findings find_barrier_imbalance(const Analysis& analysis) {
    const Launch& launch = analysis.launch;
    if (analysis.barrier_share() < kLeastBarrierLoss) return {};
    std::map<SourceLine, Cycles> uneven;
    for (size_t block = 0; block < launch.blocks.size(); ++block) {
        for (const BarrierRound& round : barrier_rounds(launch, block))
            uneven[launch.sites[round.site].where] += round.uneven;
    }
    Findings findings;
    for (const auto& [line, totals] :
         by_line(analysis, [](const Site& site) { return site.kind == SiteKind::barrier; })) {
        const double cost = share(uneven[line].real(), analysis.totals.warp_cycles);
        if (cost < kLeastBarrierLoss) continue;
        findings.push_back(
            {.line = line,
             .cost = cost,
             .message = say("finding.barrier-imbalance",
                            "Warps spend {share} of their time at the barrier on {place}, waiting for the slowest",
                            Share{cost}, analysis.capture.place_of(line)),
             .advice = say("advice.even-work", "Spread the work before the barrier evenly over the block's warps."),
             .view = view_id::kBarriers,
             .warp = totals.worst_warp,
             .relief = Relief{.of_waiting = cost}});
    }
    return findings;
}

}  // namespace ww
