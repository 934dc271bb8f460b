// Lines at which the model saw threads queue for one address, or keep their variables in memory.
#include <algorithm>

#include "analysis/analysis.hpp"

namespace ww {
namespace {

using Spot = Workload::Spot;

/// Fewer than a block's worth cannot make a queue worth speaking of.
constexpr double kFewestQueuedAtomics = 1024;
constexpr double kLeastQueuedShare = 0.25;
/// Atomics that are spread over all of L2 take a quarter of this each.
constexpr double kLeastCyclesEach = 0.05;
/// A call's arguments take less of the instructions than this.
constexpr double kLeastLocalShare = 0.02;

Message advice_on_atomics(const Spot& spot) {
    if (spot.kind == Spot::Kind::shared_atomic)
        return say("advice.spread-shared-atomics",
                   "Combine a warp's values with shuffles first, or give each warp a copy of its own. Shared "
                   "memory adds integers much faster than floats.");
    return say("advice.combine-first",
               "Combine the values within each warp or block first, with shuffles or in shared memory, and make "
               "one atomic call for them all.");
}

bool is_local(const Spot& spot) { return spot.kind == Spot::Kind::local || spot.kind == Spot::Kind::spill; }

}  // namespace

Findings find_atomic_contention(const Analysis& analysis) {
    if (!analysis.limits) return {};
    const Workload& workload = analysis.launch.workload;
    Findings findings;
    for (const Spot& spot : workload.spots) {
        const bool is_global = spot.kind == Spot::Kind::global_atomic;
        const double queued = std::min(
            share(spot.busy.count, analysis.limits->work.count * (is_global ? 1 : analysis.limits->spread)), 1.0);
        if (is_local(spot) || spot.operations < kFewestQueuedAtomics || queued < kLeastQueuedShare ||
            (is_global && spot.busy.count * analysis.capture.device.clock_ghz < kLeastCyclesEach * spot.operations))
            continue;
        Relief relief;
        relief[is_global ? Resource::atomics : Resource::l1] =
            is_global ? 1 : share(spot.busy.count, workload.of(Resource::l1).count);
        findings.push_back(
            {.line = spot.line,
             .cost = queued,
             .message = say(
                 "finding.atomic-contention",
                 "At {place}, {atomics} atomics take turns at a few addresses, for a modelled {share} of the time",
                 analysis.capture.place_of(spot.line), magnitude(spot.operations), Share{queued}),
             .advice = advice_on_atomics(spot),
             .view = view_id::kLimits,
             .relief = relief});
    }
    return findings;
}

/// One finding, at the line that moves the most, since one array is behind all its uses.
Findings find_local_memory(const Analysis& analysis) {
    const Workload& workload = analysis.launch.workload;
    // Unoptimized code keeps every variable there.
    if (!analysis.limits || analysis.launch.as_written) return {};
    // printf takes its arguments there, which is nothing that its caller can change.
    const auto is_printing = [&](const Spot& spot) {
        return spot.kind == Spot::Kind::local &&
               analysis.capture.text_of(spot.line).find("printf") != std::string_view::npos;
    };
    double of_printing = 0;
    for (const Spot& spot : workload.spots) of_printing += is_printing(spot) ? spot.requests : 0;
    const double used = share(workload.of(Total::local_requests) - of_printing, workload.of(Total::instructions));
    const auto worst = std::ranges::max_element(workload.spots, {}, [&](const Spot& spot) {
        return is_local(spot) && !is_printing(spot) ? spot.operations : -1;
    });
    if (used < kLeastLocalShare || worst == workload.spots.end()) return {};

    const double local = workload.of(Total::local_sectors);
    Relief relief = Relief::of_instructions(used);
    for (const Spot& spot : workload.spots)
        relief[Resource::l1] += is_local(spot) ? share(spot.busy.count, workload.of(Resource::l1).count) : 0;
    for (const Resource beyond : {Resource::port, Resource::l2, Resource::dram})
        relief[beyond] = share(
            local, local + workload.of(Total::global_load_sectors) + workload.of(Total::global_store_sectors));
    const Message requests = magnitude(workload.of(Total::local_requests));
    Finding finding{.line = worst->line, .cost = used, .view = view_id::kLimits, .relief = relief};
    if (worst->kind == Spot::Kind::spill) {
        finding.message = say("finding.spills",
                              "The kernel's variables do not fit in its {registers} registers, and spill to local "
                              "memory in about {requests} requests",
                              analysis.launch.plain.registers, requests);
        finding.advice = say("advice.more-registers",
                             "Allow it more registers, by loosening __launch_bounds__ or -maxrregcount, or keep "
                             "fewer values at once.");
    } else {
        finding.message = say("finding.local-memory",
                              "At {place}, a thread's own array is in local memory, not in registers: {requests} "
                              "requests of {sectors} sectors each",
                              analysis.capture.place_of(worst->line), requests,
                              Brief{share(local, workload.of(Total::local_requests))});
        finding.advice = say("advice.constant-indices",
                             "An array stays in registers only if the compiler knows every index. Unroll the loops "
                             "over it, or put it in shared memory.");
    }
    // In a small launch it is true, and as yet no problem.
    finding.is_harmless =
        !analysis.limits->is_telling() && workload.of(Total::local_requests) < kFewestQueuedAtomics;
    return {finding};
}

}  // namespace ww
