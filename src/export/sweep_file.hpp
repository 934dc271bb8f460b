#pragma once

#include <string>
#include <string_view>

#include "analysis/sweep.hpp"

namespace ww {

std::string sweep_csv(const Sweep& sweep);

/// Holds all of the sweep, so that it can be charted again on another machine. Add keys, and rename none.
std::string sweep_json(const Sweep& sweep);

/// Throws InputError if `text` is not what sweep_json writes.
Sweep parse_sweep(std::string_view text);

}  // namespace ww
