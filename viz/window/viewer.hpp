#pragma once

#include "analysis/sweep.hpp"
#include "paint/painter.hpp"
#include "views/positions.hpp"
#include "window/actions.hpp"

namespace ww::viz {

/// One figure's runs: one, or several to compare.
using Page = std::vector<const Analysis*>;

/// A distance along a time axis that the user has dragged out.
struct Measurement {
    Rect rect;  ///< in pixels
    std::string text;
};

/// Looking at figures: the view, the zoom, the selection and the playhead. It knows nothing of SDL or of recording.
/// Points are in pixels from the figure's corner.
class Viewer {
public:
    Viewer(ViewState state, const Theme& theme)
        : state_(std::move(state)), shapes_(state_.shapes), theme_(&theme) {}

    /// The analyses must outlive the viewer, or the next call of this.
    void show_pages(std::vector<Page> pages, size_t first);
    /// In place of pages, for a capture with no launch. The same goes for it.
    void show_timeline(const Capture& capture);
    bool has_figure() const { return !pages_.empty() || timeline_ != nullptr; }
    const std::vector<Page>& pages() const { return pages_; }
    size_t page_number() const { return page_; }
    void turn_to(size_t page);
    /// Changes whenever the page does.
    uint64_t edition() const { return edition_; }

    // All that follows needs a figure, and what is about a launch needs a page.
    const Page& page() const { return pages_[page_]; }
    const ViewState& state() const { return state_; }
    const Theme& theme() const { return *theme_; }
    /// The latest run, as the view that is on screen sees it.
    Subject subject() const;

    void resize(Size pixels);
    /// The picture, which is painted again only when `revision` has changed.
    const Bitmap& frame();
    uint64_t revision() const { return revision_; }
    /// The same figure at the size of a slide, as a PNG file's bytes.
    std::string slide() const;

    void perform(Action action);
    void show(ViewId view);
    /// In place of all that was chosen.
    void adopt(ViewState state);
    /// As a slide, until a view or a page is chosen.
    void show_chart(Sweep sweep);
    /// For when the reader's language has changed.
    void reword();
    void point_at(std::optional<Point> pointer) { pointer_ = pointer; }
    std::optional<Pick> hovered();
    void click();
    /// From `start` to the pointer.
    void measure(Point start);
    const std::optional<Measurement>& measurement() const { return measurement_; }
    void drag(Point distance);
    void scroll(double notches);
    void zoom(double factor);

    /// Each index is linear, or has a number for each axis; `thread` may be empty. Throws InputError.
    void go_to(std::string_view block, std::string_view thread);
    void show_finding(const Finding& finding);
    /// Opens whichever view has most to say about a source line. The step view goes to the line's next step.
    void show_line(SourceLine line);

    bool is_playing() const { return playing_; }
    double speed() const { return speed_; }
    /// The times that playback runs through in this view, in nanoseconds.
    Span playback_range() const;
    void seek(Nanoseconds time);
    /// For a view that plays by positions, and not by time.
    Progress progress() const;
    void seek_position(uint32_t position);
    /// By time or by position, as the view plays.
    void seek_part(double fraction);
    /// Moves the playhead on, if it is playing.
    void advance(double seconds);

private:
    const Scene& figure();
    Scene scene_for(Size pixels) const;
    bool change_picture(Action action);
    bool change_choice(Action action);
    void changed();
    std::optional<Point> figure_pointer();
    std::optional<Viewport> viewport();
    void pan(double across, double down);
    void fit();
    void clear();
    void go_back();
    void select(const Pick& pick);
    void select_warp(size_t position);
    void step_block(int step);
    void step_warp(int step);
    void step_event(int direction);
    void follow_thread(Action action);
    void toggle_playing();
    void drop_stale_choices();

    std::vector<Page> pages_;
    const Capture* timeline_ = nullptr;
    size_t page_ = 0;
    ViewState state_;
    std::map<std::string, MatrixShape> shapes_;  ///< all that the user gave; the state has those that fit the page
    std::string kernel_;                         ///< that the state's step and phase are of
    const Theme* theme_;
    Size size_ = kSlide;
    std::optional<Point> pointer_;
    std::optional<std::pair<Point, std::optional<Pick>>> hovered_;  ///< the last answer, which may be slow to find
    std::vector<ViewState> before_clicks_;
    std::optional<Measurement> measurement_;
    bool playing_ = false;
    double speed_ = 1;
    double positions_owed_ = 0;  ///< the part of one that has been played

    Typesetter typesetter_;
    std::optional<Scene> figure_;
    std::optional<Sweep> chart_;
    mutable std::optional<Progress> progress_;
    Bitmap frame_;
    uint64_t edition_ = 1;
    uint64_t revision_ = 1;
    uint64_t painted_revision_ = 0;
};

}  // namespace ww::viz
