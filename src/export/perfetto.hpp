#pragma once

#include "analysis/analysis.hpp"
#include "export/csv.hpp"

namespace ww {

/// Trace Event JSON, as Perfetto and chrome://tracing read it: a process for each SM, with tracks of blocks and a
/// track for each warp slot. Launches follow each other, since a capture does not hold the time between them.
void write_perfetto(const std::vector<const Analysis*>& launches, const Sink& sink);

}  // namespace ww
