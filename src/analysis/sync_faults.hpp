#pragma once

#include "analysis/requests.hpp"

// Barriers and shuffles that not all of the threads concerned take part in.
namespace ww {

struct SplitBarrier {
    uint32_t site = 0;  ///< the barrier that `waiter` is at
    size_t waiter_warp = 0;
    uint32_t waiter_lane = 0;
    size_t other_warp = 0;
    uint32_t other_lane = 0;
    size_t other_event = 0;
    uint32_t other_site = 0;  ///< another barrier, or code past this one that the other thread reached without it
};

/// One for each barrier's line. A thread that returns before a barrier is no fault: it is not waited for.
std::vector<SplitBarrier> find_split_barriers(const Capture& capture, const Launch& launch);

struct BlindShuffle {
    AccessAt at;  ///< where an undefined value first came in
    LaneMask readers = 0;
    LaneMask absent = 0;  ///< the lanes that they read
};

/// One for each shuffle's line. A reduction may read lanes that take no part, so long as nothing from them reaches
/// its first lane.
std::vector<BlindShuffle> find_blind_shuffles(const Launch& launch);

/// The lane that `lane` reads in a shuffle's event; nothing if it keeps its own value.
std::optional<uint32_t> shuffle_source(const Launch& launch, const Event& event, uint32_t lane);

}  // namespace ww
