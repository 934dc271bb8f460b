// mov, selp, slct, clocks, and instructions that change nothing here.
#include "capture/note.hpp"
#include "sim/isa/instructions.hpp"

namespace ww::sim {
namespace {

using In = const Inputs&;

/// Cuts the bits of all the inputs, the first lowest, into the outputs.
void regroup(const Op& op, Context& context) {
    __extension__ using Whole = unsigned __int128;
    const auto part_of = [&](size_t count) {
        return Type{Type::Kind::bits, static_cast<uint8_t>(8 * op.bytes / count)};
    };
    const Type from = part_of(op.inputs.size());
    const Type to = part_of(op.outputs.size());
    for_each_lane(context.active, [&](uint32_t lane) {
        Whole whole = 0;
        for (size_t i = 0; i < op.inputs.size(); ++i)
            whole |= Whole{from.truncate(context.read(op.inputs[i], lane))} << (i * from.bits);
        for (size_t i = 0; i < op.outputs.size(); ++i)
            context.write(op.outputs[i], lane, to.truncate(static_cast<uint64_t>(whole >> (i * to.bits))));
    });
}

void broadcast(const Op& op, const Context& context, uint64_t value) {
    for_each_lane(context.active, [&](uint32_t lane) { context.write(op.outputs[0], lane, value); });
}

void read_clock(const Op& op, Context& context) {
    const double cycles = context.clock->cycles_at(context.warp->number, op) + context.cluster->skipped_cycles;
    const auto value =
        static_cast<uint64_t>(op.special.counts_nanoseconds() ? cycles / context.launch->device.clock_ghz : cycles);
    const bool is_upper_half =
        op.special.name == ptx::Special::clock_hi || op.special.name == ptx::Special::globaltimer_hi;
    broadcast(op, context, is_upper_half ? value >> 32 : value);
}

void decode_mov(Decoding& d) {
    Op& op = d.op;
    const ptx::Operand& source = d.operand(1);
    op.special = source.special;
    if (op.special.is_clock()) {
        d.add_output(d.operand(0));
        op.run = read_clock;
        return;
    }
    const uint32_t bytes = d.instruction.vector * d.instruction.type().bytes();
    if (!is_modelled(op.type) || bytes > 16) throw Unsupported{note("unsupported.type")};
    d.add_output(d.operand(0));
    const std::vector<ptx::Operand> parts = d.operands.parts_of(source);
    for (const ptx::Operand& part : parts) d.add_input(part, op.type);
    if (parts.size() == 1 && op.outputs.size() == 1) {
        op.scalar = first_input;
        d.use_scalar();
    } else {
        op.bytes = static_cast<uint8_t>(bytes);
        op.run = regroup;
    }
}

uint64_t select_by_sign(const Op& op, In in) {
    const bool first = op.source_type.is_float() ? to_double(in[2], op.source_type, op.flush_subnormals) >= 0
                                                 : static_cast<int32_t>(in[2]) >= 0;
    return first ? in[0] : in[1];
}

void decode_activemask(Decoding& d) {
    d.add_output(d.operand(0));
    d.op.run = [](const Op& op, Context& context) { broadcast(op, context, context.active); };
}

void decode_trap(Decoding& d) {
    d.op.run = [](const Op&, Context& context) {
        context.stop(first_lane(context.active), note("fault.trap", context.culprit(first_lane(context.active))));
    };
}

/// Only time passes, and that is for an observer to count.
void decode_sleep(Decoding& d) {
    d.add_input(d.operand(0), kU32);
    d.op.run = do_nothing;
}

}  // namespace

Family move_instructions() {
    static constexpr auto kRows = std::to_array<Definition>({
        {Opcode::mov, nullptr, decode_mov},
        {Opcode::selp, [](const Op&, In in) { return in[2] != 0 ? in[0] : in[1]; },
         [](Decoding& d) { d.bind_scalar({d.op.type, d.op.type, kPredicate}); }},
        {Opcode::slct, select_by_sign,
         [](Decoding& d) { d.bind_scalar({d.op.type, d.op.type, d.op.source_type}); }},
        {Opcode::activemask, nullptr, decode_activemask},
        {Opcode::trap, nullptr, decode_trap},
        {Opcode::brkpt, nullptr, decode_trap},
        {Opcode::nanosleep, nullptr, decode_sleep},
        {Opcode::pmevent, nullptr, decode_hint},
        {Opcode::setmaxnreg, nullptr, decode_hint},
        {Opcode::griddepcontrol, nullptr, decode_hint},
    });
    return kRows;
}

}  // namespace ww::sim
