#pragma once

#include <span>
#include <string>
#include <vector>

#include <exception>
#include "kernel/job.hpp"
#include "sim/exec/cluster_state.hpp"
#include "sim/exec/in_flight.hpp"
#include "sim/exec/launch_state.hpp"

namespace ww::sim {

/// What a block leaves, whether or not anything observed it.
struct BlockResult {
    uint64_t index = 0;
    uint64_t instructions = 0;  ///< warp instructions
    std::string printed;
    /// Its first access just outside a buffer, which a GPU lets pass. That reads zeros, and what it writes is lost.
    Stray stray;
};

/// A shared access, remembered for those that differ from it only by a constant.
struct SharedPattern {
    /// What every eight neighbouring lanes read, which one vector instruction can then load.
    enum class Octets : uint8_t { scattered, one_word, next_words };

    Octets octets = Octets::scattered;
    bool has_offsets = false;
    std::array<uint32_t, kWarpSize>
        offsets{};        ///< above `lowest`: each octet's, or if scattered each active lane's
    int64_t lowest = 0;   ///< without the instruction's constant
    uint64_t extent = 0;  ///< the highest lane's
};

/// What the lanes at a rendezvous have put in.
struct Exchange {
    std::array<uint64_t, kWarpSize> values{};
    LaneMask present = 0;
};

/// What a warp has beside its registers.
struct WarpState {
    uint32_t number = 0;                                    ///< in its block
    std::vector<std::byte> local;                           ///< 32 equal stacks, one after another
    std::array<std::vector<std::byte>, kWarpSize> allocas;  ///< each lane's local memory from kAllocaBase
    LaneMask carry = 0;
    Exchange exchange;
    CopyGroups copies;  ///< cp.async
    CopyGroups bulk_copies;
    LaneMask at_cluster_barrier = 0;  ///< the lanes that have arrived since it last opened
};

/// Why a lane reaches memory, for the message if it misses.
enum class Purpose : uint8_t { read, write, update, signal, print };

/// A fault in the simulator, which knows its instruction.
class ThreadFault : public KernelFault {
public:
    using KernelFault::KernelFault;

    uint32_t op = 0;  ///< its number
    // Of a load, store or atomic.
    ptx::Space space = ptx::Space::generic;
    uint64_t address = 0;
};

/// What an instruction may see and change. A block has one.
struct Context {
    std::byte* frame = nullptr;
    LaneMask active = 0;
    LaneMask dead = 0;  ///< lanes whose registers nobody will read again
    const Op* executing = nullptr;
    WarpState* warp = nullptr;

    const LaunchState* launch = nullptr;
    const CycleCounter* clock = nullptr;  ///< may be null unless Program::reads_clock
    std::span<std::byte> shared;
    ClusterState* cluster = nullptr;
    uint32_t rank = 0;
    bool has_failed_poll = false;  ///< set by a wait for an mbarrier
    Addresses texels{};            ///< of the latest tex, as texel_of() has them
    BlockResult result;
    std::exception_ptr failure;  ///< on its way out of native code

    bool changed_memory = false;                                                 ///< set by an atomic that did
    std::array<SharedPattern, Op::kPatterns> patterns{};                         ///< see Op::pattern
    alignas(32) std::array<std::byte, ptx::MemoryAccess::kMostBytes> padding{};  ///< where a stray access lands
    std::vector<std::byte> bulk_padding;                                         ///< and a longer one

    uint64_t read(Slot slot, uint32_t lane) const { return read_lane(frame, slot, lane); }
    void write(Slot slot, uint32_t lane, uint64_t value) const { write_lane(frame, slot, lane, value); }
    Group group() const { return {warp->number, active, frame, this}; }
    ClusterState::Member& member() const { return cluster->members[rank]; }

    /// The rank that a shared address names, if it names one that there is.
    std::optional<uint32_t> rank_at(uint32_t offset) const {
        const std::optional<uint32_t> named = launch->program.maps_ranks ? rank_in(offset) : std::nullopt;
        return named < cluster->members.size() ? named : std::nullopt;
    }
    Gate gate_at(uint32_t offset) const {
        return cluster_offset(rank_at(offset).value_or(rank), offset & kSharedMask);
    }
    /// The same place in another block. Throws KernelFault if there is none of that rank.
    uint32_t mapped(uint32_t offset, uint64_t other_rank, uint32_t lane) const;
    /// A shared address as a capture holds it.
    uint64_t captured_shared(uint32_t offset) const {
        return shared_address(offset) | (rank_at(offset).value_or(rank) != rank ? offset & ~kSharedMask : 0);
    }

    /// Where a lane's load, store or atomic points, in the op's own space.
    uint64_t address_of(const Op& op, uint32_t lane) const {
        return read(op.inputs[0], lane) + static_cast<uint64_t>(op.offset);
    }
    /// The same for all active lanes, and 0 for the others.
    Addresses addresses_of(const Op& op) const;
    /// The shared or local memory that an address in that space is an offset into, and the offset.
    std::pair<std::span<std::byte>, int64_t> area_of(ptx::Space space, uint64_t address, uint32_t lane) const;
    /// The host bytes behind a lane's address. Throws KernelFault if they are far from the kernel's own, or
    /// misaligned.
    std::byte* locate(ptx::Space space, uint64_t address, uint32_t size, uint32_t lane, Purpose purpose);
    /// The same for any number of bytes, aligned or not.
    std::byte* locate_bytes(ptx::Space space, uint64_t address, uint32_t size, uint32_t lane, Purpose purpose);
    void require_aligned(uint64_t address, uint32_t size, uint32_t lane) const;

    /// "thread 3 of block 0, at line 7", with which every fault begins.
    Message culprit(uint32_t lane) const;
    /// Throws ThreadFault for the instruction that is executing.
    [[noreturn]] void stop(uint32_t lane, const Message& fault,
                           KernelFault::Kind kind = KernelFault::Kind::other) const;

    /// Another block's memory is used, and that block may have gone.
    void note_visit(uint32_t offset, uint32_t lane);
};

}  // namespace ww::sim
