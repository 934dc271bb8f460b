#include "window/viewer.hpp"

#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/files.hpp"
#include "views/panel.hpp"
#include "window/chrome.hpp"

namespace ww::viz {
namespace {

/// `span` moved, and if need be shortened, to lie between 0 and 1.
Span confined(double from, double length) {
    length = std::min(length, 1.0);
    from = std::clamp(from, 0.0, 1 - length);
    return {from, from + length};
}

Span zoomed(Span span, double anchor, double length) { return confined(span.at(anchor) - anchor * length, length); }

template <class Enum>
Enum following(Enum value, size_t count) {
    return static_cast<Enum>((static_cast<size_t>(value) + 1) % count);
}

}  // namespace

Viewer::Viewer(std::vector<Page> pages, size_t first_page, ViewState state, const Theme& theme)
    : pages_(std::move(pages)), page_(first_page), state_(std::move(state)), theme_(&theme) {}

double Viewer::density() const { return std::min(size_.width / 1920, size_.height / 1080); }

double Viewer::bar_height() const { return std::round(kTabBarHeight * density()); }

const Scene& Viewer::figure() {
    if (!figure_) {
        figure_.emplace(make_figure(pages_[page_], state_, {{size_.width, size_.height - bar_height()}, theme_}));
        painted_ = false;
    }
    return *figure_;
}

std::optional<Point> Viewer::figure_pointer() {
    if (!pointer_) return std::nullopt;
    return Point{pointer_->x / figure().density(), (pointer_->y - bar_height()) / figure().density()};
}

std::optional<Viewport> Viewer::viewport() {
    const auto pointer = figure_pointer();
    for (const Viewport& candidate : figure().viewports()) {
        if (pointer && candidate.rect.contains(*pointer)) return candidate;
    }
    if (figure().viewports().empty()) return std::nullopt;
    return figure().viewports().front();
}

std::optional<Pick> Viewer::hovered() {
    const auto pointer = figure_pointer();
    return pointer && !help_ ? figure().pick(*pointer) : std::nullopt;
}

std::string Viewer::title() const {
    const Launch& launch = pages_[page_].front()->launch;
    return fmt::format("warpwatch: {}{}: {}", launch.kernel,
                       pages_[page_].size() > 1 ? " compared" : to_string(launch.shape),
                       kViewNames[static_cast<size_t>(state_.view)]);
}

void Viewer::resize(Size pixels) {
    size_ = pixels;
    changed();
}

void Viewer::point_at(std::optional<Point> pointer) { pointer_ = pointer; }

void Viewer::press(std::string_view key) {
    message_.clear();
    if (key.size() == 1 && key[0] >= '1' && key[0] < '1' + static_cast<int>(kViewNames.size()))
        show(static_cast<View>(key[0] - '1'));
    if (const auto action = action_for(key)) perform(*action);
}

void Viewer::click() {
    if (!pointer_ || std::exchange(help_, false)) return;
    if (const auto tab = tab_at({pointer_->x / density(), pointer_->y / density()})) {
        show(*tab);
    } else if (const auto pick = hovered(); pick && pick->block) {
        state_.block = pick->block;
        state_.warp = pick->warp;
        state_.thread = pick->thread;
        changed();
    }
}

void Viewer::drag(Point distance) {
    if (const auto area = viewport()) {
        pan(-distance.x / figure().density() / area->rect.width,
            -distance.y / figure().density() / area->rect.height);
    }
}

void Viewer::scroll(double notches) { pan(0, -0.15 * notches); }

void Viewer::pan(double across, double down) {
    state_.across = confined(state_.across.at(across), state_.across.length());
    state_.down = confined(state_.down.at(down), state_.down.length());
    changed();
}

void Viewer::zoom(double factor) {
    const auto area = viewport();
    if (!area) return;
    const Rect& rect = area->rect;
    const auto pointer = figure_pointer();
    const Point anchor = pointer && rect.contains(*pointer) ? *pointer : rect.center();
    // Rows magnify first, until one of them fills the plot; from there on only time does.
    const double across = state_.across.length();
    const double down = state_.down.length();
    const double thinnest = 1 / area->most_zoom_y;
    const bool rows_move = factor > 1 ? down > thinnest * 1.001 : across >= std::pow(down, area->x_follows) * 0.999;
    const double width = across / (rows_move && area->most_zoom_y > 1 ? std::pow(factor, area->x_follows) : factor);
    state_.across =
        zoomed(state_.across, (anchor.x - rect.x) / rect.width, std::clamp(width, 1 / area->most_zoom_x, 1.0));
    if (rows_move)
        state_.down =
            zoomed(state_.down, (anchor.y - rect.y) / rect.height, std::clamp(down / factor, thinnest, 1.0));
    changed();
}

void Viewer::show(View view) {
    state_.view = view;
    state_.across = state_.down = {};
    changed();
}

void Viewer::step_block(int step) {
    const Subject subject(*pages_[page_].front(), state_, state_.view);
    const std::vector<Block>& blocks = subject.launch.blocks;
    const bool needs_events =
        state_.view >= View::lanes && state_.view != View::occupancy && subject.analysis.has_barrier_data();
    size_t block = subject.block;
    for (size_t tries = 0; tries < blocks.size(); ++tries) {
        block = (block + (step > 0 ? 1 : blocks.size() - 1)) % blocks.size();
        if (!needs_events || blocks[block].has_events) break;
    }
    state_.block = blocks[block].index;
}

void Viewer::step_warp(int step) {
    const Subject subject(*pages_[page_].front(), state_, state_.view);
    const uint32_t warps = subject.launch.shape.warps_per_block();
    state_.block = subject.launch.blocks[subject.block].index;
    state_.warp = (subject.warp + (step > 0 ? 1 : warps - 1)) % warps;
    state_.thread.reset();
}

void Viewer::save() {
    const std::string_view view = kViewNames[static_cast<size_t>(state_.view)];
    Path path = fmt::format("warpwatch-{}.png", view);
    for (int copy = 2; exists(path); ++copy) path = fmt::format("warpwatch-{}-{}.png", view, copy);
    try {
        write_file(path, encode_png(rasterize(make_figure(pages_[page_], state_, {.theme = theme_}))));
        message_ = "saved " + path.string();
    } catch (const Error& error) {
        message_ = error.what();
    }
}

void Viewer::perform(Action action) {
    switch (action) {
        case Action::zoom_in: zoom(1.4); break;
        case Action::zoom_out: zoom(1 / 1.4); break;
        case Action::pan_left: pan(-0.15, 0); break;
        case Action::pan_right: pan(0.15, 0); break;
        case Action::scroll_up: scroll(1); break;
        case Action::scroll_down: scroll(-1); break;
        case Action::fit: show(state_.view); break;
        case Action::next_view: show(following(state_.view, kViewNames.size())); break;
        case Action::previous_block: step_block(-1); break;
        case Action::next_block: step_block(1); break;
        case Action::previous_warp: step_warp(-1); break;
        case Action::next_warp: step_warp(1); break;
        case Action::next_launch: page_ = (page_ + 1) % pages_.size(); break;
        case Action::next_color:
            state_.color = following(std::max(state_.color, ColorBy::warp), kColorNames.size());
            break;
        case Action::toggle_theme: theme_ = theme_ == &light_theme() ? &dark_theme() : &light_theme(); break;
        case Action::save: save(); break;
        case Action::help: help_ = !help_; break;
        case Action::clear:
            if (!std::exchange(help_, false)) state_.block = state_.warp = state_.thread = std::nullopt;
            break;
        case Action::quit: quit_ = true; break;
    }
    changed();
}

const Bitmap& Viewer::frame() {
    const Scene& scene = figure();
    if (!std::exchange(painted_, true)) {
        backdrop_ = Bitmap(static_cast<int>(size_.width), static_cast<int>(size_.height), theme_->background);
        paint(scene, backdrop_, {0, bar_height()});
    }
    Scene chrome({size_.width / density(), size_.height / density()}, *theme_, density());
    draw_tabs(chrome, state_.view, message_.empty() ? "press ? for the keys" : message_);
    if (const auto pick = hovered(); pick && pointer_)
        draw_tooltip(chrome, {pointer_->x / density(), pointer_->y / density()}, pick->tooltip);
    if (help_) draw_help(chrome);
    frame_ = backdrop_;
    paint(chrome, frame_);
    return frame_;
}

}  // namespace ww::viz
