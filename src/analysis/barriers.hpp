#pragma once

#include <vector>

#include "capture/launch.hpp"

namespace ww {

/// One opening of a barrier in one block.
struct BarrierRound {
    uint32_t site = 0;       ///< where the last warp arrived
    uint32_t last_warp = 0;  ///< in the block
    uint32_t arrivals = 0;
    Cycles first_arrival;
    Cycles last_arrival;
    Cycles lost;  ///< the time from each arrival to the last, added up
    /// Of that, what was lost to a warp with clearly more to do. Warps with equal work arrive one after another
    /// too, as do those that skip a line or two.
    Cycles uneven;
    bool is_equal = false;  ///< every warp is known to have come by the same way
};

/// The rounds of `launch.blocks[block]`, in time order, for as long as all its warps were recorded.
std::vector<BarrierRound> barrier_rounds(const Launch& launch, size_t block);

/// The time a warp spent in waits of every kind.
Cycles barrier_wait(const Launch& launch, const Warp& warp);

}  // namespace ww
