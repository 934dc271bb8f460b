#pragma once

#include <optional>
#include <vector>

#include "capture/launch.hpp"

namespace ww {

enum class LaneState : uint8_t { running, other_path, at_barrier, exited, absent, unknown };

/// A time in which no lane of a warp changes state.
struct Stretch {
    Cycles start;
    Cycles end;
    LaneMask running = 0;
    LaneMask at_barrier = 0;
    LaneMask exited = 0;
    LaneMask absent = 0;
    bool unknown = false;           ///< its events were dropped
    std::optional<uint32_t> site;   ///< the path being run, or the barrier being waited at
    std::optional<uint32_t> split;  ///< the branch at which the warp divided, at this stretch's start
    LaneMask divided = 0;           ///< the lanes that came to that branch
    bool is_apart = false;          ///< some lanes run while others sit out, or those take their turn after them

    Cycles length() const { return end - start; }
    LaneMask other_path() const { return unknown ? 0 : ~(running | at_barrier | exited | absent); }
    LaneState state_of(uint32_t lane) const;
};

/// The life of `launch.warps[warp]`, without gaps. A warp issues for one group of lanes at a time, so the group
/// that passed a probe last is the one running.
std::vector<Stretch> stretches_of(const Launch& launch, size_t warp);

/// A warp's very first branch, if one side of it exits; otherwise null.
const Event* guard_event(const Launch& launch, size_t warp);

/// The lanes of `launch.warps[warp]` that exited at its very first branch, as a bounds guard has them do.
LaneMask turned_away(const Launch& launch, size_t warp);

}  // namespace ww
