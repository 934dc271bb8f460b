// A warp's set-up and its main loop. warp_paths.cpp has how lanes part and meet, and warp_events.cpp what is
// recorded.
#include "sim/warp.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace ww::sim {

void WarpRunner::start(const LaunchState& launch, BlockTrace& block, uint32_t number) {
    launch_ = &launch;
    block_trace_ = &block;
    trace_ = &block.warps[number];
    block_ = block.index;
    number_ = number;
    has_events_ = launch.event_sample.contains(block_, launch.shape.blocks());
    has_addresses_ = has_events_ && launch.level >= ProbeLevel::memory;
    alive_ = launch.shape.lanes_of(number);
    carry_ = spins_ = busy_rounds_ = 0;
    exchange_.present = 0;
    last_group_.fill(latest_group_ = alive_);
    demand_ = {};
    clock_ = 1;
    instructions_ = 0;
    local_.clear();
    if (!kernel_frame_) kernel_frame_ = std::make_shared<Frame>();
    prepare(*kernel_frame_, launch.program.routines.front(), 0);
    paths_.assign(1, {.lanes = alive_, .frame = kernel_frame_});
}

uint32_t WarpRunner::fixed_value(const FixedRegister& fixed, uint32_t lane) const {
    const LaunchShape& shape = launch_->shape;
    const Device& device = launch_->profile.device;
    using enum FixedRegister::Name;
    switch (fixed.name) {
        case ntid: return shape.block[fixed.axis];
        case ctaid: return shape.grid.index_of(block_)[fixed.axis];
        case nctaid: return shape.grid[fixed.axis];
        case laneid: return lane;
        case warpid:
            return static_cast<uint32_t>(block_ / device.sm_count % launch_->blocks_per_sm) *
                       shape.warps_per_block() +
                   number_;
        case nwarpid: return device.max_warps_per_sm();
        case smid: return static_cast<uint32_t>(block_ % device.sm_count);
        case nsmid: return device.sm_count;
        case lanemask_eq: return 1U << lane;
        case lanemask_lt: return lowest_lanes(lane);
        case lanemask_le: return lowest_lanes(lane + 1);
        case lanemask_gt: return ~lowest_lanes(lane + 1);
        case lanemask_ge: return ~lowest_lanes(lane);
        case dynamic_smem_size: return shape.dynamic_shared;
        case total_smem_size:
        case aggr_smem_size:
            return round_up(launch_->program.dynamic_shared_offset + shape.dynamic_shared, device.shared_unit()) +
                   (fixed.name == aggr_smem_size ? device.shared_reserved_per_block : 0);
        case grid_workspace: return static_cast<uint32_t>(launch_->grid_workspace >> (fixed.axis == 0 ? 32 : 0));
        default: return 0;
    }
}

void WarpRunner::prepare(Frame& frame, const Routine& routine, uint32_t base) {
    frame.routine = &routine;
    frame.registers = routine.initial_frame;
    frame.base = base;
    const Dim3 block = launch_->shape.block;
    for (const FixedRegister& fixed : routine.fixed) {
        auto* values = lanes_of<uint32_t>(frame.registers.data(), fixed.slot);
        const bool per_lane =
            fixed.name == FixedRegister::Name::laneid ||
            (fixed.name >= FixedRegister::Name::lanemask_eq && fixed.name <= FixedRegister::Name::lanemask_ge);
        std::fill_n(values, kWarpSize, fixed_value(fixed, 0));
        for (uint32_t lane = 0; per_lane && lane < kWarpSize; ++lane) values[lane] = fixed_value(fixed, lane);
        if (fixed.name != FixedRegister::Name::tid) continue;
        Dim3 index = block.index_of(uint64_t{number_} * kWarpSize);
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
            values[lane] = index[fixed.axis];
            for (int axis = 0; ++index[axis] == block[axis] && axis < 2; ++axis) index[axis] = 0;
        }
    }
    for (const auto& [slot, offset] : routine.local_addresses)
        std::fill_n(lanes_of<uint64_t>(frame.registers.data(), slot), kWarpSize, base + offset);
    const size_t stack = local_.size() / kWarpSize;
    if (base + routine.local_bytes <= stack) return;
    const size_t larger = std::max<size_t>(base + routine.local_bytes, 2 * stack);
    std::vector<std::byte> grown(larger * kWarpSize);
    for (size_t lane = 0; lane < kWarpSize; ++lane)
        std::copy_n(local_.data() + lane * stack, stack, grown.data() + lane * larger);
    local_ = std::move(grown);
}

void WarpRunner::point_at(Context& context, const Path& path) {
    context.frame = path.frame->registers.data();
    context.active = path.lanes;
    context.dead = ~alive_;
    context.local = &local_;
    context.carry = &carry_;
    context.demand = &demand_;
}

void WarpRunner::execute(Context& context, const Run& run, LaneMask lanes) {
    context.clock = clock();
    const Op* op = run.ops.data();
    try {
        for (const Op* end = op + run.ops.size(); op != end; ++op) {
            context.active = op->guarded ? lanes & read_mask(context.frame, op->guard) : lanes;
            if (context.active == 0) continue;
            if (has_addresses_ && op->site != kNowhere) record_memory(context, *op);
            op->run(*op, context);
            if (context.stray) note_stray(context, *op);
        }
    } catch (const Fault&) {
        executing_ = op->statement;
        throw;
    }
    executing_ = run.last.statement;
    demand_.latency += run.demand.latency;
    demand_.issue += run.demand.issue;
    instructions_ += run.instructions;
}

/// Runs the last path until it leaves the list, has to wait, or should let others run.
std::optional<WarpRunner::Pause> WarpRunner::follow(Context& context, uint64_t limit) {
    // Short segments let the timing model interleave warps; longer ones keep a long-running warp's trace small.
    const float segment_issue = 128 + static_cast<float>(trace_->segments.size()) / 2;
    bool polled = false;
    for (const size_t count = paths_.size(); paths_.size() == count && paths_.back().state == Path::State::ready;) {
        Path& path = paths_.back();
        if (path.join && path.run == path.join->resumed.run && path.frame == path.join->resumed.frame) {
            const Path arrived = std::move(path);
            paths_.pop_back();
            arrive(*arrived.join, arrived.lanes);
            break;
        }
        if (demand_.issue >= segment_issue) close_segment();
        if (instructions_ >= limit) return Pause::out_of_turn;
        const Run& run = path.current();
        const uint32_t before = path.run;
        point_at(context, path);
        if (run.path_site != SiteTable::kNone && note_group(path.lanes)) record(run.path_site, path.lanes);
        execute(context, run, path.lanes);
        end_run(context, path, run);
        if (std::exchange(signalled_, false)) return Pause::at_barrier;
        polled |= run.polls;
        context.changed_memory |= run.stores;
        if (!polled || run.targets.empty() || run.targets[0] > before || paths_.empty()) continue;
        // A round of a loop that polled and changed nothing is a wait. One that did change something may be too,
        // but it usually is work, and giving way would part lanes that a GPU keeps together.
        constexpr uint32_t kBusyRounds = 256;
        polled = false;
        if (std::exchange(context.changed_memory, false) && ++busy_rounds_ % kBusyRounds != 0) continue;
        // It may be waiting for lanes of its own, which get their turn and, if it keeps on, their release.
        constexpr uint32_t kPatience = 16;
        std::rotate(paths_.begin(), paths_.end() - 1, paths_.end());
        if (++spins_ % kPatience == 0) release_a_join();
        return Pause::polled;
    }
    return std::nullopt;
}

WarpRunner::Pause WarpRunner::run(Context& context, uint64_t budget) {
    const uint64_t limit = instructions_ + budget;
    while (true) {
        const auto ready = std::find_if(paths_.rbegin(), paths_.rend(),
                                        [](const Path& path) { return path.state == Path::State::ready; });
        if (ready == paths_.rend()) {
            if (const auto pause = unblock(context)) return *pause;
            continue;
        }
        std::rotate(ready.base() - 1, ready.base(), paths_.end());
        try {
            if (const auto pause = follow(context, limit)) return *pause;
        } catch (const Fault& fault) {
            throw KernelFault(fault.kind, launch_->locator.line_of(*executing_),
                              describe(fault, *executing_) + ".");
        }
    }
}

void WarpRunner::close_segment() {
    trace_->segments.push_back({.demand = demand_, .events_end = static_cast<uint32_t>(trace_->events.size())});
    clock_ += demand_.latency;
    demand_ = {};
}

void WarpRunner::join_round(uint32_t round, bool waits) {
    close_segment();
    trace_->segments.back().round = round;
    trace_->segments.back().waits = waits;
}

std::string WarpRunner::whereabouts() const {
    std::vector<std::string> parts;
    for (const Path& path : paths_) {
        const bool whole = path.lanes == launch_->shape.lanes_of(number_);
        parts.push_back(fmt::format("warp {}{} at {}", number_,
                                    whole ? "" : " (" + describe_lanes(path.lanes) + ")",
                                    launch_->locator.name_of(*path.current().last.statement)));
    }
    return join(parts, ", ");
}

}  // namespace ww::sim
