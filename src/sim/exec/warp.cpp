// A warp's set-up and its main loop. warp_paths.cpp has how lanes part and meet.
#include "sim/exec/warp.hpp"

#include <algorithm>
#include <utility>

#include "capture/note.hpp"
#include "sim/exec/fixed_registers.hpp"

namespace ww::sim {

void WarpRunner::start(const LaunchState& launch, uint64_t block, uint32_t number, const Observers& observers) {
    launch_ = &launch;
    observers_ = observers;
    block_ = block;
    state_.number = number;
    state_.local.clear();
    state_.carry = state_.exchange.present = state_.at_cluster_barrier = 0;
    state_.copies.clear();
    state_.bulk_copies.clear();
    alive_ = launch.shape.lanes_of(number);
    spins_ = busy_rounds_ = 0;
    instructions_ = 0;
    is_released_ = has_marched_ = false;
    onward_ = nullptr;
    if (kernel_frame_ && launch.native != nullptr && observers.empty()) {
        prepare_again(*kernel_frame_);
    } else {
        if (!kernel_frame_) kernel_frame_ = std::make_unique<Frame>();
        prepare(*kernel_frame_, launch.program.routines.front(), 0);
    }
    kernel_frame_->stack = kernel_frame_->routine->stack_bytes;
    paths_.clear();
    paths_.push_back({.lanes = alive_, .frame = kernel_frame_.get()});
}

void WarpRunner::prepare(Frame& frame, const Routine& routine, uint32_t base) {
    frame.routine = &routine;
    frame.storage.resize(routine.initial_frame.size() / sizeof(Frame::Vector));
    frame.registers = reinterpret_cast<std::byte*>(frame.storage.data());
    std::copy_n(routine.initial_frame.data(), routine.initial_frame.size(), frame.registers);
    frame.base = base;
    for (const FixedRegister& fixed : routine.fixed)
        fill_fixed_register(*launch_, block_, state_.number, fixed, frame.registers);
    for (const auto& [slot, offset] : routine.local_addresses)
        std::fill_n(lanes_of<uint64_t>(frame.registers, slot), kWarpSize, base + offset);
    const size_t stack = state_.local.size() / kWarpSize;
    if (base + routine.local_bytes <= stack) return;
    const size_t larger = std::max<size_t>(base + routine.local_bytes, 2 * stack);
    std::vector<std::byte> grown(larger * kWarpSize);
    for (size_t lane = 0; lane < kWarpSize; ++lane)
        std::copy_n(state_.local.data() + lane * stack, stack, grown.data() + lane * larger);
    state_.local = std::move(grown);
}

/// For the same warp of another block. Most of the frame is still right, or will be written before it is read.
void WarpRunner::prepare_again(Frame& frame) {
    const Routine& routine = *frame.routine;
    for (const Slot slot : launch_->native->inherited_by_kernel())
        std::copy_n(&routine.initial_frame[slot.offset], std::max<size_t>(slot.bytes, 1) * kWarpSize,
                    frame.registers + slot.offset);
    for (const FixedRegister& fixed : routine.fixed) {
        if (differs_by_block(fixed.special))
            fill_fixed_register(*launch_, block_, state_.number, fixed, frame.registers);
    }
    state_.local.resize(size_t{routine.local_bytes} * kWarpSize);
}

void WarpRunner::point_at(Context& context, const Path& path) {
    context.frame = path.frame->registers;
    context.active = path.lanes;
    context.dead = ~alive_;
}

void WarpRunner::execute_watched(Context& context, const Op& op, Watch watch) {
    const Group group = context.group();
    if (watch.accessing && op.memory != ptx::Memory::none) {
        Addresses addresses = context.addresses_of(op);
        for_each_lane(launch_->program.maps_ranks ? group.lanes : 0, [&](uint32_t lane) {
            const auto offset = static_cast<uint32_t>(addresses[lane]);
            if (space_at(op.space, addresses[lane]) == ptx::Space::shared &&
                context.rank_at(offset) == context.rank)
                addresses[lane] -= offset & ~kSharedMask;
        });
        for (const auto& observer : observers_) observer->accessing(group, op, addresses);
    }
    op.run(op, context);
    if (!watch.executed) return;
    for (const auto& observer : observers_) observer->executed(group, op);
}

/// Kept apart from follow(), whose variables would crowd those of this loop out of the registers.
template <bool IsObserved>
[[gnu::noinline]] void WarpRunner::execute(Context& context, const Run& run, LaneMask lanes) {
    const Watch* const watchlist = launch_->watchlist.data();
    for (const Op& op : run.ops) {
        context.executing = &op;
        context.active = lanes;
        if (op.guarded) [[unlikely]] {
            context.active &= read_mask(context.frame, op.guard);
            if (context.active == 0) continue;
        }
        if (IsObserved && watchlist[op.number].any()) [[unlikely]] {
            execute_watched(context, op, watchlist[op.number]);
        } else {
            op.run(op, context);
        }
    }
    context.executing = &run.last;
    instructions_ += run.instructions;
}

/// May go through many runs. False if it has stopped before the one at which it leaves the path.
[[gnu::always_inline]] inline bool WarpRunner::execute_natively(Context& context, Path& path, uint64_t limit) {
    const bool may_meet = path.join && path.frame == path.join->resumed.frame;
    const auto budget = static_cast<int64_t>(limit - instructions_);
    Stint stint(context);
    stint.frame = context.frame;
    stint.budget = budget;
    stint.lanes = path.lanes;
    stint.meeting = may_meet ? path.join->resumed.run : kNowhere;
    const bool has_run = launch_->native->follow(launch_->native->entry_of(path.current(), path.lanes), stint);
    instructions_ += static_cast<uint64_t>(budget - stint.budget);
    path.run = stint.run;
    context.changed_memory |= stint.has_stored;
    context.executing = &path.current().last;
    return has_run;
}

/// Runs the last path until it leaves the list, has to wait, or should let others run.
template <bool IsObserved>
[[gnu::always_inline]] inline std::optional<WarpRunner::Pause> WarpRunner::follow(Context& context,
                                                                                  uint64_t limit) {
    const auto observers = IsObserved ? observers_ : decltype(observers_)();
    for (const auto& observer : observers) observer->scheduled(state_.number);
    bool polled = false;
    for (const size_t count = paths_.size(); paths_.size() == count && paths_.back().state == Path::State::ready;) {
        Path& path = paths_.back();
        if (path.join && path.run == path.join->resumed.run && path.frame == path.join->resumed.frame) {
            const Path arrived = std::move(path);
            paths_.pop_back();
            arrive(*arrived.join, arrived.lanes);
            break;
        }
        const Run& first = path.current();
        if (first.is_ordered && !is_released_) [[unlikely]]
            return Pause::held;
        if (first.gathers && path.lanes != alive_) [[unlikely]] {
            path.state = Path::State::gathering;
            break;
        }
        point_at(context, path);
        const Group group = context.group();
        for (const auto& observer : observers) observer->reached(group, first);
        if (!IsObserved && std::exchange(has_marched_, false)) {
            context.executing = &first.last;
        } else if (instructions_ >= limit) {
            return Pause::out_of_turn;
        } else if (IsObserved || launch_->native == nullptr || polled || first.polls) {
            execute<IsObserved>(context, first, group.lanes);
        } else if (!execute_natively(context, path, limit)) {
            continue;
        }
        const Run& run = path.current();
        const uint32_t before = path.run;
        const LaneMask chosen =
            run.last.guarded ? group.lanes & read_mask(group.frame, run.last.guard) : group.lanes;
        for (const auto& observer : observers) observer->ran(group, run, chosen);
        if (run.ends_in_syncthreads && path.lanes == alive_ && !path.join && !run.polls) {
            // What end_run() and unblock() would come to.
            path.state = Path::State::at_barrier;
            arrival_ = {.lanes = lanes_left()};
            context.changed_memory |= run.stores;
            return Pause::at_barrier;
        }
        end_run(context, path, run, chosen);
        if (std::exchange(signalled_, false)) return Pause::at_barrier;
        if (run.polls && std::exchange(context.has_failed_poll, false)) return give_way_to_signaller(context, run);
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

/// After a wait for an mbarrier has failed. Lanes that wait for these at a meeting point stay there for as long as
/// anyone else could give the signal, so that the warp goes on whole.
WarpRunner::Pause WarpRunner::give_way_to_signaller(Context& context, const Run& run) {
    constexpr uint32_t kPatience = 1024;
    if (!paths_.empty()) std::rotate(paths_.begin(), paths_.end() - 1, paths_.end());
    const bool has_released = (context.cluster->is_starved || ++spins_ % kPatience == 0) && release_a_join();
    // Outside a WaitLoop, it may have other things to do.
    context.cluster->has_progressed |= has_released || !run.only_waits;
    return Pause::awaiting;
}

void WarpRunner::finish() {
    state_.copies.land_first(UINT64_MAX, kAllLanes);
    state_.bulk_copies.land_first(UINT64_MAX, kAllLanes);
}

WarpRunner::Pause WarpRunner::run(Context& context, uint64_t budget) {
    const uint64_t limit = instructions_ + budget;
    context.warp = &state_;
    while (true) {
        const auto ready = std::find_if(paths_.rbegin(), paths_.rend(),
                                        [](const Path& path) { return path.state == Path::State::ready; });
        if (ready == paths_.rend()) {
            if (const auto pause = unblock(context)) return *pause;
            continue;
        }
        if (ready != paths_.rbegin()) std::rotate(ready.base() - 1, ready.base(), paths_.end());
        const auto pause = observers_.empty() ? follow<false>(context, limit) : follow<true>(context, limit);
        if (pause) return *pause;
        if (alive_ == 0) return Pause::finished;
    }
}

std::vector<Message> WarpRunner::whereabouts() const {
    std::vector<Message> groups;
    for (const Path& path : paths_) {
        const Message place = launch_->locator.place_of(*path.current().last.statement);
        groups.push_back(path.lanes == launch_->shape.lanes_of(state_.number)
                             ? note("hang.warp", state_.number, place)
                             : note("hang.lanes", state_.number, lanes_in(path.lanes), place));
    }
    return groups;
}

}  // namespace ww::sim
