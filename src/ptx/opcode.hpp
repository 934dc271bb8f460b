#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

// What an opcode means, to the probes and the simulator alike. The rows are in opcodes.def.
namespace ww::ptx {

enum class Opcode : uint8_t {
#define WW_OPCODE(enumerator, ...) enumerator,
#include "ptx/opcodes.def"
#undef WW_OPCODE
};

enum class Role : uint8_t { result, source, address, label };

enum class Memory : uint8_t {
    none,
    load,
    store,
    atomic,
    // These reach memory, but not as a few bytes at each lane's one address.
    copy,     ///< from an address to another, for each lane
    bulk,     ///< many bytes, for each lane
    matrix,   ///< a matrix, for the warp as a whole
    texture,  ///< or a surface
    map,      ///< a field of a tensor map, which is no data of the kernel's
    opaque,   ///< in a way that nothing here follows
};

enum class Sync : uint8_t {
    none,
    warp,          ///< waits for the lanes of a mask
    block,         ///< waits at one of the block's barriers
    block_arrive,  ///< counts towards one, and goes on
    cluster,
    mbarrier,
    group_commit,  ///< closes a group of the thread's asynchronous work
    group_wait,
    fence,
    sleep,
};

/// Where a lane goes afterwards, if its guard holds.
enum class Flow : uint8_t { next, jump, call, ret, exit, trap };

/// Opcodes that take about as long as each other.
enum class CostClass : uint8_t {
    alu,
    free,      ///< ptxas folds it into its neighbours
    move,      ///< likewise, unless it reads a special register
    sign,      ///< likewise, on floating-point values
    access,    ///< as long as its state space takes
    exchange,  ///< through the load and store pipe
    branch,
    special,  ///< on the special-function unit
    convert,  ///< likewise, if either type is floating-point
    root,     ///< likewise if approximate, and otherwise a division
    divide,   ///< a sequence of instructions
    tensor,   ///< on the tensor cores
    texture,
};

struct OpcodeInfo {
    std::string_view name;
    std::array<Role, 2> roles;  ///< of the first two operands; any others are sources
    Memory memory;
    Sync sync;
    Flow flow;
    CostClass cost;
};

const OpcodeInfo& info_of(Opcode opcode);

/// The opcode of an instruction whose dotted parts are `words`: "ld", "global", "f32".
Opcode opcode_among(std::span<const std::string_view> words);

}  // namespace ww::ptx
