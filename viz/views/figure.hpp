#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "scene/scene.hpp"
#include "views/view_state.hpp"

namespace ww::viz {

/// Where a figure is to be shown.
struct Canvas {
    Size pixels{1920, 1080};
    const Theme* theme = &light_theme();
};

/// One run's view, or several runs compared. The runs and the state must outlive the scene.
Scene make_figure(const std::vector<const Analysis*>& runs, const ViewState& state, const Canvas& canvas);

}  // namespace ww::viz
