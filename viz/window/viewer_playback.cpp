// The viewer's playhead.

#include <algorithm>
#include <cmath>

#include "views/playhead.hpp"
#include "window/viewer.hpp"

namespace ww::viz {

Span Viewer::playback_range() const {
    Span range{INFINITY, 0};
    for (size_t run = 0; run < page().size(); ++run) {
        const Span own = playback_span(subject_within(page(), run, state_), shown_view());
        range = {std::min(range.from, own.from), std::max(range.to, own.to)};
    }
    return range;
}

void Viewer::seek(Nanoseconds time) {
    const Span range = playback_range();
    state_.playhead = Nanoseconds{std::clamp(time.count, range.from, range.to)};
    changed();
}

void Viewer::toggle_playing() {
    playing_ = !playing_;
    const Span range = playback_range();
    if (playing_ && (!state_.playhead || state_.playhead->count < range.from || state_.playhead->count >= range.to))
        seek({range.from});
}

void Viewer::advance(double seconds) {
    // Launches last from microseconds to seconds, so every view takes this long at normal speed.
    constexpr double kSecondsToPlay = 8;
    if (!playing_) return;
    const Span range = playback_range();
    const double time =
        state_.playhead.value_or(Nanoseconds{}).count + range.length() * speed_ * seconds / kSecondsToPlay;
    seek({time});
    playing_ = time < range.to;
}

void Viewer::step_event(int direction) {
    playing_ = false;
    const Span range = playback_range();
    const Nanoseconds now = state_.playhead.value_or(Nanoseconds{direction > 0 ? range.from - 1 : range.to + 1});
    std::optional<Nanoseconds> nearest;
    for (size_t run = 0; run < page().size(); ++run) {
        const auto moment = neighbouring_event(subject_within(page(), run, state_), shown_view(), now, direction);
        if (moment && (!nearest || (*moment < *nearest) == (direction > 0))) nearest = moment;
    }
    if (nearest) seek(*nearest);
}

}  // namespace ww::viz
