#pragma once

#include "analysis/analysis.hpp"
#include "analysis/excerpts.hpp"
#include "scene/scene.hpp"

// Source beside a picture. A long line is wrapped, and never cut off.
namespace ww::viz {

/// Takes a place for the run's kernel off `room`: at its top for a short one, and otherwise at its left. It is
/// empty if there is no source.
Rect take_listing_room(const Scene& scene, Rect& room, const Analysis& run);

/// What those lines take at the smallest size.
double listing_height(const Scene& scene, const Capture& capture, const Lines& lines, double width);

/// The cited lines in their colours, among as many of the `context` as fit, from the top of `room`.
void draw_listing(Scene& scene, const Rect& room, const Capture& capture, const Lines& context,
                  const std::vector<Citation>& cited);
/// With the run's kernel for the context.
void draw_listing(Scene& scene, const Rect& room, const Analysis& run, const std::vector<Citation>& cited);

}  // namespace ww::viz
