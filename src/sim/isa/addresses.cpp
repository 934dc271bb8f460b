// Addresses: between state spaces, within a cluster, and on the stack.
#include <algorithm>

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "capture/note.hpp"
#include "sim/isa/instructions.hpp"

namespace ww::sim {
namespace {

using ptx::Space;

uint64_t convert_address(const Op& op, const Inputs& in) {
    const uint64_t window =
        op.space == Space::shared ? kSharedWindow : (op.space == Space::local ? kLocalWindow : 0);
    return op.has(Modifier::to) ? in[0] - window : in[0] + window;
}

bool lies_in(Space space, uint64_t address, const Program& program) {
    const auto place = std::ranges::find_if(
        program.read_only, [&](const Place& candidate) { return address - candidate.address < candidate.bytes; });
    if (place == program.read_only.end()) return space_at(Space::generic, address) == space;
    // The window of the parameters is within that of global memory.
    return place->space == space || (place->space == Space::param && space == Space::global);
}

void decode_isspacep(Decoding& d) {
    d.add_output(d.operand(0));
    d.add_input(d.operand(1), kU64);
    d.op.run = [](const Op& op, Context& context) {
        for_each_lane(context.active, [&](uint32_t lane) {
            const uint64_t address = context.read(op.inputs[0], lane);
            const bool is_anothers =
                op.statement->instruction.space == Space::shared &&
                context.rank_at(static_cast<uint32_t>(address)).value_or(context.rank) != context.rank;
            context.write(op.outputs[0], lane,
                          lies_in(op.space, address, context.launch->program) && !is_anothers ? 1 : 0);
        });
    };
}

void map_to_rank(const Op& op, Context& context) {
    for_each_lane(context.active, [&](uint32_t lane) {
        const uint64_t address = context.read(op.inputs[0], lane);
        context.write(op.outputs[0], lane,
                      address >> 32 << 32 |
                          context.mapped(static_cast<uint32_t>(address), context.read(op.inputs[1], lane), lane));
    });
}

void decode_getctarank(Decoding& d) {
    d.add_output(d.operand(0));
    d.add_input(d.operand(1), d.op.type);
    d.op.run = [](const Op& op, Context& context) {
        for_each_lane(context.active, [&](uint32_t lane) {
            context.write(
                op.outputs[0], lane,
                context.rank_at(static_cast<uint32_t>(context.read(op.inputs[0], lane))).value_or(context.rank));
        });
    };
}

void decode_mapa(Decoding& d) {
    d.add_output(d.operand(0));
    d.add_input(d.operand(1), d.op.type);
    d.add_input(d.operand(2), kU32);
    d.op.run = map_to_rank;
}

/// The inputs are the stack pointer, the size and the alignment; the outputs are the address and the stack pointer.
/// What does not fit is not given, so that using it is a fault.
void allocate_on_stack(const Op& op, Context& context) {
    for_each_lane(context.active, [&](uint32_t lane) {
        const auto input = [&](size_t i) { return context.read(op.inputs[i], lane); };
        const auto capped = [](uint64_t bytes) { return std::min<uint64_t>(bytes, kMostLocalBytes); };
        const uint64_t start = capped(round_up(input(0) - kAllocaBase, std::max<uint64_t>(input(2), 8)));
        const uint64_t end = capped(start + capped(input(1)));
        std::vector<std::byte>& bytes = context.warp->allocas[lane];
        bytes.resize(start);  // so that nothing is left from another block
        bytes.resize(end);
        context.write(op.outputs[0], lane, kAllocaBase + start);
        context.write(op.outputs[1], lane, kAllocaBase + end);
    });
}

void decode_alloca(Decoding& d) {
    d.add_output(d.operand(0));
    d.op.outputs.push_back(d.operands.stack_pointer());
    d.op.inputs.push_back(d.operands.stack_pointer());
    d.add_input(d.operand(1), d.op.type);
    d.instruction.operands.size() > 2 ? d.add_input(d.operand(2), kU32) : d.add_constant(0, kU32);
    d.op.run = allocate_on_stack;
}

void decode_stacksave(Decoding& d) {
    d.add_output(d.operand(0));
    d.op.inputs.push_back(d.operands.stack_pointer());
    d.use_scalar();
}

void decode_stackrestore(Decoding& d) {
    d.op.outputs.push_back(d.operands.stack_pointer());
    d.add_input(d.operand(0), d.op.type);
    d.use_scalar();
}

}  // namespace

Family address_instructions() {
    static constexpr auto kRows = std::to_array<Definition>({
        {Opcode::cvta, convert_address},
        {Opcode::isspacep, nullptr, decode_isspacep},
        {Opcode::mapa, nullptr, decode_mapa},
        {Opcode::getctarank, nullptr, decode_getctarank},
        {Opcode::alloca, nullptr, decode_alloca},
        {Opcode::stacksave, first_input, decode_stacksave},
        {Opcode::stackrestore, first_input, decode_stackrestore},
    });
    return kRows;
}

}  // namespace ww::sim
