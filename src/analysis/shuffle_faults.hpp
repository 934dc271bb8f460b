#pragma once

#include "analysis/requests.hpp"

// Shuffles that not all of the lanes concerned take part in.
namespace ww {

struct BlindShuffle {
    enum class Cause : uint8_t {
        callers_left_out,  ///< the mask does not name the lanes that call it, which are `readers` and `absent` both
        sources_left_out,  ///< the mask does not name the lanes that are read
        no_thread,         ///< the block does not fill the warp
        stayed_away,       ///< they have returned, or are on another path
    };

    AccessAt at;  ///< where an undefined value first came in
    LaneMask readers = 0;
    LaneMask absent = 0;  ///< the lanes that they read
    LaneMask mask = 0;    ///< as the first reader gave it
    Cause cause = Cause::stayed_away;
};

/// One for each shuffle's line. A reduction may read lanes that take no part, so long as nothing from them reaches
/// its first lane.
std::vector<BlindShuffle> find_blind_shuffles(const Launch& launch);

/// The same in `launch.warps[warp]` alone.
std::vector<BlindShuffle> find_blind_shuffles(const Launch& launch, size_t warp);

/// The lane that `lane` reads in a shuffle's event; nothing if it keeps its own value.
std::optional<uint32_t> shuffle_source(const Launch& launch, const Event& event, uint32_t lane);

}  // namespace ww
