#pragma once

#include <string>
#include <vector>

#include "views/subject.hpp"

namespace ww::viz {

inline constexpr Size kSlide{1920, 1080};

/// Where a figure is to be shown.
struct Canvas {
    Size pixels = kSlide;
    const Theme* theme = &light_theme();
    bool transparent = false;
    bool is_slide = false;
};

/// An empty scene for it. Any has room for a 1440×1000 layout, and a 16:9 one is laid out as 1920×1080. A slide is
/// laid out smaller, so that all of it is drawn larger, though less so if it `is_crowded`.
Scene blank_scene(const Canvas& canvas, const TextMetrics& metrics, bool is_crowded = false);

/// The view that a figure of `runs` really draws, which for the overview is the most telling one.
const View& view_within(const std::vector<const Analysis*>& runs, ViewId view);
/// What that view draws of one of them.
Subject subject_within(const std::vector<const Analysis*>& runs, size_t run, const ViewState& state);

/// One run's view, or several runs compared. The runs, the state and the metrics must outlive the scene.
Scene make_figure(const std::vector<const Analysis*>& runs, const ViewState& state, const Canvas& given,
                  const TextMetrics& metrics);

}  // namespace ww::viz
