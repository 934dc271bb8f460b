#pragma once

#include "views/figure.hpp"

namespace ww::viz {

/// The program view, which is of a whole capture, even one with no recorded launch. `run` is that which the window
/// has open, if any.
Scene make_program_figure(const Capture& capture, const Analysis* run, const ViewState& state, const Canvas& canvas,
                          const TextMetrics& metrics);

/// When the last of a program's work ends.
Nanoseconds end_of_program(const Capture& capture);
/// The part of the view's width that shows those nanoseconds.
Span part_of_program(const Capture& capture, Span time);

}  // namespace ww::viz
