#pragma once

#include "views/subject.hpp"

namespace ww::viz {

/// What the subject's warp did with its lanes. A guard is not told of as a loss.
Message lanes_title(const Subject& subject);

}  // namespace ww::viz
