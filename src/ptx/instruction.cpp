#include "ptx/instruction.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace ww::ptx {

Role Instruction::role_of(size_t operand) const {
    // The forms of one opcode differ in where they take an address, as mbarrier.init and mbarrier.arrive do.
    const Operand::Kind kind = operands[operand].kind;
    if (kind == Operand::Kind::address || kind == Operand::Kind::coordinates) return Role::address;
    return operand < info().roles.size() ? info().roles[operand] : Role::source;
}

std::optional<MemoryAccess> Instruction::access() const {
    const OpcodeInfo& row = info();
    if (row.memory == Memory::none || row.memory > Memory::atomic) return std::nullopt;
    if (has(Modifier::bulk)) return std::nullopt;
    const auto address = static_cast<size_t>(std::ranges::find(row.roles, Role::address) - row.roles.begin());
    if (address >= operands.size() || operands[address].kind != Operand::Kind::address) return std::nullopt;
    const uint32_t bytes = vector * type().bytes();
    if (bytes == 0 || bytes > MemoryAccess::kMostBytes) return std::nullopt;
    return MemoryAccess{row.memory, bytes, &operands[address]};
}

bool Instruction::is_spelled_with(std::string_view word) const {
    return std::ranges::count(split(spelling, '.'), word) > 0;
}

bool Instruction::orders_memory() const {
    return info().memory == Memory::atomic ||
           modifiers.has_any({Modifier::relaxed, Modifier::acquire, Modifier::release});
}

Instruction instruction_spelled(std::string spelling) {
    Instruction instruction{.spelling = std::move(spelling)};
    const std::vector<std::string_view> words = split(instruction.spelling, '.');
    instruction.opcode = opcode_among(words);
    for (const std::string_view word : std::span(words).subspan(1)) {
        if (const Type type = type_named(word); type.kind != Type::Kind::none) {
            instruction.types.push_back(type);
        } else if (const auto space = space_named(word)) {
            (instruction.space == Space::generic ? instruction.space : instruction.source_space) = *space;
        } else if (const auto width = vector_width_named(word)) {
            instruction.vector = *width;
        } else {
            instruction.modifiers.add(modifier_named(word));
        }
    }
    return instruction;
}

}  // namespace ww::ptx
