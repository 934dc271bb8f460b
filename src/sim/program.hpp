#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernel/sites.hpp"
#include "sim/context.hpp"
#include "sim/profile.hpp"

// A kernel and all that it calls, ready to run.
namespace ww::sim {

inline constexpr uint32_t kNowhere = UINT32_MAX;

/// Part of a frame's local memory.
struct Area {
    uint32_t offset = 0;
    uint32_t bytes = 0;
    std::optional<Slot> slot;  ///< a call's argument or result that is a register instead
};

/// A function that the device provides, such as vprintf: one lane's arguments to its result.
using Builtin = uint64_t (*)(Context&, uint32_t lane, std::span<const uint64_t> arguments);

/// Instructions that run one after another, and then one that may change which lanes go on, or where.
struct Run {
    enum class End : uint8_t { next, branch, indexed_branch, call, ret, exit, barrier, rendezvous };

    std::vector<Op> ops;
    End end = End::next;
    Op last;
    Demand demand;
    uint32_t instructions = 0;
    bool polls = false;   ///< reads something that another thread, or time, may change
    bool stores = false;  ///< writes something that another thread may read
    uint32_t path_site = SiteTable::kNone;
    uint32_t end_site = SiteTable::kNone;

    std::vector<uint32_t> targets;  ///< runs
    bool stay_at_target = false;    ///< after End::exit, the other lanes go to targets[0] and not to the next run
    uint32_t meeting = kNowhere;    ///< the run at which lanes that part here meet again

    uint32_t callee = kNowhere;  ///< a routine; with neither this nor a builtin, last.inputs[0] points to one
    Builtin builtin = nullptr;
    std::vector<Area> arguments;
    std::vector<Area> results;
};

/// A special register whose value is fixed for a warp's life.
struct FixedRegister {
    enum class Name : uint8_t {
        tid,
        ntid,
        ctaid,
        nctaid,
        laneid,
        warpid,
        nwarpid,
        smid,
        nsmid,
        lanemask_eq,
        lanemask_lt,
        lanemask_le,
        lanemask_gt,
        lanemask_ge,
        dynamic_smem_size,
        total_smem_size,
        aggr_smem_size,
        zero,
        grid_workspace,  ///< axis 0 is the upper half of its address
    };

    Name name = Name::zero;
    int axis = 0;
    Slot slot;
};

struct Routine {
    const ptx::Function* function = nullptr;
    std::vector<Run> runs;
    std::vector<std::byte> initial_frame;  ///< zeros and constants
    std::vector<FixedRegister> fixed;
    std::vector<std::pair<Slot, uint32_t>> local_addresses;  ///< constants that depend on where the frame lies
    std::vector<Area> parameters;
    std::vector<Area> results;
    uint32_t local_bytes = 0;
};

/// A module's __device__ and __constant__ variables, by name.
using Globals = std::map<std::string, uint64_t, std::less<>>;

/// Allocates and initializes them.
Globals load_globals(const ptx::Module& module, GlobalMemory& memory);

/// The address that stands for a function of `module`; nothing if it defines none of that name.
std::optional<uint64_t> function_address(const ptx::Module& module, std::string_view name);

struct Program {
    std::vector<Routine> routines;  ///< the kernel first
    std::map<uint64_t, uint32_t> by_address;
    std::vector<uint32_t> parameter_offsets;
    uint32_t parameter_bytes = 0;
    uint32_t static_shared = 0;
    uint32_t dynamic_shared_offset = 0;
    std::vector<std::optional<uint32_t>> shared_addresses;  ///< of SiteTable::shared_variables()
    bool reads_placement = false;                           ///< %smid or %warpid
};

struct DecodeOptions {
    Speeds speeds;
    uint64_t parameters = 0;  ///< where in global memory the kernel's parameters lie
    bool vectorize = true;    ///< false runs every lane through the scalar definitions
    bool allow_avx2 = true;   ///< where the CPU has it
};

/// Finds PTX statements in the source.
class Locator {
public:
    /// Both must outlive it.
    Locator(const ptx::Module& module, const FileMap& files) : module_(module), files_(files) {}

    SourceLine line_of(const ptx::Statement& statement) const;
    /// "line 12".
    std::string name_of(const ptx::Statement& statement) const;

private:
    const ptx::Module& module_;
    const FileMap& files_;
};

/// Throws Error, naming the instruction and its line, if the simulator cannot run all of it.
Program decode_program(const ptx::Module& module, const SiteTable& sites, const Globals& globals,
                       const DecodeOptions& options, const Locator& locator);

}  // namespace ww::sim
