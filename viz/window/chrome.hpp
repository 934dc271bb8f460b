#pragma once

#include <optional>
#include <string>

#include "scene/scene.hpp"
#include "views/view_state.hpp"

// What the window draws over and around a figure.
namespace ww::viz {

inline constexpr double kTabBarHeight = 60;

void draw_tabs(Scene& scene, View current, const std::string& message);
std::optional<View> tab_at(Point point);
void draw_tooltip(Scene& scene, Point pointer, const std::string& text);
void draw_help(Scene& scene);

}  // namespace ww::viz
