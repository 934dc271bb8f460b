#pragma once

#include "analysis/sweep.hpp"
#include "cli/options.hpp"

namespace ww::cli {

/// What one command of a lesson shows.
struct Exhibit {
    std::vector<Request> runs;  ///< captures, or launches for the simulator
    std::optional<Sweep> sweep;
    FigureOptions figure;
};

Exhibit exhibit_for(const std::vector<std::string>& command);

}  // namespace ww::cli
