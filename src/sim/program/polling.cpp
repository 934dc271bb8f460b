#include "sim/program/polling.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "kernel/wait_loops.hpp"

namespace ww::sim {
namespace {

using Names = std::vector<std::string_view>;

Names names_in(std::span<const ptx::Operand> operands) {
    Names names;
    for (const ptx::Operand& operand : operands) {
        if (!operand.name.empty()) names.emplace_back(operand.name);
        for (const ptx::Operand& item : operand.items) names.emplace_back(item.name);
    }
    return names;
}

Names results_of(const ptx::Instruction& instruction) {
    return names_in(std::span(instruction.operands).first(instruction.has_result() ? 1 : 0));
}

Names sources_of(const ptx::Instruction& instruction) {
    Names names = names_in(std::span(instruction.operands).subspan(instruction.has_result() ? 1 : 0));
    if (!instruction.guard.empty()) names.emplace_back(instruction.guard);
    return names;
}

/// These are used for streaming too, where giving way would part lanes that a GPU keeps together.
bool loads_with_cache_operator(const ptx::Instruction& instruction) {
    using enum ptx::Modifier;
    return instruction.opcode == ptx::Opcode::ld && instruction.modifiers.has_any({ca, cg, cs, lu, cv}) &&
           !instruction.has(nc);
}

/// Unoptimized code passes values through parameters and the stack, where they are not followed.
bool may_steer(const ptx::Instruction& instruction) {
    return instruction.info().flow != ptx::Flow::next ||
           (instruction.opcode == ptx::Opcode::st && instruction.space != ptx::Space::global);
}

}  // namespace

Polling::Polling(const ptx::Function& function) {
    if (std::ranges::none_of(function.body, loads_with_cache_operator, &ptx::Statement::instruction)) return;
    std::multimap<std::string_view, const ptx::Instruction*> writers;
    std::vector<const ptx::Instruction*> pending;
    for (const ptx::Statement& statement : function.body) {
        for (const std::string_view name : results_of(statement.instruction))
            writers.emplace(name, &statement.instruction);
        if (may_steer(statement.instruction)) pending.push_back(&statement.instruction);
    }
    while (!pending.empty()) {
        const Names sources = sources_of(*pending.back());
        pending.pop_back();
        for (const std::string_view name : sources) {
            if (!steering_.insert(name).second) continue;
            for (auto [writer, end] = writers.equal_range(name); writer != end; ++writer)
                pending.push_back(writer->second);
        }
    }
}

bool Polling::may_wait(const ptx::Instruction& instruction) const {
    const ptx::OpcodeInfo& info = instruction.info();
    // A fence makes even a plain load see what others have written.
    if (info.sync == ptx::Sync::sleep || tests_mbarrier(instruction) || info.sync == ptx::Sync::fence) return true;
    if (info.memory == ptx::Memory::none || !instruction.has_result()) return false;
    if (instruction.orders_memory() || instruction.has(ptx::Modifier::volatile_)) return true;
    return loads_with_cache_operator(instruction) &&
           std::ranges::any_of(results_of(instruction),
                               [&](std::string_view name) { return steering_.contains(name); });
}

}  // namespace ww::sim
