#pragma once

#include "views/subject.hpp"

namespace ww::viz {

/// How fast the launch computes, against the most that its arithmetic for each byte would allow.
void draw_roofline(Scene& scene, Rect room, const Subject& subject, const Limits& limits);

}  // namespace ww::viz
