#pragma once

#include "replay/rehearsal.hpp"
#include "sim/cost/prices.hpp"

namespace ww::replay {

/// What the whole of a launch takes, from as many blocks, spread over its grid, as the plan allows. Not known if
/// none of them finishes. Throws Error if the simulator cannot run the kernel.
Workload survey(RehearsalPlan plan, const sim::Profile& profile, const Resources& resources,
                const sim::MachineCode& code);

}  // namespace ww::replay
