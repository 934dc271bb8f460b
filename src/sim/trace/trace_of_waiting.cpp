// The events of waits and signals.
#include "sim/exec/context.hpp"
#include "sim/trace/trace_observer.hpp"

namespace ww::sim {
namespace {

/// As an event has it.
uint32_t object_in(const Group& group, const Op& op, uint32_t lane, Mechanism mechanism) {
    if (op.object.bytes == 0) return 0;
    const auto value = static_cast<uint32_t>(group.read(op.object, lane) + static_cast<uint64_t>(op.object_offset));
    return mechanism == Mechanism::mbarrier
               ? static_cast<uint32_t>(group.context->captured_shared(value)) - kSharedBias
               : value;
}

}  // namespace

TraceObserver::WarpWaits& TraceObserver::waits_of(uint32_t warp) {
    waits_.resize(trace_.warps.size());
    return waits_[warp];
}

uint32_t TraceObserver::mark_wait(uint32_t warp) {
    WarpTrace& trace = trace_.warps[warp];
    if (trace.dropped > 0) return 0;
    trace.has_waits = true;
    trace.events.push_back(stamped(warp, UntimedEvent::kWaitBegins, 0, 0));
    return static_cast<uint32_t>(trace.events.size() - 1);
}

void TraceObserver::begin_wait(const Group& group, const Run& run) {
    WarpWaits& waits = waits_of(group.warp);
    const LaneMask fresh = group.lanes & ~waits.polling;
    if (fresh == 0) return;
    const Op& op = run.ops.front();
    const Wait wait{.begun = mark_wait(group.warp),
                    .object = object_in(group, op, first_lane(fresh), Mechanism::mbarrier)};
    for_each_lane(fresh, [&](uint32_t lane) { waits.of_lane[lane] = wait; });
    if (!plan_.ops[op.number].polls) return;
    waits.polling |= fresh;
    waits.unasked |= fresh;
}

void TraceObserver::end_wait(uint32_t warp, const Wait& wait) {
    if (record(warp, wait.site, wait.lanes, wait.begun))
        trace_.warps[warp].events.back().event.pattern = wait.object;
    regroup(warp, wait.lanes);
}

void TraceObserver::end_polling(const Group& group, const Run& run, LaneMask chosen) {
    const TracePlan::RunSites& sites = plan_.runs[run.number];
    if (!sites.chosen_leave) return;
    WarpWaits& waits = waits_of(group.warp);
    const LaneMask leaving = (*sites.chosen_leave ? chosen : group.lanes & ~chosen) & waits.polling;
    if (leaving == 0) return;
    waits.polling &= ~leaving;
    const Wait& first = waits.of_lane[first_lane(leaving)];
    end_wait(group.warp, {sites.loop, leaving, first.begun, first.object});
}

/// One event for each object that some lanes signal.
void TraceObserver::record_signal(const Group& group, const Op& op, uint32_t site) {
    const Synchronization& sync = plan_.sites[site].sync;
    const auto key = [&](uint32_t lane) {
        return std::pair(object_in(group, op, lane, sync.mechanism), group.read(op.count, lane));
    };
    for (LaneMask left = group.lanes; left != 0;) {
        const auto first = key(first_lane(left));
        LaneMask alike = 0;
        for_each_lane(left, [&](uint32_t lane) { alike |= key(lane) == first ? 1U << lane : 0; });
        left &= ~alike;
        if (record(group.warp, site, alike, first.second * (sync.signal == Signal::init ? 1 : lane_count(alike))))
            trace_.warps[group.warp].events.back().event.pattern = first.first;
    }
}

void TraceObserver::record_synchronization(const Group& group, const Op& op) {
    const TracePlan::OpSites& sites = plan_.ops[op.number];
    if (sites.polls) {
        waits_of(group.warp).unasked &= ~group.lanes;
    } else if (plan_.sites[sites.own].kind == SiteKind::signal) {
        record_signal(group, op, sites.own);
    } else {
        const Wait& first = waits_of(group.warp).of_lane[first_lane(group.lanes)];
        end_wait(group.warp, {sites.own, group.lanes, first.begun, first.object});
    }
}

/// Or at the cluster's.
void TraceObserver::arrive_at_named_barrier(const Group& group, const Op& op, uint32_t site) {
    if (plan_.sites[site].kind == SiteKind::signal) return record_signal(group, op, site);
    const uint32_t number = object_in(group, op, first_lane(group.lanes), Mechanism::named_barrier);
    waits_of(group.warp).at_barrier.push_back({site, group.lanes, mark_wait(group.warp), number});
}

void TraceObserver::opened(uint32_t /*barrier*/, std::span<const uint32_t> waiting_warps) {
    if (waits_.empty()) return;
    for (const uint32_t warp : waiting_warps) {
        for (const Wait& wait : std::exchange(waits_[warp].at_barrier, {})) end_wait(warp, wait);
    }
}

void TraceObserver::passed(uint32_t warp, Gate gate) {
    if (gate == kClusterGate) opened(kClusterBarrier, std::span(&warp, 1));
}

}  // namespace ww::sim
