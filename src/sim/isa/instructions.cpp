#include "sim/isa/instructions.hpp"

#include <algorithm>

#include "capture/note.hpp"
#include "kernel/synchronization.hpp"

namespace ww::sim {
namespace {

void run_scalar(const Op& op, Context& context) {
    const std::span sources(op.inputs);
    const std::span results(op.outputs);
    for_each_lane(context.active, [&](uint32_t lane) {
        Inputs inputs{};
        for (size_t i = 0; i < sources.size(); ++i) inputs[i] = context.read(sources[i], lane);
        const uint64_t result = op.scalar(op, inputs);
        context.write(results[0], lane, result);
        if (results.size() > 1) context.write(results[1], lane, result >> 1);  // setp's second predicate
    });
}

Rounding rounding_in(const ptx::Modifiers& modifiers) {
    using enum ptx::Modifier;
    if (modifiers.has_any({rz, rzi})) return Rounding::to_zero;
    if (modifiers.has_any({rm, rmi})) return Rounding::down;
    return modifiers.has_any({rp, rpi}) ? Rounding::up : Rounding::nearest;
}

}  // namespace

const ptx::Operand& Decoding::operand(size_t index) const {
    if (index >= instruction.operands.size()) throw Unsupported{note("unsupported.few-operands")};
    return instruction.operands[index];
}

void Decoding::require(bool is_modelled) {
    if (!is_modelled) throw Unsupported{note("unsupported.form")};
}

void Decoding::choose_mode(std::initializer_list<Modifier> choices) {
    op.mode = op.modifiers.first_of(choices).value_or(Modifier::unknown);
    require(op.mode != Modifier::unknown);
}

void Decoding::add_input(const ptx::Operand& source, Type type) {
    op.inputs.push_back(operands.input(source, type));
}

void Decoding::add_address(const ptx::Operand& address, Type type) {
    op.offset = address.value;
    add_input(address, type);
    if (op.inputs[0].bytes == 0) throw Unsupported{note("unsupported.address")};
}

void Decoding::add_output(const ptx::Operand& target) {
    for (const ptx::Operand& part : operands.parts_of(target)) op.outputs.push_back(operands.output(part));
}

void Decoding::bind(std::initializer_list<Type> types) {
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
        if (instruction.role_of(i) == ptx::Role::result) {
            add_output(operand(i));
        } else {
            add_input(operand(i), types.begin()[std::min(op.inputs.size(), types.size() - 1)]);
        }
    }
}

void Decoding::bind_scalar(std::initializer_list<Type> types) {
    if (!is_modelled(op.type)) throw Unsupported{note("unsupported.type")};
    bind(types);
    use_scalar();
}

void Decoding::use_scalar() {
    if (op.inputs.size() > Inputs().size() || op.outputs.empty())
        throw Unsupported{note("unsupported.operand-count")};
    op.run = run_scalar;
}

void Decoding::add_step(Op step, std::optional<Slot> within) {
    if (within && step.guarded) {
        const Slot both = operands.scratch(1, kPredicate);
        add_scalar_step(both, {*within, step.guard}, [](const Op&, const Inputs& in) { return in[0] & in[1]; });
        steps.back().guarded = false;
        within = both;
    }
    step.guarded |= within.has_value();
    step.guard = within.value_or(step.guard);
    step.is_step = true;
    steps.push_back(std::move(step));
}

void Decoding::add_scalar_step(Slot output, std::vector<Slot> inputs, Scalar scalar) {
    Op step = op;
    step.outputs = {output};
    step.inputs = std::move(inputs);
    step.scalar = scalar;
    step.run = run_scalar;
    add_step(std::move(step));
}

void decode_scalar(Decoding& d) { d.bind_scalar({d.op.type}); }

Op op_for(const ptx::Statement& statement, Operands& operands) {
    const ptx::Instruction& instruction = statement.instruction;
    Op op;
    op.statement = &statement;
    op.opcode = instruction.opcode;
    op.modifiers = instruction.modifiers;
    // A shared address tells whose memory it is in.
    op.space = instruction.space == ptx::Space::cluster_shared ? ptx::Space::shared : instruction.space;
    op.guarded = statement.is_guarded();
    if (op.guarded) {
        op.guard = operands.input(
            {.kind = ptx::Operand::Kind::name, .negated = instruction.guard_negated, .name = instruction.guard},
            kPredicate);
        if (op.guard.bytes != 0) throw Unsupported{note("unsupported.guard")};
    }
    if (!instruction.types.empty() && std::ranges::all_of(instruction.types, is_modelled)) {
        op.type = instruction.types.front();
        op.source_type = instruction.types.back();
    } else if (instruction.type().bits == 128) {
        op.type = op.source_type = {Type::Kind::bits, 64};  // it is handled as its halves
    }
    op.rounding = rounding_in(op.modifiers);
    op.flush_subnormals = op.has(Modifier::ftz);
    op.saturate = op.has(Modifier::sat);
    op.relu = op.has(Modifier::relu);
    op.finite = op.has(Modifier::satfinite);
    if (const ptx::Operand* object = object_of(instruction)) {
        op.object = operands.input(*object, kU64);
        op.object_offset = object->kind == ptx::Operand::Kind::address ? object->value : 0;
    }
    if (signal_of(instruction)) op.count = operands.input(count_of(instruction), kU32);
    return op;
}

void decode_instruction(Decoding& d) {
    for (const Family family :
         {d.op.type.is_float() ? float_instructions() : integer_instructions(), bit_instructions(),
          comparison_instructions(), conversion_instructions(), move_instructions(), address_instructions(),
          access_instructions(), atomic_instructions(), barrier_instructions(), mbarrier_instructions(),
          rendezvous_instructions(), video_instructions(), copy_instructions(), bulk_copy_instructions(),
          matrix_move_instructions(), matrix_product_instructions(), texture_instructions()}) {
        const auto row = std::ranges::find(family, d.op.opcode, &Definition::opcode);
        if (row == family.end()) continue;
        d.op.scalar = row->scalar;
        row->decode(d);
        if (d.op.memory != ptx::Memory::none && d.op.has(Modifier::signals_mbarrier)) {
            Decoding::require(d.op.object.bytes != 0);
            d.op.careful = std::exchange(d.op.run, signal_after_store);
        }
        return;
    }
    throw Unsupported{note("unsupported.opcode")};
}

}  // namespace ww::sim
