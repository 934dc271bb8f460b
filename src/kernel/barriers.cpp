#include "kernel/barriers.hpp"

#include <algorithm>

#include "capture/occupancy.hpp"

namespace ww {

uint32_t barriers_of(const ptx::Module& module, const ptx::Function& kernel) {
    uint64_t highest_count = 0;
    for (const ptx::Function* function : module.reachable_from(kernel)) {
        for (const ptx::Statement& statement : function->body) {
            if (statement.sync() != ptx::Sync::block && statement.sync() != ptx::Sync::block_arrive) continue;
            const ptx::Instruction& instruction = statement.instruction;
            const size_t position = instruction.has_result() ? 1 : 0;
            if (position >= instruction.operands.size()) continue;
            const ptx::Operand& number = instruction.operands[position];
            // One that is chosen at run time could be any.
            if (number.kind != ptx::Operand::Kind::integer) return kBarriersPerBlock;
            highest_count = std::max(highest_count, static_cast<uint64_t>(number.value) + 1);
        }
    }
    return static_cast<uint32_t>(std::min<uint64_t>(highest_count, kBarriersPerBlock));
}

/// The driver tells through %envreg1 and %envreg2.
bool finds_grid_barrier(const ptx::Statement& statement) {
    const std::vector<ptx::Operand>& operands = statement.instruction.operands;
    return statement.is(ptx::Opcode::mov) && !operands.empty() &&
           operands.back().special.name == ptx::Special::envreg;
}

bool syncs_grid(const ptx::Module& module, const ptx::Function& kernel) {
    return std::ranges::any_of(module.reachable_from(kernel), [](const ptx::Function* function) {
        return std::ranges::any_of(function->body, finds_grid_barrier);
    });
}

}  // namespace ww
