#pragma once

#include "cli/options.hpp"

namespace ww::cli {

/// `warpwatch export`.
void export_capture(const Options& options);

}  // namespace ww::cli
