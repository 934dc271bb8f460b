#pragma once

#include "analysis/coverage.hpp"
#include "analysis/findings/finding.hpp"
#include "scene/scene.hpp"

namespace ww::viz {

/// A column of as many as fit, under the gallery's lesson if there is one. `leading` is what the figure is about.
void draw_finding_cards(Scene& scene, Rect room, const Findings& findings, const std::optional<Finding>& leading,
                        const std::string& lesson);

/// What was checked and what was not, off the bottom of `room`.
void draw_coverage(Scene& scene, Rect& room, const Scrutinies& scrutinies);

}  // namespace ww::viz
