#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace ww::viz {

enum class Action {
    zoom_in,
    zoom_out,
    pan_left,
    pan_right,
    scroll_up,
    scroll_down,
    fit,
    next_view,
    previous_block,
    next_block,
    previous_warp,
    next_warp,
    next_launch,
    next_color,
    toggle_theme,
    save,
    help,
    clear,
    quit,
};

struct Binding {
    std::string_view key;  ///< as SDL names it, or the character typed
    Action action;
    std::string_view help;
};

/// The one table behind both the keyboard and the help screen.
inline constexpr auto kBindings = std::to_array<Binding>({
    {"W", Action::zoom_in, "zoom in at the pointer (or Ctrl+wheel)"},
    {"S", Action::zoom_out, "zoom out"},
    {"A", Action::pan_left, "pan left (or drag with the right button)"},
    {"D", Action::pan_right, "pan right"},
    {"Up", Action::scroll_up, "scroll the rows up (or the wheel)"},
    {"Down", Action::scroll_down, "scroll the rows down"},
    {"F", Action::fit, "show everything again"},
    {"Tab", Action::next_view, "next view (or its number)"},
    {",", Action::previous_block, "previous block"},
    {".", Action::next_block, "next block"},
    {"[", Action::previous_warp, "previous warp"},
    {"]", Action::next_warp, "next warp"},
    {"L", Action::next_launch, "next launch"},
    {"C", Action::next_color, "colour the grid by warp, SM or start time"},
    {"T", Action::toggle_theme, "light or dark"},
    {"P", Action::save, "save this figure as a PNG"},
    {"?", Action::help, "this list"},
    {"Escape", Action::clear, "clear the selection"},
    {"Q", Action::quit, "quit"},
});

constexpr std::optional<Action> action_for(std::string_view key) {
    for (const Binding& binding : kBindings) {
        if (binding.key == key) return binding.action;
    }
    return std::nullopt;
}

}  // namespace ww::viz
