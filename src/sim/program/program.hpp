#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "sim/program/op.hpp"

// A kernel and all that it calls, ready to run.
namespace ww::sim {

inline constexpr uint32_t kNowhere = UINT32_MAX;
inline constexpr uint32_t kBarriers = 16;
/// After those that a kernel can name, each warpgroup has a barrier. Its wgmmas are made by all its warps as one,
/// so when any of them has waited, shared memory has been read for all. Meeting at each commit makes that so here.
inline constexpr uint32_t kAllBarriers = kBarriers + 1024 / kWarpSize / kWarpsInGroup;
inline constexpr uint32_t kClusterBarrier = kAllBarriers;
inline constexpr uint32_t kMostLocalBytes = 512 << 10;  ///< CUDA's limit for a thread
/// The local address at which the memory that alloca gives begins, well above every frame.
inline constexpr uint32_t kAllocaBase = 1 << 28;

/// Part of a frame's local memory.
struct Area {
    uint32_t offset = 0;
    uint32_t bytes = 0;
    std::optional<Slot> slot;  ///< a call's argument or result that is a register instead
};

/// Where a variable lies.
struct Place {
    ptx::Space space = ptx::Space::global;  ///< local is relative to the frame; param is the kernel's
    uint64_t address = 0;
    uint32_t bytes = 0;
};

/// A function that the device provides, such as vprintf: one lane's arguments to its result.
using Builtin = uint64_t (*)(Context&, uint32_t lane, std::span<const uint64_t> arguments);

/// Instructions that run one after another, and then one that may change which lanes go on, or where.
struct Run {
    enum class End : uint8_t { next, branch, indexed_branch, call, ret, exit, barrier, rendezvous };

    uint32_t number = 0;  ///< in the program
    std::vector<Op> ops;
    End end = End::next;
    Op last;                    ///< with End::next, the last of `ops` again
    uint32_t instructions = 0;  ///< for budgets, in which a matrix product counts as many
    bool polls = false;         ///< reads something that another thread, or time, may change
    bool stores = false;        ///< writes something that another thread may read
    bool is_ordered = false;  ///< the order in which blocks run it shows in their results; see mark_ordered_runs()
    bool gathers = false;     ///< it has a matrix instruction, which the whole warp must come to
    bool ends_in_syncthreads = false;  ///< unguarded, for the whole block, at barrier 0, and with no result
    bool only_waits = false;           ///< it is part of a WaitLoop for an mbarrier

    std::vector<uint32_t> targets;  ///< runs
    bool stay_at_target = false;    ///< after End::exit, the other lanes go to targets[0] and not to the next run
    uint32_t meeting = kNowhere;    ///< the run at which lanes that part here meet again

    uint32_t callee = kNowhere;  ///< a routine; with neither this nor a builtin, last.inputs[0] points to one
    Builtin builtin = nullptr;
    std::vector<Area> arguments;
    std::vector<Area> results;
};

/// A run's unguarded loads and stores of one word of shared memory, as positions in Run::ops. The addresses within
/// a group differ only by a constant.
std::vector<std::vector<size_t>> shared_word_groups(const Run& run);

/// A special register whose value is fixed for a warp's life.
struct FixedRegister {
    ptx::SpecialRegister special;
    Slot slot;
};

/// A name, and the { } of the function that declares it.
using ScopedName = std::pair<uint32_t, std::string>;

struct Routine {
    const ptx::Function* function = nullptr;
    std::vector<Run> runs;
    std::vector<std::byte> initial_frame;  ///< zeros and constants
    std::vector<FixedRegister> fixed;
    std::vector<std::pair<Slot, uint32_t>> local_addresses;  ///< constants that depend on where the frame lies
    std::vector<Area> parameters;
    std::vector<Area> results;
    uint32_t local_bytes = 0;
    uint32_t stack_bytes = 0;  ///< the part of that which is .local, and so on a GPU's stack too
    std::map<ScopedName, Slot> registers;
    std::map<ScopedName, Place> variables;

    /// The position of an op's statement in the function's body.
    uint32_t index_of(const Op& op) const { return static_cast<uint32_t>(op.statement - function->body.data()); }
};

struct Program {
    std::vector<Routine> routines;  ///< the kernel first
    std::map<uint64_t, uint32_t> by_address;
    std::vector<uint32_t> parameter_offsets;
    uint32_t parameter_bytes = 0;
    std::vector<Place> read_only;  ///< the parameters and constants, which are kept in global memory
    uint32_t static_shared = 0;
    uint32_t dynamic_shared_offset = 0;
    std::vector<std::optional<uint32_t>> shared_addresses;  ///< of SiteTable::shared_variables()
    uint32_t op_count = 0;
    uint32_t run_count = 0;
    bool reads_placement = false;  ///< %smid or %warpid
    bool reads_clock = false;
    bool maps_ranks = false;  ///< it has addresses in other blocks' shared memory
    bool has_cluster_barrier = false;
};

}  // namespace ww::sim
