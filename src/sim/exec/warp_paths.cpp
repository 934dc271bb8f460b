// How a warp's lanes part, call, wait, meet and exit.
#include <algorithm>

#include "capture/note.hpp"
#include "sim/exec/warp.hpp"
#include "sim/isa/instructions.hpp"

namespace ww::sim {

/// `path` is the last of paths_, and `chosen` are those of its lanes for which the last guard holds.
void WarpRunner::end_run(Context& context, Path& path, const Run& run, LaneMask chosen) {
    const LaneMask lanes = path.lanes;
    const auto take_path = [&] {
        Path taken = std::move(path);
        paths_.pop_back();
        return taken;
    };
    const uint32_t following = run.stay_at_target ? run.targets[0] : path.run + 1;
    if (run.end == Run::End::next || chosen == 0) {
        path.run = following;
        return;
    }
    switch (run.end) {
        case Run::End::branch:
            if (chosen == lanes) {
                path.run = run.targets[0];
            } else {
                split_last(run.meeting, {chosen, run.targets[0]}, {lanes & ~chosen, following});
            }
            break;
        case Run::End::indexed_branch: branch_by_index(context, take_path(), run, chosen); break;
        case Run::End::call: call(context, take_path(), run, chosen); break;
        case Run::End::ret:
        case Run::End::exit: {
            const Path leaving = take_path();
            run.end == Run::End::ret ? return_from(leaving, chosen) : exit_lanes(leaving, chosen);
            if (chosen != lanes) paths_.push_back({lanes & ~chosen, following, leaving.frame, leaving.join});
            break;
        }
        default:
            if (chosen != lanes) {  // the others go ahead, and wait just after it
                const uint32_t here = path.run;
                split_last(here + 1, {lanes & ~chosen, here + 1}, {chosen, here});
            }
            wait_with_others(context, paths_.back(), run);
    }
}

/// Its number and its count of threads.
BarrierArrival WarpRunner::barrier_at(const Path& path) const {
    const Op& op = path.current().last;
    if (op.opcode == Opcode::cluster_wait) return {kClusterBarrier};
    if (op.opcode == Opcode::wgmma_commit)
        return {kBarriers + state_.number / kWarpsInGroup, kWarpsInGroup * kWarpSize};
    const auto input = [&](size_t i) {
        return static_cast<uint32_t>(read_lane(path.frame->registers, op.inputs[i], first_lane(path.lanes)));
    };
    return {input(0), input(1)};
}

void WarpRunner::wait_with_others(Context& context, Path& path, const Run& run) {
    context.active = path.lanes;
    if (run.end == Run::End::rendezvous) {
        path.state = Path::State::at_rendezvous;
        path.awaited = arrive_at_rendezvous(run.last, context);
        finish_rendezvous_if_complete(context);
        return;
    }
    const uint32_t lane = first_lane(path.lanes);
    const BarrierArrival arrival = barrier_at(path);
    const uint32_t barrier = arrival.barrier;
    const uint32_t threads = arrival.threads;
    if (barrier >= kBarriers && !run.last.inputs.empty())
        context.stop(lane, note("fault.no-barrier", context.culprit(lane), barrier, kBarriers));
    const bool only_arrives = run.last.opcode == Opcode::barrier_arrive;
    if (threads % kWarpSize != 0 || (threads == 0 && only_arrives))
        context.stop(lane, note("fault.barrier-count", context.culprit(lane), threads));
    if (only_arrives) {
        arrival_ = {.barrier = barrier, .threads = threads, .waits = false};
        signalled_ = true;
        ++path.run;
        return;
    }
    path.state = Path::State::at_barrier;
}

/// Each way is some lanes and their next run. The last way runs first.
void WarpRunner::split(Path path, uint32_t meeting, std::span<const Way> ways) {
    const bool already_meeting =
        path.join && path.join->resumed.run == meeting && path.join->resumed.frame == path.frame;
    if (meeting != kNowhere && !already_meeting)
        path.join = std::make_shared<Join>(Join{{0, meeting, path.frame, path.join}, path.lanes});
    for (const auto& [lanes, run] : ways.first(ways.size() - 1))
        paths_.push_back({lanes, run, path.frame, path.join});
    paths_.push_back({ways.back().first, ways.back().second, path.frame, std::move(path.join)});
}

void WarpRunner::split_last(uint32_t meeting, Way later, Way first) {
    Path& path = paths_.back();
    // Lanes that leave a loop for its meeting point would arrive there at once.
    if (observers_.empty() && path.join && first.second == meeting && path.join->resumed.run == meeting &&
        path.join->resumed.frame == path.frame) {
        std::tie(path.lanes, path.run) = later;
        return arrive(*path.join, first.first);
    }
    Path taken = std::move(path);
    paths_.pop_back();
    split(std::move(taken), meeting, std::array{later, first});
}

void WarpRunner::branch_by_index(Context& context, Path path, const Run& run, LaneMask chosen) {
    std::vector<Way> ways;
    if (chosen != path.lanes) ways.emplace_back(path.lanes & ~chosen, path.run + 1);
    for_each_lane(chosen, [&](uint32_t lane) {
        const uint64_t index = context.read(run.last.inputs[0], lane);
        if (index >= run.targets.size())
            context.stop(lane, note("fault.jump-table", context.culprit(lane), index, run.targets.size()));
        const auto way = std::ranges::find(ways, run.targets[index], &Way::second);
        (way == ways.end() ? ways.emplace_back(0, run.targets[index]) : *way).first |= 1U << lane;
    });
    split(std::move(path), ways.size() > 1 ? run.meeting : kNowhere, ways);
}

std::span<std::byte> WarpRunner::bytes_of(Frame& frame, const Area& area, uint32_t lane) {
    if (area.slot) return {frame.registers + area.slot->offset + size_t{lane} * area.slot->bytes, area.slot->bytes};
    return {state_.local.data() + lane * (state_.local.size() / kWarpSize) + frame.base + area.offset, area.bytes};
}

void WarpRunner::copy_values(Frame& from, const std::vector<Area>& sources, Frame& to,
                             const std::vector<Area>& targets, LaneMask lanes) {
    for (size_t i = 0; i < std::min(sources.size(), targets.size()); ++i) {
        const std::span<std::byte> source = bytes_of(from, sources[i], 0);
        const std::span<std::byte> target = bytes_of(to, targets[i], 0);
        const ptrdiff_t source_stride = bytes_of(from, sources[i], 1).data() - source.data();
        const ptrdiff_t target_stride = bytes_of(to, targets[i], 1).data() - target.data();
        const auto copy = [&](auto size) {
            for_each_lane(lanes, [&](uint32_t lane) {
                std::memmove(target.data() + lane * target_stride, source.data() + lane * source_stride, size);
            });
        };
        // A size that the compiler knows is one move, and not a call.
        const size_t size = std::min(source.size(), target.size());
        if (size == sizeof(uint32_t)) {
            copy(std::integral_constant<size_t, sizeof(uint32_t)>());
        } else if (size > 0) {
            copy(size);
        }
    }
}

void WarpRunner::call_builtin(Context& context, Frame& frame, const Run& run, LaneMask callers) {
    for_each_lane(callers, [&](uint32_t lane) {
        std::array<uint64_t, 8> arguments{};
        for (size_t i = 0; i < std::min(run.arguments.size(), arguments.size()); ++i) {
            const std::span<std::byte> bytes = bytes_of(frame, run.arguments[i], lane);
            std::memcpy(&arguments[i], bytes.data(), std::min(bytes.size(), sizeof(uint64_t)));
        }
        const uint64_t result = run.builtin(context, lane, arguments);
        if (run.results.empty()) return;
        const std::span<std::byte> bytes = bytes_of(frame, run.results[0], lane);
        std::memcpy(bytes.data(), &result, std::min(bytes.size(), sizeof result));
    });
}

/// `frame` is about to be called, and will return to `join`.
void WarpRunner::check_stack(const Context& context, const Frame& frame, const Join& join, LaneMask callers) const {
    const uint64_t limit = std::min<uint64_t>(launch_->limits.stack, kMostLocalBytes);
    if (frame.stack <= limit) return;
    for (const Join* outer = &join; outer != nullptr; outer = outer->resumed.join.get()) {
        if (outer->resumed.frame->routine != frame.routine) continue;
        context.stop(first_lane(callers),
                     note("fault.stack-limit", context.culprit(first_lane(callers)), ByteSize{limit}, frame.depth),
                     KernelFault::Kind::bad_address);
    }
}

void WarpRunner::call(Context& context, Path path, const Run& run, LaneMask callers) {
    ++path.run;
    if (run.builtin != nullptr) {
        call_builtin(context, *path.frame, run, callers);
        paths_.push_back(std::move(path));
        return;
    }
    constexpr uint32_t kCallBytes = 16;  // of stack, for the address to return to and a register to restore
    Frame& caller = *path.frame;
    const auto join =
        std::make_shared<Join>(Join{{path.lanes & ~callers, path.run, path.frame, path.join}, callers, &run});
    const Program& program = launch_->program;
    while (callers != 0) {
        uint32_t routine = run.callee;
        LaneMask group = callers;
        if (routine == kNowhere) {
            const uint64_t address = context.read(run.last.inputs[0], first_lane(callers));
            const auto found = program.by_address.find(address);
            if (found == program.by_address.end() || found->second == 0)
                context.stop(first_lane(callers),
                             note("fault.function-pointer", context.culprit(first_lane(callers))));
            routine = found->second;
            for_each_lane(callers, [&](uint32_t lane) {
                group &= context.read(run.last.inputs[0], lane) == address ? kAllLanes : ~(1U << lane);
            });
        }
        Frame* const frame = join->callees.emplace_back(std::make_unique<Frame>()).get();
        prepare(*frame, program.routines[routine], caller.base + caller.routine->local_bytes);
        frame->depth = caller.depth + 1;
        frame->stack = caller.stack + kCallBytes + frame->routine->stack_bytes;
        check_stack(context, *frame, *join, group);
        copy_values(caller, run.arguments, *frame, frame->routine->parameters, group);
        paths_.push_back({group, 0, frame, join});
        for (const auto& observer : observers_)
            observer->called({state_.number, group, frame->registers, &context}, *frame->routine, frame->base);
        callers &= ~group;
    }
}

void WarpRunner::return_from(const Path& path, LaneMask lanes) {
    Join* join = path.join.get();
    for (; join->call == nullptr; join = join->resumed.join.get()) stop_expecting(*join, lanes);
    copy_values(*path.frame, path.frame->routine->results, *join->resumed.frame, join->call->results, lanes);
    arrive(*join, lanes);
}

void WarpRunner::exit_lanes(const Path& path, LaneMask lanes) {
    alive_ &= ~lanes;
    for (Join* join = path.join.get(); join != nullptr; join = join->resumed.join.get())
        stop_expecting(*join, lanes);
}

void WarpRunner::arrive(Join& join, LaneMask lanes) {
    join.resumed.lanes |= lanes;
    stop_expecting(join, lanes);
}

void WarpRunner::stop_expecting(Join& join, LaneMask lanes) {
    join.pending &= ~lanes;
    if (join.pending == 0) resume(join);
}

void WarpRunner::resume(Join& join) {
    if (join.resumed.lanes != 0) paths_.push_back(join.resumed);
    join.resumed.lanes = 0;
}

/// Lets the innermost lanes that are waiting for others go on alone.
bool WarpRunner::release_a_join() {
    for (const Path& path : paths_) {
        for (Join* join = path.join.get(); join != nullptr; join = join->resumed.join.get()) {
            if (join->resumed.lanes == 0) continue;
            resume(*join);
            return true;
        }
    }
    return false;
}

bool WarpRunner::finish_rendezvous_if_complete(Context& context) {
    LaneMask finished = 0;
    for (Path& path : paths_) {
        if (path.state != Path::State::at_rendezvous || (path.awaited & alive_ & ~state_.exchange.present) != 0)
            continue;
        point_at(context, path);
        const Op& op = path.current().last;
        op.run(op, context);
        for (const auto& observer : observers_) observer->exchanged(context.group(), op);
        finished |= path.lanes;
        path.state = Path::State::ready;
        ++path.run;
    }
    state_.exchange.present &= ~finished;
    return finished != 0;
}

/// Makes one path of them all, if they have all come to the same matrix instruction.
bool WarpRunner::gather_if_complete() {
    Path& first = paths_.front();
    LaneMask lanes = 0;
    for (const Path& path : paths_)
        lanes |= path.state == Path::State::gathering && path.run == first.run && path.frame == first.frame
                     ? path.lanes
                     : 0;
    if (lanes != alive_) return false;
    first.lanes = lanes;
    first.state = Path::State::ready;
    for (Join* join = first.join.get(); join != nullptr; join = join->resumed.join.get()) join->pending = lanes;
    paths_.resize(1);
    return true;
}

/// With no path ready: nothing if one could be made so, and otherwise why the warp has to pause.
std::optional<WarpRunner::Pause> WarpRunner::unblock(Context& context) {
    if (alive_ == 0) return Pause::finished;
    if (finish_rendezvous_if_complete(context) || gather_if_complete() || release_a_join()) return std::nullopt;
    if (const auto part = std::ranges::find(paths_, Path::State::gathering, &Path::state); part != paths_.end()) {
        point_at(context, *part);
        context.executing =
            &*std::ranges::find_if(part->current().ops, [](const Op& op) { return op.mixer != nullptr; });
        const uint32_t lane = first_lane(part->lanes);
        context.stop(lane, note("fault.part-of-warp", context.culprit(lane),
                                context.executing->statement->instruction.spelling, lanes_in(part->lanes)));
    }
    arrival_ = {};
    for (const Path& path : paths_) {
        const Op& op = path.current().last;
        std::byte* frame = path.frame->registers;
        if (path.state != Path::State::at_barrier) return Pause::stuck;
        const BarrierArrival own = barrier_at(path);
        if (arrival_.lanes > 0 && own.barrier != arrival_.barrier) return Pause::stuck;
        arrival_.barrier = own.barrier;
        arrival_.threads = own.threads;
        arrival_.lanes += lane_count(path.lanes);
        if (op.inputs.size() > 2) arrival_.votes += lane_count(read_mask(frame, op.inputs[2]) & path.lanes);
    }
    return Pause::at_barrier;
}

void WarpRunner::leave_barrier(uint32_t lanes, uint32_t votes) {
    for (Path& path : paths_) {
        if (const Op& op = path.current().last; !op.outputs.empty()) {
            const uint64_t result =
                op.mode == Modifier::popc
                    ? votes
                    : static_cast<uint64_t>(op.mode == Modifier::and_ ? votes == lanes : votes > 0);
            for_each_lane(path.lanes,
                          [&](uint32_t lane) { write_lane(path.frame->registers, op.outputs[0], lane, result); });
        }
        path.state = Path::State::ready;
        ++path.run;
    }
}

}  // namespace ww::sim
