#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernel/job.hpp"
#include "sim/memory.hpp"
#include "sim/op.hpp"

namespace ww::sim {

/// What some instructions ask of the parts of a GPU that warps share.
struct Demand {
    float latency = 0;     ///< cycles, if the warp had the GPU to itself
    float issue = 0;       ///< cycles of its scheduler
    float wavefronts = 0;  ///< cycles of its SM's load and store pipe
    float l2_sectors = 0;
    float dram_bytes = 0;
};

/// Thrown by an instruction that one lane cannot carry out. `what` continues "thread 3 of block 0, at line 7, ...".
struct Fault {
    uint32_t lane = 0;
    std::string what;
    KernelFault::Kind kind = KernelFault::Kind::other;
};

/// A shared access, remembered for those that differ from it only by a constant.
struct SharedPattern {
    uint32_t wavefronts = 0;
    bool has_offsets = false;
    std::array<uint32_t, kWarpSize> offsets{};  ///< above `lowest`; 0 for inactive lanes
    int64_t lowest = 0;                         ///< without the instruction's constant
    uint32_t extent = 0;                        ///< the largest of `offsets`
};

/// What an instruction may see and change.
struct Context {
    std::byte* frame = nullptr;
    LaneMask active = 0;
    LaneMask dead = 0;  ///< lanes whose registers nobody will read again

    GlobalMemory* global = nullptr;

    std::span<std::byte> shared;
    std::vector<std::byte>* local = nullptr;  ///< 32 equal stacks, one after another
    LaneMask* carry = nullptr;
    std::string* printed = nullptr;

    bool changed_memory = false;  ///< set by an atomic that did
    Demand* demand = nullptr;
    double clock = 0;  ///< at the start of the current run
    double ghz = 1;
    std::array<SharedPattern, 16> patterns{};    ///< see Op::repeats_pattern
    std::array<uint64_t, 512> cached_sectors{};  ///< the block's share of L1, direct-mapped

    /// An access just outside its buffer, which a GPU would let pass. It reads zeros, and what it writes is lost.
    mutable std::optional<Fault> stray;
    alignas(32) mutable std::array<std::byte, 32> padding{};

    uint64_t read(Slot slot, uint32_t lane) const { return read_lane(frame, slot, lane); }
    void write(Slot slot, uint32_t lane, uint64_t value) const { write_lane(frame, slot, lane, value); }

    /// The host bytes behind a lane's address. Throws Fault if they are far from the kernel's own, or misaligned.
    std::byte* locate(ptx::Space space, uint64_t address, uint32_t size, uint32_t lane,
                      std::string_view verb) const;
};

}  // namespace ww::sim
