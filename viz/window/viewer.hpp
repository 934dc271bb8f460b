#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/painter.hpp"
#include "views/figure.hpp"
#include "window/actions.hpp"

namespace ww::viz {

/// What one figure shows: a run, or several compared.
using Page = std::vector<const Analysis*>;

/// The window's whole behaviour, without SDL. Positions are in the window's pixels.
class Viewer {
public:
    /// The analyses must outlive the viewer.
    Viewer(std::vector<Page> pages, size_t first_page, ViewState state, const Theme& theme);
    Viewer(const Viewer&) = delete;  // the scene refers to the state
    Viewer& operator=(const Viewer&) = delete;

    void resize(Size pixels);
    void press(std::string_view key);
    void point_at(std::optional<Point> pointer);
    void click();
    void drag(Point distance);
    void scroll(double notches);
    void zoom(double factor);

    const ViewState& state() const { return state_; }
    bool wants_to_quit() const { return quit_; }
    std::string title() const;
    std::optional<Pick> hovered();
    /// The window's contents, painted again only as far as they changed.
    const Bitmap& frame();

private:
    void perform(Action action);
    void show(View view);
    void step_block(int step);
    void step_warp(int step);
    void pan(double across, double down);
    void save();
    void changed() { figure_.reset(); }

    double density() const;
    double bar_height() const;
    const Scene& figure();
    std::optional<Point> figure_pointer();
    std::optional<Viewport> viewport();

    std::vector<Page> pages_;
    size_t page_;
    ViewState state_;
    const Theme* theme_;
    Size size_{1280, 720};
    std::optional<Point> pointer_;
    std::string message_;
    bool help_ = false;
    bool quit_ = false;
    std::optional<Scene> figure_;
    bool painted_ = false;
    Bitmap backdrop_;
    Bitmap frame_;
};

}  // namespace ww::viz
