#pragma once

#include "base/files.hpp"
#include "window/editor.hpp"
#include "window/inspector.hpp"
#include "window/widgets.hpp"

namespace ww::viz {

/// Lays out and draws all that surrounds the figure, and hands the pointer to the viewer.
class Controls {
public:
    Controls(Workbench& bench, Look& look) : bench_(bench), look_(look) {}

    /// One ImGui frame's worth. Returns where the figure goes.
    Rect draw(Size window);
    bool is_editing() const { return bench_.display.editor && editor_.has_keyboard(); }

private:
    const Theme& theme() const { return bench_.viewer().theme(); }

    // controls.cpp
    /// Off the top of `room`, in as many rows as they need.
    void draw_tabs(Rect& room, double bar);
    void draw_slider(float width);
    void draw_transport(const Rect& rect);
    void serve_figure(const Rect& rect);

    // toolbars.cpp
    void draw_toolbar(const Rect& rect);
    void draw_launch_bar(const Rect& rect);
    void draw_lesson_menu();
    bool draw_kernel_choice();

    // panes.cpp. Each takes its place off `room`.
    void draw_editor_pane(Rect& room);
    void draw_lower_pane(Rect& room);

    // side_panel.cpp
    void draw_side_panel(const Rect& rect);
    void draw_inspector();
    void draw_findings();
    void draw_source();

    // dialogs.cpp
    void draw_error(const Rect& figure);
    void draw_help(const Rect& window);
    void draw_file_chooser(const Rect& window);

    Workbench& bench_;
    Look& look_;

    Editor editor_;
    double editor_share_ = 0.4;  ///< of the window's width
    std::string typed_name_;
    std::string typed_options_;
    Words shown_options_;  ///< that `typed_options_` was made from

    std::string go_block_;
    std::string go_thread_;
    uint64_t listed_edition_ = 0;
    std::vector<ListedLine> source_;
    SourceLine followed_;  ///< the line that the source pane last scrolled to

    Path folder_;
    std::vector<std::pair<bool, std::string>> entries_;  ///< of that folder: whether it is a file, and its name
    std::string typed_path_;
};

}  // namespace ww::viz
