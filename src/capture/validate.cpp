#include "capture/validate.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "capture/bulk_copy.hpp"
#include "capture/limits.hpp"

namespace ww {
namespace {

template <class T>
bool within(T value, std::type_identity_t<T> least, std::type_identity_t<T> most) {
    return value >= least && value <= most;
}

bool valid_span(Cycles start, Cycles end) {
    return start.count >= 0 && start <= end && end.count <= limits::kCycles;
}

bool is_moment(Nanoseconds time) { return within(time.count, 0, 1e18); }

void validate_device(const Device& device) {
    constexpr uint32_t kMostBytes = 1U << 26;
    require(within(device.sm_count, 1, limits::kSms) && within(device.max_blocks_per_sm, 1, 128) &&
                within(device.max_threads_per_sm, kWarpSize, 4096) &&
                within(device.registers_per_sm, 1024, 1U << 24) && device.shared_per_sm <= kMostBytes &&
                device.shared_reserved_per_block <= kMostBytes && within(device.clock_ghz, 0.001, 1000) &&
                within(device.bandwidth_gbs, 0, 1e9) && within(device.block_start_ns, 0, 1e13),
            "device");
}

void validate_access(const Launch& launch, size_t site) {
    const Access& access = launch.sites[site].access;
    require(std::has_single_bit(access.bytes) && access.bytes <= 32, "access size");
    require(access.merge.bytes == 0 || (std::has_single_bit(access.merge.bytes) && access.merge.bytes <= 16),
            "access size");
    require(access.region == Access::kNoRegion || access.region < launch.regions.size(), "region");
    for (size_t next = site + 1; next <= site + access.followers; ++next) {
        require(next < launch.sites.size() && launch.sites[next].kind == SiteKind::access &&
                    launch.sites[next].access.followers == 0,
                "group of accesses");
    }
}

void validate_incident(const Capture& capture, const checks::Incident& incident) {
    const uint64_t size = incident.memory.bytes;
    validate_line(capture, incident.line);
    validate_line(capture, incident.other_line);
    if (incident.memory != values::Array{}) validate_array(incident.memory);
    for (const checks::Witness& witness : incident.witnesses) {
        validate_line(capture, witness.line);
        validate_line(capture, witness.called_from);
        require(witness.block < incident.shape.blocks() && witness.thread < incident.shape.block.volume(),
                "witness");
    }
    uint64_t end = 0;
    for (const checks::Extent& extent : incident.extents) {
        require(within(extent.offset, end, size) && extent.bytes <= size - extent.offset, "extent");
        end = extent.offset + extent.bytes;
    }
}

void validate_workload(const Capture& capture, const Workload& workload) {
    if (!workload.known()) return;
    const auto is_amount = [](double amount) { return within(amount, 0, 1e30); };
    const auto is_time = [&](Nanoseconds time) { return is_amount(time.count); };
    require(workload.totals.size() >= kTotals && std::ranges::all_of(workload.totals, is_amount) &&
                workload.busy.size() >= kResources && std::ranges::all_of(workload.busy, is_time) &&
                is_time(workload.span) && is_time(workload.launch_cost) && is_time(workload.load_latency) &&
                workload.peak_gflops.size() >= kFlopKinds && std::ranges::all_of(workload.peak_gflops, is_amount) &&
                is_amount(workload.l2_gbs) && is_amount(workload.dram_gbs),
            "total");
    for (const Workload::Spot& spot : workload.spots) {
        validate_line(capture, spot.line);
        require(is_amount(spot.requests) && is_amount(spot.operations) && is_time(spot.busy), "total");
    }
}

void validate_launch(const Capture& capture, const Launch& launch) {
    const LaunchShape& shape = launch.shape;
    require(within(shape.block.volume(), 1, 1024) && within(shape.grid.volume(), 1, limits::kGridBlocks) &&
                shape.dynamic_shared <= 1U << 26,
            "launch shape");
    require(within(shape.cluster.volume(), 1, kMostClusterBlocks) &&
                shape.clusters().volume() * shape.cluster.volume() == shape.blocks(),
            "cluster");
    for (const Resources& resources : {launch.plain, launch.probed}) {
        require(resources.registers <= 1024 && resources.static_shared <= 1U << 26 &&
                    within(resources.blocks_per_sm, 1, 128) && resources.barriers <= kBarriersPerBlock &&
                    resources.carveout <= 100,
                "resource count");
    }
    for (const Timing* timing : {&launch.plain_time, &launch.probed_time}) {
        require(std::ranges::all_of(timing->runs, [](Nanoseconds run) { return within(run.count, 1e-3, 1e18); }),
                "time");
    }
    require(launch.thread_sample.shift < 32 && launch.event_sample.shift < 32, "sample");
    require(launch.clocks.ghz.size() <= limits::kSms, "number of SMs");
    validate_line(capture, launch.definition);
    validate_line(capture, launch.library_call);
    for (const SourceLine line : launch.selects) validate_line(capture, line);
    validate_line(capture, launch.stray.line);
    validate_workload(capture, launch.workload);
    for (const checks::Incident& incident : launch.checks.incidents) validate_incident(capture, incident);
    for (size_t s = 0; s < launch.sites.size(); ++s) {
        validate_line(capture, launch.sites[s].where);
        validate_line(capture, launch.sites[s].called_from);
        if (launch.sites[s].kind == SiteKind::access) validate_access(launch, s);
    }
    for (const Region& region : launch.regions)
        require(region.bytes <= uint64_t{1} << 48 && region.base < uint64_t{1} << 63, "region");
}

void validate_unrecorded(const Capture& capture, const Unrecorded& launch) {
    validate_line(capture, launch.line);
    require(launch.resources.blocks_per_sm <= 128 && std::ranges::all_of(launch.time.runs, is_moment),
            "unrecorded launch");
}

void validate_timeline(const Capture& capture) {
    const Timeline& timeline = capture.timeline;
    require(timeline.activities.size() <= limits::kActivities && is_moment(timeline.cut_out) &&
                std::ranges::is_sorted(timeline.activities, {}, &Activity::start),
            "timeline");
    for (const Activity& activity : timeline.activities) {
        const bool has_launch =
            activity.kind == Activity::Kind::launch && activity.launch < capture.launches.size();
        require(is_moment(activity.asked) && is_moment(activity.start) && is_moment(activity.end) &&
                    activity.start <= activity.end && activity.stream < timeline.streams.size() &&
                    (has_launch || (activity.launch == Activity::kNoLaunch && !activity.is_recorded)),
                "activity");
    }
}

void validate_events(const Launch& launch, const Warp& warp, LaneMask lanes) {
    Cycles previous = warp.start;
    for (const Event& event : launch.events_of(warp)) {
        require(event.site < launch.sites.size(), "site");
        require(event.active != 0 && (event.active & ~lanes) == 0, "lane mask");
        require(previous <= event.time && event.time <= warp.end, "event time");
        const Site& site = launch.site_of(event);
        if (site.has_addresses()) require(event.pattern < launch.patterns.size(), "address pattern");
        if (site.is_branch()) require((event.detail & ~uint64_t{event.active}) == 0, "branch mask");
        if (site.kind == SiteKind::copy) require(BulkCopy::in(launch, event).is_sound(), "bulk copy");
        if (site.waits()) {
            require(within(event.wait().count, 0, (warp.end - event.time).count), "barrier wait");
        }
        previous = event.time;
    }
}

}  // namespace

void damaged(const Message& cause) { reject(say("capture.damaged", "it is damaged: {cause}", cause)); }

void require(bool holds, std::string_view field) {
    if (!holds) damaged(say("damage.impossible", "it holds an impossible {field}", field));
}

void validate_line(const Capture& capture, SourceLine line) {
    require(!line.known() || line.file < capture.sources.size(), "source line");
}

void number_out_of_range() { damaged(say("damage.number", "a number in its description is out of range")); }

void validate_metadata(const Capture& capture) {
    validate_device(capture.device);
    require(capture.launches.size() <= limits::kLaunches, "number of launches");
    for (const Launch& launch : capture.launches) validate_launch(capture, launch);
    for (const Unrecorded& launch : capture.unrecorded) validate_unrecorded(capture, launch);
    validate_timeline(capture);
    for (const checks::Incident& incident : capture.checks.incidents) validate_incident(capture, incident);
}

void validate_trace(const Launch& launch) {
    require(!launch.blocks.empty(), "launch without blocks");
    for (size_t b = 0; b < launch.blocks.size(); ++b) {
        const Block& block = launch.blocks[b];
        require(block.index < launch.shape.blocks() && (b == 0 || launch.blocks[b - 1].index < block.index),
                "block");
        require(block.sm < launch.clocks.ghz.size() && within(launch.clocks.ghz[block.sm], 0.001, 1000), "SM");
        uint32_t number = 0;
        for (const Warp& warp : launch.warps_of(b)) {
            require(valid_span(warp.start, warp.end), "warp time");
            require(block.has_events || warp.event_count == 0, "event count");
            validate_events(launch, warp, launch.shape.lanes_of(number++));
        }
        for (const Thread& thread : launch.threads_of(b)) {
            require(valid_span(thread.start, thread.end) && thread.lane < kWarpSize &&
                        thread.warp < launch.shape.warps_per_block() &&
                        launch.shape.block.contains(thread.thread_idx),
                    "thread");
        }
    }
}

}  // namespace ww
