#pragma once

#include "views/figure.hpp"

namespace ww::viz {

/// The overview of a mistake that no launch's trace shows, such as a fault or a failed call: its lines of source,
/// and the thread that made it. It is about the first of `findings`. An empty `title` leaves the computed one.
Scene make_failure_figure(const Capture& capture, const Findings& findings, const std::string& title,
                          const Canvas& canvas, const TextMetrics& metrics);

}  // namespace ww::viz
