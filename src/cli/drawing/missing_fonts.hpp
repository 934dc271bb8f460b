#pragma once

#include "paint/typesetter.hpp"
#include "scene/scene.hpp"

namespace ww::cli {

/// Names the package to install, once for each.
void warn_of_missing_fonts(const viz::Scene& scene, const viz::Typesetter& typesetter);

}  // namespace ww::cli
