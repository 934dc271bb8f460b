#include "sim/instructions.hpp"

#include <algorithm>

namespace ww::sim {
namespace {

void run_scalar(const Op& op, Context& context) {
    for_each_lane(context.active, [&](uint32_t lane) {
        Inputs inputs{};
        for (size_t i = 0; i < op.input_count; ++i) inputs[i] = context.read(op.inputs[i], lane);
        const uint64_t result = op.scalar(op, inputs);
        context.write(op.outputs[0], lane, result);
        if (op.output_count > 1) context.write(op.outputs[1], lane, result >> 1);  // setp's second predicate
    });
}

}  // namespace

uint8_t Decoding::choice(std::initializer_list<std::string_view> choices) const {
    for (const std::string& modifier : instruction.modifiers) {
        if (const auto* found = std::ranges::find(choices, modifier); found != choices.end())
            return static_cast<uint8_t>(found - choices.begin());
    }
    return static_cast<uint8_t>(choices.size());
}

const ptx::Operand& Decoding::operand(size_t index) const {
    if (index >= instruction.operands.size()) throw Unsupported{"it has too few operands"};
    return instruction.operands[index];
}

void Decoding::add_input(const ptx::Operand& source, Type type) {
    if (op.input_count == op.inputs.size()) throw Unsupported{"it has too many operands"};
    op.inputs[op.input_count++] = operands.input(source, type);
}

void Decoding::add_output(const ptx::Operand& target) {
    if (target.kind == ptx::Operand::Kind::pair || target.kind == ptx::Operand::Kind::vector) {
        for (const ptx::Operand& item : target.items) add_output(item);
        return;
    }
    if (op.output_count == op.outputs.size()) throw Unsupported{"it has too many results"};
    op.outputs[op.output_count++] = operands.output(target);
}

void Decoding::bind(std::initializer_list<Type> types) {
    add_output(operand(0));
    for (size_t i = 1; i < instruction.operands.size(); ++i)
        add_input(operand(i), types.begin()[std::min(i, types.size()) - 1]);
}

bool Decoding::bind(Scalar scalar, std::initializer_list<Type> types) {
    if (op.type.kind == Type::Kind::none) throw Unsupported{"its type is not modelled"};
    bind(types);
    if (op.input_count > Inputs().size() || op.output_count == 0)
        throw Unsupported{"it has the wrong number of operands"};
    op.scalar = scalar;
    op.run = run_scalar;
    return true;
}

}  // namespace ww::sim
