#pragma once

#include "analysis/analysis.hpp"
#include "analysis/excerpts.hpp"
#include "scene/scene.hpp"

// Source beside a picture. A long line is wrapped, and never cut off.
namespace ww::viz {

/// What the run's kernel should have of a figure that is so wide; 0 if there is no source.
double listing_width(const Scene& scene, const Analysis& run, double whole_width);

/// What those lines take at the smallest size.
double listing_height(const Scene& scene, const Capture& capture, const Lines& lines, double width);

/// The cited lines in their colours, among as many of the `context` as fit, from the top of `room`.
void draw_listing(Scene& scene, const Rect& room, const Capture& capture, const Lines& context,
                  const std::vector<Citation>& cited);
/// With the run's kernel for the context.
void draw_listing(Scene& scene, const Rect& room, const Analysis& run, const std::vector<Citation>& cited);

}  // namespace ww::viz
