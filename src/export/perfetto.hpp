#pragma once

#include "analysis/analysis.hpp"
#include "export/csv.hpp"

namespace ww {

/// Trace Event JSON, as Perfetto and chrome://tracing read it: a process for each SM, with tracks of blocks and a
/// track for each warp slot. A program has its host and its streams too, all on one clock. Launches that are not on
/// its timeline follow at the end.
void write_perfetto(const Capture& capture, std::vector<const Analysis*> launches, const Sink& sink);

}  // namespace ww
