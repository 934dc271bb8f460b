#pragma once

#include "analysis/stretches.hpp"
#include "scene/scene.hpp"

namespace ww::viz {

/// A lane's state looks the same in every view, and differs from the others without colour too.
BoxStyle style_of(const Theme& theme, LaneState state);
Phrase label_of(LaneState state);
LegendEntry legend_for(const Theme& theme, LaneState state);

/// Calls `visit(first, count)` for each run of neighbours among `lanes`, so that it can be drawn as one box.
void for_each_lane_run(LaneMask lanes, const auto& visit) {
    for (uint32_t first = 0, end = 0; first < kWarpSize; first = end) {
        for (end = first + 1; end < kWarpSize && has_lane(lanes, end) == has_lane(lanes, first);) ++end;
        if (has_lane(lanes, first)) visit(first, end - first);
    }
}

}  // namespace ww::viz
