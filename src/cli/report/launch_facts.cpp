#include "cli/report/launch_facts.hpp"

#include <cmath>

#include "analysis/provenance.hpp"
#include "analysis/words.hpp"
#include "capture/amounts.hpp"
#include "cli/value_remarks.hpp"

namespace ww::cli {
namespace {

Message not_recorded() { return say("report.not-recorded", "not recorded"); }

/// Counts from part of a launch must not pass for the whole.
Message as_far_as_recorded(const Launch& launch, const Message& counts) {
    return launch.has_every_event() ? counts : say("report.partial", "{counts}, in what was recorded", counts);
}

Message none_in(const Launch& launch) { return as_far_as_recorded(launch, say("report.none", "none")); }

Message time_fact(const Analysis& analysis) {
    const Timing& time = analysis.launch.plain_time;
    if (analysis.capture.origin == Origin::simulated)
        return time.known() ? say("report.modelled", "{time}, modelled", time) : say("report.no-time", "unknown");
    if (!time.known()) return say("report.only-probed", "not timed without probes");
    return say_n("report.measured", "{plain} without probes (median of {count} run); {probed} with",
                 "{plain} without probes (median of {count} runs); {probed} with", time, time.runs.size(),
                 analysis.launch.probed_time);
}

Message limiter_fact(const Analysis& analysis) {
    const Message& why_none = analysis.launch.workload.why_none;
    if (!analysis.limits)
        return why_none.empty() ? not_recorded()
                                : say("report.no-limiter", "not known, because {reason}", why_none);
    const Limits& limits = *analysis.limits;
    if (limits.kind == Limits::Kind::launch_cost)
        return sentences({with_full_stop(limits.verdict()), size_advice(limits)});
    if (limits.launch_cost.count == 0)
        return say("report.limiter-alone", "{verdict} (modelled).", limits.verdict());
    return say("report.limiter", "{verdict} (modelled). Launching takes {launch} of the time.", limits.verdict(),
               limits.launch_cost);
}

Message totals_fact(const Workload& workload) {
    const auto bytes = [&](Total read, Total written) {
        return ByteSize{static_cast<uint64_t>(workload.of(read) + workload.of(written))};
    };
    const double atomics = workload.of(Total::global_atomics) + workload.of(Total::shared_atomics);
    const double local = workload.of(Total::local_requests);
    const auto if_any = [](double amount, const Message& one, const Message& other) {
        if (amount <= 0) return Message();
        return std::llround(amount) == 1 ? one : other;
    };
    return say(
        "report.totals", "{totals} (modelled)",
        List{List::Style::commas,
             {say("report.instructions", "{amount} instructions", magnitude(workload.of(Total::instructions))),
              say("report.flops", "{amount} FLOPs", magnitude(flops_of(workload))),
              say("report.l2", "{bytes} through L2", bytes(Total::l2_read_bytes, Total::l2_write_bytes)),
              say("report.dram", "{bytes} through DRAM", bytes(Total::dram_read_bytes, Total::dram_write_bytes)),
              if_any(local, say("report.one-local", "1 local request"),
                     say("report.local", "{amount} local requests", magnitude(local))),
              if_any(atomics, say("report.one-atomic", "1 atomic"),
                     say("report.atomics", "{amount} atomics", magnitude(atomics)))}});
}

Message threads_fact(const Analysis& analysis) {
    const LaunchShape& shape = analysis.launch.shape;
    return say_n("report.threads", "{threads} in {blocks} and {warps}; {count} idle lane",
                 "{threads} in {blocks} and {warps}; {count} idle lanes", Count{shape.threads()},
                 amount::blocks(shape.blocks()), amount::warps(shape.warps()), analysis.idle_lanes());
}

Message sms_fact(const Analysis& analysis) {
    return say_n("report.sms", "{used} of {all} used, in {count} wave", "{used} of {all} used, in {count} waves",
                 analysis.schedule.sms.size(), analysis.capture.device.sm_count,
                 ceil_div(analysis.launch.shape.blocks(), analysis.schedule.wave_size));
}

Message occupancy_fact(const Analysis& analysis) {
    const Launch& launch = analysis.launch;
    return say("report.occupancy",
               "{achieved} of a possible {possible}: {blocks} per SM, limited by {limiter}; {registers} registers "
               "per thread",
               Share{analysis.achieved_occupancy()}, Share{analysis.theoretical_occupancy()},
               amount::blocks(launch.plain.blocks_per_sm),
               occupancy(analysis.capture.device, launch.shape, launch.plain).limiter(), launch.plain.registers);
}

Message branches_fact(const Analysis& analysis) {
    if (!analysis.has_branch_data()) return not_recorded();
    return as_far_as_recorded(analysis.launch,
                              say("report.branches", "{divergent} of {all} diverged; lane use {use}",
                                  Count{analysis.totals.divergent_branches}, Count{analysis.totals.branches},
                                  Share{analysis.lane_use()}));
}

Message barriers_fact(const Analysis& analysis) {
    const Totals& totals = analysis.totals;
    if (!analysis.has_barrier_data()) return not_recorded();
    if (totals.waits == 0) return analysis.launch.has_unseen_waits() ? not_recorded() : none_in(analysis.launch);
    if (totals.waits > totals.barrier_arrivals) {
        return as_far_as_recorded(
            analysis.launch, say_n("report.waits", "{count} wait of any kind; {wait} waited, {share} of warp time",
                                   "{count} waits of all kinds; {wait} waited, {share} of warp time", totals.waits,
                                   Cycles{std::llround(totals.barrier_wait)}, Share{analysis.barrier_share()}));
    }
    return as_far_as_recorded(
        analysis.launch, say_n("report.barriers", "{count} arrival; {wait} waited, {share} of warp time",
                               "{count} arrivals; {wait} waited, {share} of warp time", totals.barrier_arrivals,
                               Cycles{std::llround(totals.barrier_wait)}, Share{analysis.barrier_share()}));
}

Message traffic_counts(const Traffic& traffic, MemorySpace space) {
    const Message requests = say_n("report.requests", "{count} request", "{count} requests", traffic.requests);
    if (space == MemorySpace::shared) {
        return say_n("report.shared", "{requests} in {count} pass; {lost} lost to bank conflicts",
                     "{requests} in {count} passes; {lost} lost to bank conflicts", requests, traffic.units,
                     Count{traffic.excess()});
    }
    if (traffic.excess() == 0) {
        return say_n("report.global-fewest", "{requests} for {count} sector, and none is wasted",
                     "{requests} for {count} sectors, and none is wasted", requests, traffic.units);
    }
    return say_n("report.global", "{requests} for {count} sector; {used} of the bytes moved are used",
                 "{requests} for {count} sectors; {used} of the bytes moved are used", requests, traffic.units,
                 Share{share(traffic.bytes_used, traffic.units * kSectorBytes)});
}

Message traffic_fact(const Analysis& analysis, MemorySpace space) {
    if (!analysis.has_memory_data()) return not_recorded();
    const Traffic traffic = analysis.memory.sum(analysis.launch, space);
    if (traffic.requests == 0)
        return may_have_missed(analysis.launch, space, Operation::load) ? not_recorded() : none_in(analysis.launch);
    return as_far_as_recorded(analysis.launch, traffic_counts(traffic, space));
}

}  // namespace

std::vector<LaunchFact> facts_about(const Analysis& analysis) {
    std::vector<LaunchFact> facts{{phrase("time"), time_fact(analysis)},
                                  {phrase("limiter"), limiter_fact(analysis)},
                                  {phrase("threads"), threads_fact(analysis)},
                                  {phrase("SMs"), sms_fact(analysis)},
                                  {phrase("occupancy"), occupancy_fact(analysis)},
                                  {phrase("branches"), branches_fact(analysis)},
                                  {phrase("barriers"), barriers_fact(analysis)},
                                  {phrase("global"), traffic_fact(analysis, MemorySpace::global)},
                                  {phrase("shared"), traffic_fact(analysis, MemorySpace::shared)}};
    if (const LaunchShape& shape = analysis.launch.shape; shape.has_clusters()) {
        facts.insert(facts.begin() + 3,
                     {phrase("clusters"), say("report.clusters", "{count}, each of {size} blocks",
                                              Count{shape.clusters().volume()}, shape.cluster)});
    }
    if (analysis.limits) facts.push_back({phrase("totals"), totals_fact(analysis.launch.workload)});
    for (const Message& remark : analysis.launch.notes) facts.push_back({phrase("note"), remark});
    for (const Message& remark : remarks_on_values(analysis.launch)) facts.push_back({phrase("values"), remark});
    return facts;
}

}  // namespace ww::cli
