#pragma once

#include <map>

#include "capture/launch.hpp"

// Tells a guard, which only leaves out the threads that have nothing to do, from paths that take turns.
namespace ww {

/// How warps divided at the branches of one line.
struct Splits {
    /// Lanes that go the same way lie apart, as odd and even ones do, or a loop lets them go a few at a time. Other
    /// splits follow an edge of the data or of the block, and no other order of the threads would avoid them.
    bool is_ragged = false;
    double in_turn = 0;    ///< cycles of the shorter side, where each has code of its own
    LaneMask workers = 0;  ///< the side that had more to do, in the first split

    /// Like `if (i < n)` or `if (threadIdx.x == 0)`, with no else.
    bool is_guard() const { return !is_ragged && in_turn == 0; }
};

/// Adds what `launch.warps[warp]` did to those lines that `lines` has already.
void add_splits(const Launch& launch, size_t warp, std::map<SourceLine, Splits>& lines);

}  // namespace ww
