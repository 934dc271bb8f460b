// The viewer's playhead.

#include <algorithm>
#include <cmath>

#include "views/playback.hpp"
#include "window/viewer.hpp"

namespace ww::viz {

Span Viewer::playback_range() const { return viz::playback_range(page(), state_); }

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
    if (const auto moment = next_change(page(), state_, now, direction)) seek(*moment);
}

}  // namespace ww::viz
