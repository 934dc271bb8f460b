#pragma once

#include "replay/replica.hpp"
#include "sim/exec/context.hpp"
#include "sim/exec/inspector.hpp"

// A GPU cannot be followed as the simulator can. So its launch is first simulated, on a private copy of its inputs.
namespace ww::replay {

struct Rehearsal {
    uint64_t instructions = 0;
    std::optional<sim::ThreadFault> fault;
};

struct RehearsalPlan {
    const Job& job;
    const std::vector<Bytes>& parameters;
    const Device& device;
    std::vector<Allocation> memory;
    Download download;
    uint64_t most_instructions = 0;
    /// Alone, the last block of a kernel whose blocks work together seems to read too early.
    bool inspects_last_block = false;
    /// If given, those of these that the plan allows are run in place of the first and the last.
    std::vector<uint64_t> clusters;
};

/// Runs the first blocks that the plan allows, and the last, where most overruns are. Throws Error if the simulator
/// cannot run the kernel.
Rehearsal rehearse(const RehearsalPlan& plan, sim::Inspector& inspector);

}  // namespace ww::replay
