#pragma once

#include "window/workbench.hpp"

namespace ww::viz {

bool has_display();

/// Makes the window look at its workbench again. For any thread.
void wake_window();

/// Opens the window, calls `on_open`, and shows `bench` until the user closes it. Throws Error if there can be
/// none.
void run_window(Workbench& bench, const std::function<void()>& on_open);

}  // namespace ww::viz
