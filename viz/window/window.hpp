#pragma once

#include "window/viewer.hpp"

namespace ww::viz {

bool has_display();

/// Shows `viewer` until the user closes it. Throws Error if no window can be opened.
void run_window(Viewer& viewer);

}  // namespace ww::viz
