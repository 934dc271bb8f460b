#pragma once

#include "sim/program.hpp"

namespace ww::sim {

/// Works out what a run asks of its scheduler, and how long it takes a warp that has the SM to itself: the longest
/// chain of dependent instructions, since ptxas reorders the rest to overlap it.
void price_run(Run& run, const Speeds& speeds);

}  // namespace ww::sim
