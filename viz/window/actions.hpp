#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/phrase.hpp"

namespace ww::viz {

enum class Action {
    // The viewer's.
    play,
    previous_event,
    next_event,
    previous_of_thread,
    next_of_thread,
    step_over,
    step_out,
    slower,
    faster,
    rewind,
    to_end,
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
    toggle_slide,
    toggle_code,
    go_back,
    clear,
    // The workbench's.
    more_threads,
    fewer_threads,
    rerun,
    cancel,
    pin,
    open,
    editor,
    new_draft,
    save_draft,
    previous_lesson,
    next_lesson,
    close_pane,
    next_language,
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
    Phrase help;  ///< empty for a second key that does the same as the one before
};

/// The one table behind the keyboard, the help screen and the buttons' hints.
inline constexpr auto kBindings = std::to_array<Binding>({
    {"Space", Action::play, phrase("play or pause")},
    {",", Action::previous_event, phrase("step back one event, line or phase")},
    {"Left", Action::previous_event, {}},
    {".", Action::next_event, phrase("step on one event, line or phase")},
    {"Right", Action::next_event, {}},
    {"M", Action::previous_of_thread, phrase("the selected thread's previous line")},
    {"N", Action::next_of_thread, phrase("the selected thread's next line")},
    {"J", Action::step_over, phrase("jump over a call")},
    {"U", Action::step_out, phrase("out of the loop, or of the function")},
    {"<", Action::slower, phrase("play slower")},
    {">", Action::faster, phrase("play faster")},
    {"Home", Action::rewind, phrase("back to the start")},
    {"End", Action::to_end, phrase("on to the end")},
    {"+", Action::more_threads, phrase("one more thread per block")},
    {"=", Action::more_threads, {}},
    {"-", Action::fewer_threads, phrase("one thread fewer")},
    {"R", Action::rerun, phrase("run again")},
    {"Ctrl+Enter", Action::rerun, phrase("the same, from the editor")},
    {"X", Action::cancel, phrase("cancel the run")},
    {"B", Action::pin, phrase("pin this run to compare with, or let it go")},
    {"O", Action::open, phrase("open a file (or drop one here)")},
    {"F5", Action::editor, phrase("show or hide the editor")},
    {"Ctrl+N", Action::new_draft, phrase("an empty file, to paste a kernel into")},
    {"Ctrl+S", Action::save_draft, phrase("save the editor's text")},
    {"F6", Action::previous_lesson, phrase("the lessons' previous figure")},
    {"F7", Action::next_lesson, phrase("the lessons' next figure")},
    {"Ctrl+W", Action::close_pane, phrase("close the lesson or the output")},
    {"L", Action::next_launch, phrase("the program's next launch")},
    {"P", Action::save, phrase("save the figure as a PNG")},
    {"C", Action::copy_command, phrase("copy the command that draws it")},
    {"W", Action::zoom_in, phrase("zoom in (or Ctrl+wheel)")},
    {"S", Action::zoom_out, phrase("zoom out")},
    {"A", Action::pan_left, phrase("pan left (or right-drag)")},
    {"D", Action::pan_right, phrase("pan right")},
    {"Up", Action::scroll_up, phrase("scroll up (or the wheel)")},
    {"Down", Action::scroll_down, phrase("scroll down")},
    {"F", Action::fit, phrase("fit the selection, or everything")},
    {"Tab", Action::next_view, phrase("next view; each tab names its own key")},
    {"G", Action::go_to, phrase("go to a block or a thread")},
    {"PageUp", Action::previous_block, phrase("previous block")},
    {"PageDown", Action::next_block, phrase("next block")},
    {"[", Action::previous_warp, phrase("previous warp")},
    {"]", Action::next_warp, phrase("next warp")},
    {"Z", Action::go_back, phrase("undo the last click")},
    {"Backspace", Action::go_back, {}},
    {"Escape", Action::clear, phrase("clear the selection and playhead")},
    {"K", Action::next_color, phrase("colour by warp, SM or start")},
    {"T", Action::toggle_theme, phrase("light or dark")},
    {"F8", Action::toggle_slide, phrase("as a slide, or in full")},
    {"F9", Action::toggle_code, phrase("with the source beside it, or without")},
    {"F10", Action::next_language, phrase("the next language")},
    {"I", Action::side_panel, phrase("show or hide the side panel")},
    {"F11", Action::present, phrase("full screen, with large type")},
    {"?", Action::help, phrase("this list")},
    {"F1", Action::help, {}},
    {"Q", Action::quit, phrase("quit")},
});

constexpr std::optional<Action> action_for(std::string_view key) {
    for (const Binding& binding : kBindings) {
        if (binding.key == key) return binding.action;
    }
    return std::nullopt;
}

/// In the reader's language; empty for a second key.
std::string help_for(const Binding& binding);

constexpr const Binding& binding_of(Action action) {
    size_t i = 0;
    while (kBindings.at(i).action != action) ++i;
    return kBindings[i];
}

}  // namespace ww::viz
