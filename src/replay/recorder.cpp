// Steps, calls, and values in registers. recorder_memory.cpp has loads, stores and atomics.
#include "replay/recorder.hpp"

#include <cstring>
#include <utility>

namespace ww::replay {

using values::kNone;
using Kind = values::Record::Kind;

Lanes contents_of(const sim::Group& group, sim::Slot slot, uint32_t bytes) {
    Lanes bits;
    const uint64_t mask = bytes < sizeof mask ? (uint64_t{1} << 8 * bytes) - 1 : UINT64_MAX;
    if (slot.bytes == sizeof(uint32_t)) {
        std::copy_n(sim::lanes_of<uint32_t>(group.frame, slot), kWarpSize, bits.begin());
    } else {
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) bits[lane] = group.read(slot, lane);
    }
    for (uint64_t& one : bits) one &= mask;
    return bits;
}

Recorder::Recorder(const Stage& stage, uint32_t warps) : stage_(stage) {
    warps_.reserve(warps);
    while (warps_.size() < warps) warps_.emplace_back(stage.trace);
}

void Recorder::watch(const sim::Program& program, sim::Watchlist& watchlist) {
    watchlist.assign(program.op_count, {.accessing = true, .executed = true});
}

std::vector<values::Warp> Recorder::take() {
    std::vector<values::Warp> warps;
    warps.reserve(warps_.size());
    for (WarpState& warp : warps_) warps.push_back(warp.journal.finish(warp.has_ended));
    return warps;
}

double Recorder::cycles_at(uint32_t /*warp*/, const sim::Op& /*op*/) const {
    // Any clock that moves will do, and a quick one ends a kernel's own delays soon.
    constexpr double kCyclesAnInstruction = 16;
    return kCyclesAnInstruction * static_cast<double>(instructions_);
}

void Recorder::activate(Activation& activation, const sim::Routine& routine, uint32_t base) {
    activation.routine = &routine;
    activation.outline = &stage_.outline.functions[&routine - stage_.program.routines.data()];
    activation.base = base;
    for (Origins& origins : activation.registers) origins.clear();
    activation.registers.resize(routine.initial_frame.size() / kWarpSize);
}

void Recorder::enter(const sim::Group& group) {
    warp_ = &warps_[group.warp];
    activation_ = &warp_->activations[group.frame];
    if (activation_->routine == nullptr) start_kernel(group);
}

void Recorder::start_kernel(const sim::Group& group) {
    activate(*activation_, stage_.program.routines.front(), 0);
    activation_->place = stage_.outline.first_place;
    const Position position{activation_->place, 0, group.lanes, phase_};
    for (const Outline::Home& home : stage_.outline.parameters) {
        const size_t size = stage_.trace.parts[home.part].field.type.bytes;
        if (size_t{home.offset} + size > stage_.parameters.size()) continue;
        Lanes bits{};
        std::memcpy(bits.data(), &stage_.parameters[home.offset], size);
        bits.fill(bits[0]);
        warp_->parameters.resize(std::max<size_t>(warp_->parameters.size(), home.offset + 1));
        warp_->parameters[home.offset].set(assign(home.part, 0, position, bits, {}), group.lanes);
    }
}

Position Recorder::position_of(const sim::Op& op, LaneMask lanes) const {
    const uint32_t place = stage_.outline.instructions[op.number].place;
    return {place != kNone ? place : activation_->place, activation_->frame, lanes, phase_};
}

void Recorder::reached(const sim::Group& group, const sim::Run& run) {
    enter(group);
    if (std::exchange(warp_->begun, &run) == &run || activation_->outline->loops.empty()) return;
    const Outline::Stretch& stretch = stage_.outline.stretches[run.number];
    warp_->journal.leave_loops(activation_->frame, group.lanes, stretch.block);
    if (stretch.loop == kNone) return;
    const Outline::Loop& loop = activation_->outline->loops[stretch.loop];
    warp_->journal.begin_pass(loop.blocks, {loop.place, activation_->frame, group.lanes, phase_});
}

void Recorder::compute(const sim::Op& op, LaneMask lanes) {
    scratch_.clear();
    for (const sim::Slot input : op.mixer ? std::span<const sim::Slot>() : op.inputs)
        scratch_.add(activation_->of(input), lanes);
    for (const sim::Slot output : op.outputs) activation_->of(output).set(scratch_, lanes);
}

void Recorder::executed(const sim::Group& group, const sim::Op& op) {
    if (warp_->journal.is_full()) return;
    const Outline::Instruction& instruction = stage_.outline.instructions[op.number];
    if (instruction.is_work) warp_->journal.visit({instruction.place, activation_->frame, group.lanes, phase_});
    op.memory == ptx::Memory::none ? compute(op, group.lanes) : access(group, op);
    if (!instruction.triggers.empty()) fire_triggers(group, op);
}

void Recorder::ran(const sim::Group& group, const sim::Run& run, LaneMask chosen) {
    using End = sim::Run::End;
    instructions_ += run.instructions;
    warp_->begun = nullptr;
    ending_ = &run;
    Journal& journal = warp_->journal;
    const bool waits = run.end == End::barrier && waits_at_barrier(*run.last.statement) && chosen != 0;
    const bool syncs_warp =
        run.end == End::rendezvous && run.last.statement->is(ptx::Opcode::warp_sync) && chosen != 0;
    if (run.end != End::next && (stage_.outline.instructions[run.last.number].is_work || waits || syncs_warp))
        journal.visit(position_of(run.last, group.lanes));
    if (waits) journal.wait_at_barrier();
    if (syncs_warp) journal.sync_warp();
    if (chosen == 0) return;
    if (run.end == End::rendezvous) {
        const Lanes bits = contents_of(group, run.last.inputs[0], sizeof(uint32_t));
        for_each_lane(chosen, [&](uint32_t lane) { warp_->sent[lane] = bits[lane]; });
        warp_->sent_from.set(activation_->of(run.last.inputs[0]), chosen);
    }
    if (run.builtin != nullptr) pass(*activation_, {}, *activation_, run.results, chosen);
    if (run.end == End::ret && activation_->caller != nullptr)
        pass(*activation_, activation_->routine->results, *activation_->caller, activation_->call->results, chosen);
    if (run.end != End::ret && run.end != End::exit) return;
    if (const uint32_t place = stage_.outline.stretches[run.number].exit_place; place != kNone)
        journal.visit({place, activation_->frame, chosen, phase_});
    if (activation_->outline->is_users) journal.leave_loops(activation_->frame, chosen, std::nullopt);
}

void Recorder::called(const sim::Group& group, const sim::Routine& callee, uint32_t base) {
    Activation& activation = warp_->activations[group.frame];
    activate(activation, callee, base);
    activation.caller = activation_;
    activation.call = ending_;
    activation.place = position_of(ending_->last, 0).place;
    activation.frame = activation.outline->is_users
                           ? warp_->journal.add_frame({activation_->frame, activation.place})
                           : activation_->frame;
    for (size_t at = base; at < std::min<size_t>(base + callee.local_bytes, warp_->local.size()); ++at)
        warp_->local[at].forget(group.lanes);
    pass(*activation_, ending_->arguments, activation, callee.parameters, group.lanes);
}

/// A target with no source is given a value from nowhere.
void Recorder::pass(Activation& from, const std::vector<sim::Area>& sources, Activation& to,
                    const std::vector<sim::Area>& targets, LaneMask lanes) {
    const auto origins_at = [&](Activation& activation, const sim::Area& area, uint32_t byte) -> Origins& {
        return area.slot ? activation.of(*area.slot) : local_at(activation.base + area.offset + byte);
    };
    for (size_t i = 0; i < targets.size(); ++i) {
        for (uint32_t byte = 0; byte < std::max(targets[i].bytes, 1U); ++byte) {
            scratch_.clear();
            if (i < sources.size() && byte < std::max(sources[i].bytes, 1U))
                scratch_.add(origins_at(from, sources[i], byte), lanes);
            origins_at(to, targets[i], byte).set(scratch_, lanes);
        }
    }
}

void Recorder::exchanged(const sim::Group& group, const sim::Op& op) {
    // It may be another path's arrival that lets these lanes go on.
    Activation* const arriving = activation_;
    enter(group);
    op.opcode == ptx::Opcode::shfl ? shuffle(group, op) : compute(op, group.lanes);
    fire_triggers(group, op);
    activation_ = arriving;
}

void Recorder::shuffle(const sim::Group& group, const sim::Op& op) {
    Lanes senders{};
    LaneMask sending = 0;
    for_each_lane(group.lanes, [&](uint32_t lane) {
        const ShuffleOperands operands{
            ShuffleOperands::pack(group.read(op.inputs[1], lane), group.read(op.inputs[2], lane), 0)};
        senders[lane] = operands.source(shuffle_mode(op.modifiers), lane).value_or(lane);
        sending |= 1U << senders[lane];
    });
    // The instruction moves bits. What they are shows only in where they came from.
    values::Scalar type{values::Scalar::Kind::signed_integer};
    for (const values::Source& source : warp_->sent_from.sources()) {
        const std::optional<values::Scalar> known = warp_->journal.type_of(source.record);
        if (known && known->bytes == type.bytes && (source.lanes & sending) != 0 && !type.is_float()) type = *known;
    }
    Entry entry = entry_for(Kind::shuffle, type, position_of(op, group.lanes));
    entry.add_column(values::Column::value, contents_of(group, op.outputs[0], type.bytes));
    entry.add_column(values::Column::address, senders);
    entry.add_column(values::Column::operand, warp_->sent);
    entry.add_sources(warp_->sent_from, sending, false);
    activation_->of(op.outputs[0]).set(entry.record.order, group.lanes);
    warp_->journal.add(std::move(entry));
}

LaneMask Recorder::changes(uint32_t part, uint32_t frame, const Lanes& bits, LaneMask lanes, bool may_be_first) {
    Held& held = warp_->held[{part, frame}];
    LaneMask changed = may_be_first ? lanes & ~held.lanes : 0;
    for_each_lane(lanes & held.lanes,
                  [&](uint32_t lane) { changed |= bits[lane] != held.bits[lane] ? 1U << lane : 0; });
    for_each_lane(changed, [&](uint32_t lane) { held.bits[lane] = bits[lane]; });
    held.lanes |= changed;
    return changed;
}

void Recorder::fire_triggers(const sim::Group& group, const sim::Op& op) {
    for (const Outline::Trigger& trigger : stage_.outline.instructions[op.number].triggers) {
        const uint32_t frame = activation_->frame;
        Lanes bits;
        bits.fill(trigger.constant);
        if (!trigger.slot) {
            assign(trigger.part, frame, position_of(op, group.lanes), bits, {});
            continue;
        }
        bits = contents_of(group, *trigger.slot, stage_.trace.parts[trigger.part].field.type.bytes);
        const LaneMask changed = changes(trigger.part, frame, bits, group.lanes, trigger.may_be_first);
        const LaneMask lanes = trigger.may_be_copy ? changed : group.lanes;
        if (lanes == 0) continue;
        Origins& origins = activation_->of(*trigger.slot);
        origins.set(assign(trigger.part, frame, position_of(op, lanes), bits, origins), lanes);
    }
}

Entry Recorder::entry_for(Kind kind, values::Scalar type, const Position& position) {
    warp_->journal.visit(position);
    return {{.kind = kind,
             .type = type,
             .lanes = position.lanes,
             .place = position.place,
             .frame = position.frame,
             .order = order_++}};
}

uint32_t Recorder::assign(uint32_t part, uint32_t frame, const Position& position, Lanes bits, const Origins& from,
                          const Origins& where) {
    const values::Scalar type = stage_.trace.parts[part].field.type;
    if (type.is_address())
        for_each_lane(position.lanes, [&](uint32_t lane) {
            bits[lane] = pointer_from(bits[lane], stage_.outline.points_to_aggregate[part]);
        });
    Entry entry = entry_for(Kind::assign, type, position);
    entry.record.part = part;
    entry.record.frame = frame;
    entry.add_column(values::Column::value, bits);
    entry.add_sources(from, position.lanes, false);
    entry.add_sources(where, position.lanes, true);
    warp_->journal.add(std::move(entry));
    return order_ - 1;
}

}  // namespace ww::replay
