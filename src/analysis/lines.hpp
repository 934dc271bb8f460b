#pragma once

#include <map>

#include "analysis/analysis.hpp"

namespace ww {

/// What was recorded at one source line.
struct LineTotals {
    uint64_t visits = 0;  ///< by a warp, to any site on the line
    uint64_t lanes = 0;   ///< active in those visits
    uint64_t branches = 0;
    uint64_t divergent_branches = 0;
    uint64_t barrier_arrivals = 0;
    double barrier_wait = 0;  ///< cycles
    Traffic global;
    Traffic shared;

    double lane_use() const { return share(lanes, visits * kWarpSize); }
};

/// The lines that any recorded warp passed a site on.
std::map<SourceLine, LineTotals> totals_by_line(const Analysis& analysis);

}  // namespace ww
