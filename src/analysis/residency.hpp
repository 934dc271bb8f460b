#pragma once

#include <vector>

#include "analysis/schedule.hpp"

namespace ww {

/// The warps resident on an SM, averaged over the SMs that ran any, in each of `slices` equal parts of the time
/// from `from` to `to`. Warps are counted and not blocks, because a GPU frees a slot as soon as its warp exits.
std::vector<double> resident_warps(const Launch& launch, const Schedule& schedule, Nanoseconds from, Nanoseconds to,
                                   size_t slices);

}  // namespace ww
