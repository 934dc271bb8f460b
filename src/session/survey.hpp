#pragma once

#include "session/backend.hpp"
#include "sim/cost/prices.hpp"

namespace ww::session {

/// Its registers, and what ptxas says that it spills; nothing of that without a toolkit.
sim::MachineCode machine_code_of(const Kernel& kernel, const Device& device, uint32_t registers);

/// What a call will ask of the device, from some of its blocks, which are simulated on a copy of its inputs. If
/// that cannot be done, the workload says why.
Workload survey(Backend& backend, const Call& call, const sim::Profile& profile, uint64_t most_instructions);

}  // namespace ww::session
