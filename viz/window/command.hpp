#pragma once

#include "views/view_state.hpp"
#include "window/runs.hpp"

namespace ww::viz {

/// A shell command that draws figure.png as the window shows it. Each launch comes with the form that made it.
std::string command_to_draw(const std::vector<std::pair<LaunchForm, const Analysis*>>& launches,
                            const ViewState& state, bool is_dark);
/// The same for a capture with no launch.
std::string command_to_draw_timeline(const LaunchForm& form, const ViewState& state, bool is_dark);

}  // namespace ww::viz
