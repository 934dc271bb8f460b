#pragma once

#include "analysis/requests.hpp"

// Barriers that not all of the threads concerned take part in.
namespace ww {

struct SplitBarrier {
    uint32_t site = 0;  ///< the barrier that `waiter` is at
    size_t waiter_warp = 0;
    uint32_t waiter_lane = 0;
    size_t other_warp = 0;
    uint32_t other_lane = 0;
    size_t other_event = 0;
    uint32_t other_site = 0;  ///< another barrier, or code past this one that the other thread reached without it
    SourceLine branch;        ///< the last that it took before that code
};

/// One for each barrier's line. A thread that returns before a barrier is no fault: it is not waited for.
std::vector<SplitBarrier> find_split_barriers(const Capture& capture, const Launch& launch);

}  // namespace ww
