#pragma once

#include "check/contents.hpp"
#include "check/script.hpp"
#include "sim/exec/context.hpp"

namespace ww::check {

/// What the checks of one launch share. Nothing in it changes while blocks run, but the buffers' bitmaps.
struct Stage {
    /// Where an instruction's address comes from, in this launch.
    struct Target {
        Contents::Buffer* buffer = nullptr;
        uint64_t pointer = 0;
        bool is_quiet = false;  ///< nothing in the launch writes there
    };

    const Script& script;
    Contents& contents;
    LaunchShape shape;
    std::vector<Target> targets;  ///< by instruction
    std::vector<Region> shared;   ///< by Script::shared

    /// Its offset is the address, until Atlas::place() finds its array.
    checks::Witness witness(uint64_t block, uint32_t thread, uint32_t instruction, uint64_t address) const {
        const race::Instruction& facts = script.code.instructions[instruction];
        return {.block = block,
                .thread = thread,
                .line = facts.line,
                .called_from = facts.called_from,
                .operation = facts.operation,
                .offset = address,
                .bytes = facts.bytes};
    }
};

/// Some lanes at one load, store or atomic, all in one space.
struct Visit {
    const sim::Group& group;
    const sim::Op& op;
    uint32_t instruction = 0;
    ptx::Space space = ptx::Space::global;
    LaneMask lanes = 0;
    const Addresses& addresses;  ///< in shared and local memory, only their low halves count

    int64_t offset(uint32_t lane) const { return static_cast<int32_t>(addresses[lane]); }
    uint32_t thread(uint32_t lane) const { return group.warp * kWarpSize + lane; }
    /// As a capture holds it. A local one is an offset in the thread's stack.
    uint64_t captured(uint32_t lane, int64_t shift = 0) const {
        const uint64_t address = addresses[lane] + static_cast<uint64_t>(shift);
        if (space == ptx::Space::shared) return group.context->captured_shared(static_cast<uint32_t>(address));
        return space == ptx::Space::local ? static_cast<uint64_t>(offset(lane) + shift) : address;
    }
    /// What a lane is about to store: of more than 8 bytes, a hash.
    uint64_t stored(uint32_t lane) const;
    /// What it is about to find, up to 8 bytes.
    uint64_t found(uint32_t lane, int64_t shift, uint32_t bytes) const {
        return group.peek(op.space, addresses[lane] + static_cast<uint64_t>(shift), std::min(bytes, 8U), lane);
    }
};

/// Adds the part at byte `at` to the value of a store of `bytes`.
inline uint64_t with_part(uint64_t value, uint64_t part, uint32_t at, uint32_t bytes) {
    return bytes > sizeof value ? mix_bits(value) + part : value | part << (8 * at);
}

inline uint64_t Visit::stored(uint32_t lane) const {
    uint64_t value = 0;
    const uint32_t size = op.type.bytes();
    for (uint32_t at = 0, input = 1; input < op.inputs.size(); at += size, ++input) {
        value = with_part(value, op.type.truncate(group.read(op.inputs[input], lane)), at, op.bytes);
    }
    return value;
}

}  // namespace ww::check
