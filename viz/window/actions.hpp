#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace ww::viz {

enum class Action {
    // The viewer's.
    play,
    previous_event,
    next_event,
    slower,
    faster,
    rewind,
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
    clear,
    // The workbench's.
    more_threads,
    fewer_threads,
    rerun,
    cancel,
    pin,
    open,
    go_to,
    save,
    copy_command,
    side_panel,
    present,
    help,
    quit,
};

struct Binding {
    std::string_view key;  ///< as SDL names it, or the character typed
    Action action;
    std::string_view help;  ///< empty for a second key that does the same as the one before
};

/// The one table behind the keyboard, the help screen and the buttons' hints.
inline constexpr auto kBindings = std::to_array<Binding>({
    {"Space", Action::play, "play or pause"},
    {",", Action::previous_event, "step back one event"},
    {".", Action::next_event, "step on one event"},
    {"<", Action::slower, "play slower"},
    {">", Action::faster, "play faster"},
    {"Home", Action::rewind, "back to the start"},
    {"+", Action::more_threads, "one more thread a block"},
    {"=", Action::more_threads, ""},
    {"-", Action::fewer_threads, "one thread fewer"},
    {"R", Action::rerun, "run again"},
    {"X", Action::cancel, "cancel the run"},
    {"B", Action::pin, "pin this run as A, or let it go"},
    {"O", Action::open, "open a file (or drop one here)"},
    {"L", Action::next_launch, "the program's next launch"},
    {"P", Action::save, "save the figure as a PNG"},
    {"C", Action::copy_command, "copy the command that draws it"},
    {"W", Action::zoom_in, "zoom in (or Ctrl+wheel)"},
    {"S", Action::zoom_out, "zoom out"},
    {"A", Action::pan_left, "pan left (or right-drag)"},
    {"D", Action::pan_right, "pan right"},
    {"Up", Action::scroll_up, "scroll up (or the wheel)"},
    {"Down", Action::scroll_down, "scroll down"},
    {"F", Action::fit, "fit the selection, or everything"},
    {"Tab", Action::next_view, "next view (or 1 to 9, and 0)"},
    {"G", Action::go_to, "go to a block or a thread"},
    {"PageUp", Action::previous_block, "previous block"},
    {"PageDown", Action::next_block, "next block"},
    {"[", Action::previous_warp, "previous warp"},
    {"]", Action::next_warp, "next warp"},
    {"Escape", Action::clear, "clear the selection and playhead"},
    {"K", Action::next_color, "colour by warp, SM or start"},
    {"T", Action::toggle_theme, "light or dark"},
    {"I", Action::side_panel, "show or hide the side panel"},
    {"F11", Action::present, "full screen, with large type"},
    {"?", Action::help, "this list"},
    {"F1", Action::help, ""},
    {"Q", Action::quit, "quit"},
});

constexpr std::optional<Action> action_for(std::string_view key) {
    for (const Binding& binding : kBindings) {
        if (binding.key == key) return binding.action;
    }
    return std::nullopt;
}

constexpr const Binding& binding_of(Action action) {
    size_t i = 0;
    while (kBindings.at(i).action != action) ++i;
    return kBindings[i];
}

}  // namespace ww::viz
