// What a launch's shape costs, whatever its kernel does.
#include "analysis/analysis.hpp"
#include "analysis/words.hpp"

namespace ww {
namespace {

/// Nearly every classroom launch leaves SMs idle, which should not bury what the kernel was written to show.
constexpr double kIdleSmWeight = 0.02;
/// A block of 1,000 threads leaves fewer of its lanes empty than this.
constexpr double kLeastEmptyLaneShare = 0.05;
/// A tail that idles less of the GPU than this is within what uneven blocks do to any launch.
constexpr double kLeastTailCost = 0.08;
/// Above half of the warp slots, more warps seldom hide more latency.
constexpr double kEnoughOccupancy = 0.5;
/// Empty warp slots cost time only while the other warps wait, so they rank below a waste that was seen.
constexpr double kOccupancyWeight = 0.3;
constexpr double kBusyEnough = 0.45;  ///< of the busiest resource's peak

Message occupancy_advice(Limiter limiter, const Resources& resources) {
    if (limiter == Limiter::barriers)
        return say("advice.fewer-barriers", "Use fewer named barriers, numbered from 0, or larger blocks.");
    if (limiter == Limiter::shared_memory && resources.carveout < 100)
        return say("advice.larger-carveout",
                   "Raise the kernel's shared-memory carveout, or use less shared memory.");
    if (limiter == Limiter::registers)
        return say("advice.fewer-registers", "Use fewer registers, with __launch_bounds__ or simpler code.");
    if (limiter == Limiter::shared_memory)
        return say("advice.less-shared", "Use less shared memory for each thread.");
    return say("advice.larger-blocks", "Use larger blocks.");
}

}  // namespace

Findings find_partial_warp(const Analysis& analysis) {
    const LaunchShape& shape = analysis.launch.shape;
    if (shape.idle_lanes_per_block() == 0) return {};
    const uint32_t above = shape.warps_per_block() * kWarpSize;
    List sizes{List::Style::any, {above}};
    if (above > kWarpSize) sizes.items.emplace(sizes.items.begin(), above - kWarpSize);
    constexpr uint64_t kMostThreads = 1024;
    const bool may_be_swapped =
        shape.threads_per_block() < kWarpSize && shape.blocks() % kWarpSize == 0 && shape.blocks() <= kMostThreads;
    const Message advice = sentences(
        {say("advice.whole-warps", "Make the block a multiple of 32 threads, such as {sizes}.", sizes),
         may_be_swapped && analysis.capture.is_program
             ? say("advice.maybe-swapped", "Or are the two swapped? The grid comes first, and then the block.")
             : Message()});
    const double cost = 1 - analysis.lanes_filled();
    Relief empty_lanes = Relief::of_instructions(cost);
    empty_lanes[Resource::l1] = empty_lanes.of_waiting = cost;
    const bool needs_as_many_warps = ceil_div<uint64_t>(shape.threads(), kWarpSize) == shape.warps();
    return {{.cost = cost,
             .message = warp_filling(shape),
             .advice = needs_as_many_warps
                           ? say("advice.no-fewer-warps", "No other block size would need fewer warps.")
                           : advice,
             .view = view_id::kGrid,
             .is_harmless = needs_as_many_warps || cost < kLeastEmptyLaneShare,
             .relief = empty_lanes}};
}

Findings find_idle_sms(const Analysis& analysis) {
    const uint64_t blocks = analysis.launch.shape.blocks();
    const uint32_t sms = analysis.capture.device.sm_count;
    if (blocks >= sms) return {};
    return {{.cost = kIdleSmWeight * (1 - share(blocks, sms)),
             .message = say_n(
                 "finding.idle-sms", "{count} block cannot occupy {sms} SMs: at least {idle} stay idle",
                 "{count} blocks cannot occupy {sms} SMs: at least {idle} stay idle", blocks, sms, sms - blocks),
             .advice = say(
                 "advice.more-blocks",
                 "That is normal for a small problem. A large one needs more blocks, since each runs on one SM."),
             .view = view_id::kTimeline}};
}

Findings find_tail_wave(const Analysis& analysis) {
    const Schedule& schedule = analysis.schedule;
    const double cost = schedule.tail_share() * (1 - share(schedule.tail_blocks, schedule.wave_size));
    if (cost < kLeastTailCost) return {};
    return {
        {.cost = cost,
         .message = say("finding.tail-wave",
                        "The last wave has only {tail} of {wave} blocks, and runs alone for {share} of the time",
                        Count{schedule.tail_blocks}, Count{schedule.wave_size}, Share{schedule.tail_share()}),
         .advice =
             say("advice.whole-waves",
                 "Size the grid to a multiple of {wave} blocks, with a grid-stride loop, or use smaller blocks.",
                 Count{schedule.wave_size}),
         .view = view_id::kTimeline,
         .saving = cost}};
}

Findings find_low_occupancy(const Analysis& analysis) {
    const Launch& launch = analysis.launch;
    const Device& device = analysis.capture.device;
    // The limit costs nothing unless blocks are kept waiting by it.
    const bool binds = launch.shape.blocks() > uint64_t{device.sm_count} * launch.plain.blocks_per_sm;
    if (analysis.theoretical_occupancy() > kEnoughOccupancy || !binds) return {};
    // Its warps already keep the GPU busy, and may well need their registers for that.
    const std::optional<Limits>& limits = analysis.limits;
    if (limits && limits->busiest != Resource::block_starts && limits->share_of(limits->busiest) > kBusyEnough)
        return {};
    const Limiter limiter = occupancy(device, launch.shape, launch.plain).limiter();
    Relief relief{.of_waiting = 1 - analysis.theoretical_occupancy()};
    // Larger blocks are also fewer.
    if (launch.plain.blocks_per_sm == device.max_blocks_per_sm) relief[Resource::block_starts] = relief.of_waiting;
    return {{.cost = kOccupancyWeight * (1 - analysis.theoretical_occupancy()),
             .message = say(
                 "finding.low-occupancy", "An SM holds {warps} of its {slots} warps, limited by {limiter}",
                 launch.plain.blocks_per_sm * launch.shape.warps_per_block(), device.max_warps_per_sm(), limiter),
             .advice = sentences({occupancy_advice(limiter, launch.plain),
                                  say("advice.occupancy-matters", "It matters most when warps wait for memory.")}),
             .view = view_id::kOccupancy,
             .relief = relief}};
}

}  // namespace ww
