#pragma once

#include <vector>

#include "views/figure.hpp"

// The moments of an animation.
namespace ww::viz {

/// The time in which any of the runs has something to show in the state's view, in nanoseconds.
Span playback_range(const std::vector<const Analysis*>& runs, const ViewState& state);

/// The next moment after `time`, or before it if `direction` is negative, at which the figure changes.
std::optional<Nanoseconds> next_change(const std::vector<const Analysis*>& runs, const ViewState& state,
                                       Nanoseconds time, int direction);

/// `count` moments from the start of `range` to its end; only its end if `count` is 1.
std::vector<Nanoseconds> even_moments(Span range, size_t count);

/// The first `most` moments of `range` at which the figure changes.
std::vector<Nanoseconds> changing_moments(const std::vector<const Analysis*>& runs, const ViewState& state,
                                          Span range, size_t most);

/// How a view's time axis runs.
struct TimeAxis {
    double origin = 0;  ///< nanoseconds into the launch
    double length = 0;  ///< nanoseconds; 0 if the view has no time axis
    double ghz = 1;     ///< of the SM that runs the block on show
};

TimeAxis time_axis(const std::vector<const Analysis*>& runs, const ViewState& state);

/// The part of that axis, as ViewState::across has it, on which a still figure should spend its width.
Span focus_of(const std::vector<const Analysis*>& runs, const ViewState& state);

}  // namespace ww::viz
