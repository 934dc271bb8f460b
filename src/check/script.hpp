#pragma once

#include <set>

#include "capture/checks.hpp"
#include "kernel/job.hpp"
#include "race/instruction.hpp"
#include "sim/program/program.hpp"

namespace ww::check {

/// What the checks know of a kernel before it runs. It holds for every decoding of that kernel.
struct Script {
    static constexpr uint32_t kNone = UINT32_MAX;
    static constexpr uint8_t kChunk = 16;  ///< the bytes in which a transfer is followed

    /// What a load, store or atomic reaches, beside what race::Instruction has.
    struct Reach {
        uint32_t op = 0;
        Roots roots;
        uint32_t shared = kNone;  ///< the one array that its address comes from, in Script::shared
        checks::Extent local;     ///< likewise in its function's frame; of no bytes if there is none
        int64_t lowest = 0;       ///< its followers, and itself, lie from this offset
        int64_t end = 0;          ///< to this one
        bool is_follower = false;
        bool is_transfer = false;
        bool is_steered = false;  ///< whether it runs depends on what was read from memory
        bool is_copied = false;   ///< a load whose results are only stored again
        bool may_be_global = false;
    };

    struct SharedArray {
        Region region;  ///< one that is dynamic has no bytes here
        uint32_t offset = 0;
        bool is_dynamic = false;
    };

    Script(const Job& job, const sim::Program& program);

    race::Code code;
    std::vector<Reach> reaches;            ///< one for each of code.instructions
    std::vector<uint32_t> instruction_of;  ///< by Op::number; kNone for an op that is none of those
    std::vector<Site> places;              ///< by Op::number
    /// By Op::number: the instruction for the shared memory that a wgmma or a bulk copy uses. The copy's other end
    /// has the next one.
    std::map<uint32_t, uint32_t> transfers;
    std::vector<SharedArray> shared;
    /// By a routine's first run: the registers that it may add to before anything has set them.
    std::map<uint32_t, std::vector<sim::Slot>> unset;

    // The numbers that a thread's index may be compared with.
    std::set<Roots::value_type> compared_parameters;
    std::set<uint64_t> compared_constants;

    bool signals_to_host = false;  ///< it can tell the host, as it runs, that something is ready
};

}  // namespace ww::check
