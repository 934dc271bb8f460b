#include "sim/trace/trace_observer.hpp"

#include <algorithm>
#include <utility>

#include "sim/exec/context.hpp"
#include "sim/memory.hpp"

namespace ww::sim {
namespace {

/// At a brx, the lanes that go elsewhere than the lowest one count as taken.
LaneMask lanes_bound_elsewhere(const Group& group, Slot index) {
    const uint64_t first = group.read(index, first_lane(group.lanes));
    LaneMask others = 0;
    for_each_lane(group.lanes, [&](uint32_t lane) { others |= group.read(index, lane) != first ? 1U << lane : 0; });
    return others;
}

}  // namespace

TraceObserver::TraceObserver(const TracePlan& plan, const CostObserver& cost, const LaunchShape& shape,
                             BlockTrace trace)
    : plan_(plan), cost_(cost), trace_(std::move(trace)) {
    trace_.warps.resize(shape.warps_per_block());
    if (!trace_.has_events || plan.level < ProbeLevel::branches) return;
    companies_.resize(trace_.warps.size());
    for (uint32_t warp = 0; warp < companies_.size(); ++warp)
        companies_[warp].of_lane.fill(companies_[warp].latest = shape.lanes_of(warp));
}

BlockTrace TraceObserver::take() {
    trace_.patterns = patterns_.take();
    return std::move(trace_);
}

void TraceObserver::reached(const Group& group, const Run& run) {
    if (!trace_.has_events) return;
    const TracePlan::RunSites& sites = plan_.runs[run.number];
    if (sites.path != SiteTable::kNone && regroup(group.warp, group.lanes))
        record(group.warp, sites.path, group.lanes);
    if (sites.may_begin_wait) begin_wait(group, run);
}

void TraceObserver::accessing(const Group& group, const Op& op, const Addresses& addresses) {
    const auto [site, shift, polls, own] = plan_.ops[op.number];
    if (!trace_.has_events || site == SiteTable::kNone) return;
    Addresses recorded{};
    LaneMask lanes = polls ? group.lanes & waits_of(group.warp).unasked : group.lanes;
    for_each_lane(group.lanes, [&, by = static_cast<uint64_t>(shift)](uint32_t lane) {
        const uint64_t address = addresses[lane] + by;
        const ptx::Space space = space_at(op.space, address);
        recorded[lane] =
            space == ptx::Space::shared ? group.context->captured_shared(static_cast<uint32_t>(address)) : address;
        if (space != ptx::Space::shared && space != ptx::Space::global) lanes &= ~(1U << lane);
    });
    // An access comes before its run's time has been added.
    if (lanes != 0) record_values(group.warp, site, lanes, recorded, cost_.start_of(op));
}

void TraceObserver::executed(const Group& group, const Op& op) {
    if (!trace_.has_events) return;
    const TracePlan::OpSites& sites = plan_.ops[op.number];
    if (sites.own != SiteTable::kNone || sites.polls) record_synchronization(group, op);
    if (op.opcode != Opcode::tex || sites.site == SiteTable::kNone) return;
    record_values(group.warp, sites.site, group.lanes, group.context->texels, cost_.start_of(op));
}

void TraceObserver::copying(const Group& group, const Transfer& transfer) {
    if (!trace_.has_events || !record(group.warp, plan_.ops[transfer.op->number].site, group.lanes)) return;
    WarpTrace& trace = trace_.warps[group.warp];
    if (transfer.copy.describe(trace.events.back().event, patterns_)) return;
    trace.events.pop_back();
    ++trace.dropped;
}

void TraceObserver::ran(const Group& group, const Run& run, LaneMask chosen) {
    if (trace_.has_events && run.end != Run::End::next) record_end(group, run, chosen);
    if (run.end == Run::End::exit && chosen != 0)
        trace_.warps[group.warp].events.push_back(stamped(group.warp, UntimedEvent::kLanesExit, chosen, 0));
}

void TraceObserver::record_end(const Group& group, const Run& run, LaneMask chosen) {
    const uint32_t warp = group.warp;
    const uint32_t site = plan_.runs[run.number].end;
    const bool jumps = run.end == Run::End::branch || run.end == Run::End::ret || run.end == Run::End::exit;
    const bool is_polling = plan_.runs[run.number].loop != SiteTable::kNone;
    if (is_polling) end_polling(group, run, chosen);
    if (jumps && run.last.guarded && (chosen != 0 || !is_polling)) record(warp, site, group.lanes, chosen);
    if (chosen == 0) return;
    switch (run.end) {
        case Run::End::indexed_branch:
            record(warp, site, group.lanes,
                   run.last.guarded ? chosen : lanes_bound_elsewhere(group, run.last.inputs[0]));
            break;
        case Run::End::exit:
            // A whole warp leaving together needs no event, as with the probes.
            if (!run.last.guarded && chosen != kAllLanes) record(warp, site, chosen);
            break;
        case Run::End::barrier:
            if (site == SiteTable::kNone) break;
            if (plan_.sites[site].has_object()) {
                arrive_at_named_barrier({warp, chosen, group.frame, group.context}, run.last, site);
            } else {
                record(warp, site, chosen);
                regroup(warp, chosen);
            }
            break;
        case Run::End::rendezvous: record_rendezvous({warp, chosen, group.frame}, run.last); break;
        default: break;
    }
}

UntimedEvent TraceObserver::stamped(uint32_t warp, uint32_t site, LaneMask lanes, uint64_t detail) const {
    const Moment now = cost_.now(warp);
    return {{now.into, site, lanes, detail}, now.segment};
}

/// Says whether the event was kept.
bool TraceObserver::record(uint32_t warp, uint32_t site, LaneMask lanes, uint64_t detail) {
    if (site == SiteTable::kNone) return false;
    WarpTrace& trace = trace_.warps[warp];
    if (recorded_ >= plan_.most_events || trace.dropped > 0) {
        ++trace.dropped;
        return false;
    }
    ++recorded_;
    trace.events.push_back(stamped(warp, site, lanes, detail));
    return true;
}

void TraceObserver::record_values(uint32_t warp, uint32_t site, LaneMask lanes, const Addresses& values,
                                  Cycles delay) {
    if (!record(warp, site, lanes)) return;
    WarpTrace& trace = trace_.warps[warp];
    Event& event = trace.events.back().event;
    event.time += delay;
    // Instructions overlap, and their events must keep their order.
    if (const size_t count = trace.events.size();
        count > 1 && trace.events[count - 2].segment == trace.events.back().segment)
        event.time = std::max(event.time, trace.events[count - 2].event.time);
    if (patterns_.describe(event, values)) return;
    trace.events.pop_back();
    ++trace.dropped;
}

/// A shuffle, or __syncwarp().
void TraceObserver::record_rendezvous(const Group& group, const Op& op) {
    const uint32_t site = plan_.ops[op.number].site;
    if (site == SiteTable::kNone) return;
    Addresses values{};
    for_each_lane(group.lanes, [&](uint32_t lane) {
        const auto input = [&](size_t number) { return group.read(op.inputs[number], lane); };
        values[lane] = op.opcode == Opcode::shfl ? ShuffleOperands::pack(input(1), input(2), input(3))
                                                 : static_cast<LaneMask>(input(0));
    });
    record_values(group.warp, site, group.lanes, values, {});
}

/// Says whether any of `lanes` last ran with others.
bool TraceObserver::regroup(uint32_t warp, LaneMask lanes) {
    if (companies_.empty() || std::exchange(companies_[warp].latest, lanes) == lanes) return false;
    bool changed = false;
    for_each_lane(lanes,
                  [&](uint32_t lane) { changed |= std::exchange(companies_[warp].of_lane[lane], lanes) != lanes; });
    return changed;
}

}  // namespace ww::sim
