// How stale values move between registers. taint_memory.cpp has loads and stores.
#include "check/taint.hpp"

#include "kernel/sites.hpp"

namespace ww::check {

using sim::Opcode;

Taint::Taint(const Stage& stage, uint64_t block, uint32_t shared_bytes, uint32_t stack_bytes)
    : stage_(stage),
      block_(block),
      stack_bytes_(stack_bytes),
      warps_(stage.shape.warps_per_block()),
      shared_(shared_bytes) {
    for (size_t i = 0; i < stage.shared.size(); ++i) {
        const uint64_t offset = std::min(stage.script.shared[i].offset, shared_bytes);
        put(std::span(shared_).subspan(offset, std::min(stage.shared[i].bytes, shared_bytes - offset)), kUnwritten,
            true);
    }
}

void Taint::enter(Frame& frame, uint32_t first_run) const {
    frame.clear();
    const auto unset = stage_.script.unset.find(first_run);
    if (unset == stage_.script.unset.end()) return;
    for (const sim::Slot slot : unset->second) {
        frame[slot.offset].lanes = kAllLanes;
        frame[slot.offset].of_lane.fill(kUnset);
    }
}

void Taint::reached(const sim::Group& group, const sim::Run& run) {
    Warp& warp = warps_[group.warp];
    if (warp.kernel_registers == nullptr) {
        warp.kernel_registers = group.frame;
        enter(warp.kernel_frame, run.number);
        if (stack_bytes_ > 0) warp.stacks.assign(kWarpSize, std::vector(stack_bytes_, kUnwritten));
    }
    run_ = &run;
    next_op_ = 0;
    run_lanes_ = group.lanes;
    frame_ = group.frame == warp.kernel_registers ? &warp.kernel_frame : &warp.frames[group.frame];
}

void Taint::called(const sim::Group& group, const sim::Routine& callee, uint32_t base) {
    enter(warps_[group.warp].frames[group.frame], callee.runs.front().number);
    warps_[group.warp].stacks.resize(kWarpSize);
    for_each_lane(group.lanes, [&](uint32_t lane) {
        // Its parameters lie there too, and the caller has set those.
        std::vector<Mark>& stack = warps_[group.warp].stacks[lane];
        stack.resize(base);
        stack.resize(base + callee.local_bytes, kClean);
    });
}

void Taint::pass_barrier() {
    ++phase_;
    if (!early_exit_.known()) early_exit_ = exit_in_phase_;
}

const Taint::Marks* Taint::marks_of(sim::Slot slot) const {
    const auto found = frame_->find(slot.offset);
    return found == frame_->end() ? nullptr : &found->second;
}

void Taint::assign(sim::Slot slot, LaneMask lanes, const Marks& marks) {
    const LaneMask marked = marks.lanes & lanes;
    const auto known = marked != 0 ? frame_->try_emplace(slot.offset).first : frame_->find(slot.offset);
    if (known == frame_->end()) return;
    Marks& own = known->second;
    for_each_lane(marked, [&](uint32_t lane) { own.of_lane[lane] = marks.of_lane[lane]; });
    own.lanes = (own.lanes & ~lanes) | marked;
    if (own.lanes == 0) frame_->erase(known);
}

Taint::Mark Taint::origin_for(uint32_t op, StaleRead::Place place, const checks::Witness& witness) {
    const auto [entry, is_new] = origin_numbers_.try_emplace(uint64_t{op} << 32 | witness.thread, kClean);
    if (is_new && origins_.size() + 1 < kUnset) {
        origins_.push_back({op, place, witness});
        origins_.back().witness.phase = phase_;
        entry->second = static_cast<Mark>(origins_.size());
    }
    return entry->second;
}

void Taint::count(Mark mark) {
    if (mark == kClean || mark >= kUnset || std::exchange(origins_[mark - 1].has_counted, true)) return;
    const Origin& origin = origins_[mark - 1];
    StaleRead& read = found_.try_emplace(origin.op, firsts_[origin.op]).first->second;
    if (read.threads++ > 0) return;
    read.place = origin.place;
    read.witness = origin.witness;
}

void Taint::count(sim::Slot slot, LaneMask lanes) {
    if (const Marks* marks = marks_of(slot))
        for_each_lane(marks->lanes & lanes, [&](uint32_t lane) { count(marks->of_lane[lane]); });
}

/// A select reads only what it chooses, and a condition that is settled by one side does not need the other.
LaneMask Taint::lanes_that_read(const sim::Group& group, const sim::Op& op, size_t input) const {
    const auto clean_in = [&](sim::Slot slot) {
        return marks_of(slot) != nullptr ? ~marks_of(slot)->lanes : kAllLanes;
    };
    if (op.opcode == Opcode::selp && input < 2) {
        const LaneMask first = sim::read_mask(group.frame, op.inputs[2]);
        return input == 0 ? first : ~first;
    }
    if ((op.opcode != Opcode::and_ && op.opcode != Opcode::or_) || !op.type.is_predicate()) return kAllLanes;
    const sim::Slot other = op.inputs[1 - input];
    const LaneMask holds = sim::read_mask(group.frame, other);
    return ~(clean_in(other) & (op.opcode == Opcode::or_ ? holds : ~holds));
}

void Taint::mix(const sim::Op& op, LaneMask lanes) {
    std::vector<const Marks*> inputs(op.inputs.size());
    std::ranges::transform(op.inputs, inputs.begin(), [&](sim::Slot slot) { return marks_of(slot); });
    std::vector<Marks> results(op.outputs.size());
    if (std::ranges::count(inputs, nullptr) < std::ssize(inputs)) {
        op.mixer->for_each_source([&](size_t output, uint32_t lane, size_t input, LaneMask from) {
            if (inputs[input] == nullptr || (inputs[input]->lanes & from) == 0) return;
            results[output].lanes |= 1U << lane;
            results[output].of_lane[lane] = inputs[input]->of_lane[first_lane(inputs[input]->lanes & from)];
        });
    }
    for (size_t i = 0; i < results.size(); ++i) assign(op.outputs[i], lanes, results[i]);
}

void Taint::propagate(const sim::Group& group, const sim::Op& op) {
    const LaneMask lanes = op.guarded ? group.lanes & sim::read_mask(group.frame, op.guard) : group.lanes;
    if (op.guarded) count(op.guard, group.lanes);
    if (op.mixer) return mix(op, lanes);
    if (op.memory != ptx::Memory::none) {
        // What is stored for a callee is not followed into it.
        for (size_t i = 1; stage_.script.instruction_of[op.number] == Script::kNone && i < op.inputs.size(); ++i)
            count(op.inputs[i], lanes);
        for (size_t i = 0; i < op.outputs.size(); ++i) {
            const auto loaded = loaded_.extract({op.number, i});
            assign(op.outputs[i], lanes, loaded ? loaded.mapped() : Marks{});
        }
        return;
    }
    Marks result;
    const bool computes = op.opcode != Opcode::mov && op.opcode != Opcode::selp;
    for (size_t i = 0; i < op.inputs.size(); ++i) {
        const Marks* marks = marks_of(op.inputs[i]);
        if (marks == nullptr) continue;
        for_each_lane(marks->lanes & lanes & ~result.lanes & lanes_that_read(group, op, i), [&](uint32_t lane) {
            Mark mark = marks->of_lane[lane];
            if (const Site& site = stage_.script.places[op.number]; mark == kUnset && computes) {
                mark = origin_for(op.number, StaleRead::Place::variable,
                                  {block_, group.warp * kWarpSize + lane, site.where, site.called_from});
            }
            result.of_lane[lane] = mark;
            result.lanes |= 1U << lane;
        });
    }
    for (const sim::Slot output : op.outputs) assign(output, lanes, result);
}

/// Ops are looked at after they have run, and only while something is marked. A register that a later op of the
/// same run has overwritten can then mislead a select, which compilers' code hardly ever does.
void Taint::catch_up(const sim::Group& group, uint32_t end) {
    for (; next_op_ < end && !(frame_->empty() && loaded_.empty()); ++next_op_)
        propagate(group, run_->ops[next_op_]);
    next_op_ = end;
}

void Taint::exchange(const sim::Group& group, const sim::Op& op, LaneMask lanes) {
    Marks result;
    const Marks* given = op.opcode == Opcode::shfl ? marks_of(op.inputs[0]) : nullptr;
    if (op.opcode != Opcode::shfl && !op.outputs.empty()) count(op.inputs[0], lanes);
    for_each_lane(given != nullptr ? lanes : 0, [&](uint32_t lane) {
        const ShuffleOperands operands{
            ShuffleOperands::pack(group.read(op.inputs[1], lane), group.read(op.inputs[2], lane), 0)};
        const uint32_t source = operands.source(shuffle_mode(op.modifiers), lane).value_or(lane);
        result.of_lane[lane] = given->of_lane[source];
        result.lanes |= has_lane(given->lanes & lanes, source) ? 1U << lane : 0;
    });
    for (size_t i = 0; i < op.outputs.size(); ++i) assign(op.outputs[i], lanes, i == 0 ? result : Marks{});
}

void Taint::ran(const sim::Group& group, const sim::Run& run, LaneMask chosen) {
    using End = sim::Run::End;
    catch_up(group, static_cast<uint32_t>(run.ops.size()));
    if (run.end == End::exit && run.last.guarded && (chosen & ~warps_[group.warp].has_stored) != 0)
        exit_in_phase_ = stage_.script.places[run.last.number].where;
    if (frame_->empty() || run.end == End::next) return;
    if (run.last.guarded) count(run.last.guard, group.lanes);
    if (run.end == End::rendezvous) return exchange(group, run.last, chosen);
    for (const sim::Slot input : run.last.inputs) count(input, chosen);
    for (const sim::Slot output : run.last.outputs) assign(output, chosen, {});
    for (const sim::Area& area : run.arguments) {
        if (area.slot) count(*area.slot, chosen);
    }
    for (const sim::Area& area : run.results) {
        if (area.slot) assign(*area.slot, chosen, {});
    }
}

}  // namespace ww::check
