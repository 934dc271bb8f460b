// The viewer's picture, its zoom and its keys. viewer_selection.cpp and viewer_playback.cpp have the rest.

#include "window/viewer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "views/panels/program.hpp"
#include "views/sweep_chart.hpp"

namespace ww::viz {
namespace {

constexpr double kZoomStep = 1.4;
constexpr double kPanStep = 0.15;  ///< of what is in sight
constexpr Span kSpeeds{1.0 / 64, 16};

/// `span` moved, and if need be shortened, to lie between 0 and 1.
Span confined(double from, double length) {
    length = std::min(length, 1.0);
    from = std::clamp(from, 0.0, 1 - length);
    return {from, from + length};
}

Span zoomed(Span span, double anchor, double length) { return confined(span.at(anchor) - anchor * length, length); }

/// Automatic looks like the first of the others, and so is followed by the second.
ColorBy color_after(ColorBy color) {
    return static_cast<ColorBy>((static_cast<size_t>(std::max(color, ColorBy::warp)) + 1) % kColorNames.size());
}

}  // namespace

void Viewer::show_pages(std::vector<Page> pages, size_t first) {
    const bool replaces = has_figure();
    timeline_ = nullptr;
    pages_ = std::move(pages);
    page_ = first;
    if (replaces) turn_to(first);
    if (!pages_.empty()) kernel_ = page().back()->launch.kernel;
    changed();
}

void Viewer::show_timeline(const Capture& capture) {
    if (has_figure()) show(view_id::kProgram);  // the first figure keeps the zoom that was asked for
    state_.view = view_id::kProgram;
    pages_.clear();
    page_ = 0;
    timeline_ = &capture;
    playing_ = false;
    reword();
}

void Viewer::turn_to(size_t page) {
    page_ = page;
    ++edition_;
    drop_stale_choices();
    playing_ = false;
    show(state_.view);
}

Subject Viewer::subject() const { return subject_within(page(), page().size() - 1, state_); }

void Viewer::changed() {
    figure_.reset();
    progress_.reset();
    hovered_.reset();
    measurement_.reset();
    ++revision_;
}

Scene Viewer::scene_for(Size pixels) const {
    if (chart_)
        return make_sweep_chart(*chart_, "", {.pixels = pixels, .theme = theme_, .is_slide = true}, typesetter_);
    if (timeline_ != nullptr)
        return make_program_figure(*timeline_, nullptr, state_,
                                   {.pixels = pixels, .theme = theme_, .is_slide = state_.slide}, typesetter_);
    return make_figure(page(), state_, {pixels, theme_}, typesetter_);
}

const Scene& Viewer::figure() {
    if (!figure_) figure_.emplace(scene_for(size_));
    return *figure_;
}

void Viewer::resize(Size pixels) {
    if (pixels.width == size_.width && pixels.height == size_.height) return;
    size_ = pixels;
    changed();
}

const Bitmap& Viewer::frame() {
    if (std::exchange(painted_revision_, revision_) == revision_) return frame_;
    frame_.width = static_cast<int>(size_.width);
    frame_.height = static_cast<int>(size_.height);
    frame_.pixels.resize(static_cast<size_t>(frame_.width) * frame_.height);
    fill(frame_, theme_->background);
    paint(figure(), typesetter_, frame_);
    return frame_;
}

std::string Viewer::slide() const { return encode_png(rasterize(scene_for(kSlide), typesetter_)); }

std::optional<Point> Viewer::figure_pointer() {
    if (!pointer_) return std::nullopt;
    const Point at = *pointer_;
    return Point{at.x / figure().density(), at.y / figure().density()};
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
    if (!pointer) return std::nullopt;
    if (!hovered_ || hovered_->first.x != pointer->x || hovered_->first.y != pointer->y)
        hovered_ = {*pointer, figure().pick(*pointer)};
    return hovered_->second;
}

void Viewer::measure(Point start) {
    const double density = figure().density();
    const auto pointer = figure_pointer();
    for (const Viewport& area : figure().viewports()) {
        if (!pointer || area.length == 0 || !area.rect.contains({start.x / density, start.y / density})) continue;
        const auto [left, right] =
            std::minmax({start.x / density, std::clamp(pointer->x, area.rect.x, area.rect.right())});
        const double length = (right - left) / area.rect.width * area.length;
        const std::string time = to_string(Nanoseconds{area.ghz > 0 ? length / area.ghz : length});
        measurement_ = {
            {left * density, area.rect.y * density, (right - left) * density, area.rect.height * density},
            area.ghz > 0 ? tr("{cycles} ({time})", Cycles{std::llround(length)}, time) : time};
    }
}

void Viewer::drag(Point distance) {
    if (const auto area = viewport()) {
        pan(-distance.x / figure().density() / area->rect.width,
            -distance.y / figure().density() / area->rect.height);
    }
}

void Viewer::scroll(double notches) { pan(0, -kPanStep * notches); }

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

/// Pressed again, or with nothing selected, it shows everything.
void Viewer::fit() {
    const auto area = viewport();
    const std::pair before{state_.across, state_.down};
    state_.across = state_.down = {};
    if (!area || !area->selection) return;
    const auto around = [](double from, double length, double most_zoom) {
        const double wider = std::max(1.5 * length, 1 / most_zoom);
        return confined(from + length / 2 - wider / 2, wider);
    };
    const Rect& part = *area->selection;
    const std::pair fitted{around(part.x, part.width, area->most_zoom_x),
                           around(part.y, part.height, area->most_zoom_y)};
    if (fitted != before) std::tie(state_.across, state_.down) = fitted;
}

void Viewer::adopt(ViewState state) {
    state_ = std::move(state);
    before_clicks_.clear();
    changed();
}

void Viewer::show_chart(Sweep sweep) {
    changed();
    chart_ = std::move(sweep);
}

void Viewer::reword() {
    ++edition_;
    changed();
}

void Viewer::show(ViewId view) {
    chart_.reset();
    state_.view = view;
    state_.across = state_.down = {};
    state_.line.reset();
    changed();
}

/// These say whether the action was theirs.
bool Viewer::change_picture(Action action) {
    switch (action) {
        case Action::zoom_in: zoom(kZoomStep); break;
        case Action::zoom_out: zoom(1 / kZoomStep); break;
        case Action::pan_left: pan(-kPanStep, 0); break;
        case Action::pan_right: pan(kPanStep, 0); break;
        case Action::scroll_up: scroll(1); break;
        case Action::scroll_down: scroll(-1); break;
        case Action::fit: fit(); break;
        case Action::toggle_theme: theme_ = theme_ == &light_theme() ? &dark_theme() : &light_theme(); break;
        case Action::toggle_slide: state_.slide = !state_.slide; break;
        default: return false;
    }
    return true;
}

bool Viewer::change_choice(Action action) {
    switch (action) {
        case Action::play: toggle_playing(); break;
        case Action::previous_event: step_event(-1); break;
        case Action::next_event: step_event(1); break;
        case Action::previous_of_thread:
        case Action::next_of_thread:
        case Action::step_over:
        case Action::step_out: follow_thread(action); break;
        case Action::slower: speed_ = kSpeeds.clamp(speed_ / 2); break;
        case Action::faster: speed_ = kSpeeds.clamp(speed_ * 2); break;
        case Action::rewind: seek_part(0); break;
        case Action::to_end: seek_part(1); break;
        case Action::next_view: show(view_after(state_.view).id); break;
        case Action::previous_block: step_block(-1); break;
        case Action::next_block: step_block(1); break;
        case Action::previous_warp: step_warp(-1); break;
        case Action::next_warp: step_warp(1); break;
        case Action::next_launch: turn_to((page_ + 1) % pages_.size()); break;
        case Action::next_color: state_.color = color_after(state_.color); break;
        case Action::toggle_code: state_.code = !state_.code; break;
        case Action::go_back: go_back(); break;
        case Action::clear: clear(); break;
        default: return false;
    }
    return true;
}

void Viewer::perform(Action action) {
    if (change_picture(action) || (!pages_.empty() && change_choice(action))) changed();
}

}  // namespace ww::viz
