#pragma once

#include "analysis/comparison/comparison.hpp"
#include "scene/scene.hpp"

// How a slide compares times.
namespace ww::viz {

/// One run's time as a bar that fills `room` for the slowest, with its length written after it.
void draw_time_bar(Scene& scene, Rect room, const std::vector<const Analysis*>& runs, size_t run);

/// Whether the reason for their times is that some blocks leave lanes of a warp empty.
bool differ_in_filling(const std::vector<const Analysis*>& runs, const Comparison& comparison);

/// For such runs, one under another: a block's threads in their warps, and then the time.
void draw_filling(Scene& scene, Rect room, const std::vector<const Analysis*>& runs, const Comparison& comparison);

}  // namespace ww::viz
