// Which instructions wait or signal, through what, and where their operands stand.
#pragma once

#include "capture/trace.hpp"
#include "ptx/instruction.hpp"

namespace ww {

/// A barrier that every thread of the block comes to, and whose number is known.
bool is_block_barrier(const ptx::Instruction& instruction);

/// What an instruction waits for by itself, other than that.
std::optional<Synchronization> wait_of(const ptx::Instruction& instruction);
std::optional<Synchronization> signal_of(const ptx::Instruction& instruction);

/// Of an instruction that commits a group, or waits for some.
Mechanism group_of(ptx::Opcode opcode);

/// The number of the barrier, or the address of the mbarrier, that either goes through. Null if it has neither.
const ptx::Operand* object_of(const ptx::Instruction& instruction);

/// How many arrivals each lane of a signal makes, or has an mbarrier expect.
ptx::Operand count_of(const ptx::Instruction& instruction);

}  // namespace ww
