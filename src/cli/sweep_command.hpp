#pragma once

#include "cli/options.hpp"

namespace ww::cli {

/// `warpwatch sweep`. Returns the exit status.
int run_sweep(const Options& options);

}  // namespace ww::cli
