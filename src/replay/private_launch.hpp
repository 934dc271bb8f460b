#pragma once

#include "replay/replica.hpp"
#include "sim/exec/launch_state.hpp"
#include "sim/globals.hpp"

namespace ww::replay {

/// A launch made ready for the simulator, on a replica of the memory of whichever device runs it for real.
struct PrivateLaunch {
    /// `job` must outlive it. Among `memory`, variables have the names that the job's module has for them. Throws
    /// Error if the simulator cannot run the kernel.
    PrivateLaunch(const Job& job, const std::vector<Bytes>& arguments, const Device& device,
                  const std::vector<Allocation>& memory, Replica& replica);
    PrivateLaunch(const PrivateLaunch&) = delete;  // its parts refer to each other
    PrivateLaunch& operator=(const PrivateLaunch&) = delete;

    uint64_t parameters_at;
    sim::Globals globals;
    SiteTable sites;
    sim::Program program;
    Bytes parameters;  ///< as the kernel sees them
    sim::LaunchState state;
};

}  // namespace ww::replay
