#pragma once

#include "analysis/coverage.hpp"
#include "cli/display.hpp"

namespace ww::cli {

struct PlacedFinding {
    Finding finding;
    std::optional<size_t> run;  ///< position among the launches reported; none for the host's, or one with no trace
};

/// Those of `launches` and of no launch. What can give wrong results comes first, and the rest go launch by launch.
std::vector<PlacedFinding> findings_in_order(const Capture& capture, const Runs& launches);

Scrutinies scrutinize(const Capture& capture, const Runs& launches);

}  // namespace ww::cli
