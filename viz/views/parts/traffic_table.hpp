#pragma once

#include "views/parts/shown_request.hpp"

namespace ww::viz {

/// A bar for each source line's accesses, in sectors or passes per request, off the bottom of `room`.
void draw_traffic_table(Scene& scene, Rect& room, const ShownRequest& shown);

}  // namespace ww::viz
