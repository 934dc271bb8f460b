#include "kernel/synchronization.hpp"

#include <algorithm>

#include "kernel/wait_loops.hpp"

namespace ww {
namespace {

bool is_address(const ptx::Operand& operand) { return operand.kind == ptx::Operand::Kind::address; }

}  // namespace

Mechanism group_of(ptx::Opcode opcode) {
    using enum ptx::Opcode;
    if (opcode == wgmma_wait || opcode == wgmma_commit) return Mechanism::wgmma_group;
    return opcode == bulk_wait || opcode == bulk_commit ? Mechanism::bulk_group : Mechanism::copy_group;
}

bool is_block_barrier(const ptx::Instruction& instruction) {
    if (instruction.info().sync != ptx::Sync::block) return false;
    const ptx::Operand* number = object_of(instruction);
    // Beside the barrier's number, and a reduction's result and predicate, an operand is a count of threads.
    return number == nullptr || (number->kind == ptx::Operand::Kind::integer &&
                                 instruction.operands.size() <= (instruction.has_result() ? 3U : 1U));
}

std::optional<Synchronization> wait_of(const ptx::Instruction& instruction) {
    const ptx::Sync sync = instruction.info().sync;
    if (sync == ptx::Sync::block && !is_block_barrier(instruction))
        return Synchronization{Mechanism::named_barrier};
    if (instruction.opcode == ptx::Opcode::cluster_wait) return Synchronization{Mechanism::cluster_barrier};
    if (tests_mbarrier(instruction) && object_of(instruction) != nullptr)
        return Synchronization{Mechanism::mbarrier};
    if (sync != ptx::Sync::group_wait) return std::nullopt;
    return Synchronization{
        .mechanism = group_of(instruction.opcode),
        .groups_left = static_cast<uint16_t>(instruction.operands.empty() ? 0 : instruction.operands[0].value)};
}

std::optional<Synchronization> signal_of(const ptx::Instruction& instruction) {
    using enum ptx::Opcode;
    const ptx::Opcode opcode = instruction.opcode;
    if (opcode == cluster_arrive) return Synchronization{Mechanism::cluster_barrier};
    if (opcode == copy_commit || opcode == bulk_commit) return Synchronization{group_of(opcode), Signal::copy};
    if (object_of(instruction) == nullptr) return std::nullopt;
    if (opcode == barrier_arrive) return Synchronization{Mechanism::named_barrier};
    if (opcode == copy_arrive || instruction.has(ptx::Modifier::signals_mbarrier))
        return Synchronization{Mechanism::mbarrier, Signal::copy, 0, instruction.has(ptx::Modifier::multicast)};
    for (const auto& [step, signal] : {std::pair(ptx::Modifier::arrive, Signal::arrive),
                                       {ptx::Modifier::arrive_drop, Signal::drop},
                                       {ptx::Modifier::init, Signal::init}}) {
        if (opcode == mbarrier && instruction.has(step)) return Synchronization{Mechanism::mbarrier, signal};
    }
    return std::nullopt;
}

const ptx::Operand* object_of(const ptx::Instruction& instruction) {
    const std::vector<ptx::Operand>& operands = instruction.operands;
    const ptx::Sync sync = instruction.info().sync;
    if (sync == ptx::Sync::block || sync == ptx::Sync::block_arrive) {
        const size_t position = instruction.has_result() ? 1 : 0;
        return position < operands.size() ? &operands[position] : nullptr;
    }
    if (sync != ptx::Sync::mbarrier && !instruction.has(ptx::Modifier::signals_mbarrier)) return nullptr;
    const auto last = std::find_if(operands.rbegin(), operands.rend(), is_address);
    return last == operands.rend() ? nullptr : &*last;
}

ptx::Operand count_of(const ptx::Instruction& instruction) {
    const bool is_mbarrier = instruction.opcode == ptx::Opcode::mbarrier;
    if (is_mbarrier && !instruction.has(ptx::Modifier::expect_tx) && !is_address(instruction.operands.back()))
        return instruction.operands.back();
    return {.kind = ptx::Operand::Kind::integer,
            .value = is_mbarrier || instruction.has(ptx::Modifier::noinc) ? 1 : 0};
}

}  // namespace ww
