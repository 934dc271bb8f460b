// What the views of blocks say of their clusters. `block` is a position in Launch::blocks.
#pragma once

#include "scene/scene.hpp"
#include "views/subject.hpp"

namespace ww::viz {

/// Neighbouring clusters differ in it.
Color cluster_color(const Theme& theme, const Launch& launch, size_t block);
LegendEntry cluster_legend();

/// "cluster 2" or "cluster (2, 1)".
Message cluster_name(const Launch& launch, size_t block);
/// "cluster 2 took SMs 4, 5, 10 and 11", as far as its blocks were recorded.
Message cluster_seats(const Launch& launch, size_t block);

}  // namespace ww::viz
