#pragma once

#include <atomic>
#include <chrono>
#include <functional>

#include "sim/exec/cluster.hpp"
#include "sim/exec/inspector.hpp"

namespace ww::sim {

struct GridOptions {
    uint32_t host_threads = 1;
    std::chrono::duration<double> timeout{30};  ///< for some block to finish
    const std::atomic<bool>* interrupted = nullptr;
    std::function<void(std::string_view)> on_print;  ///< at the end of each block's turn
    Inspector* inspector = nullptr;
};

/// Runs the launch's blocks, with the same outcome for any number of host threads unless they race. Stops early
/// when an audience says so or when interrupted. Throws the Error of the lowest block that fails.
void run_grid(LaunchState& launch, const GridOptions& options, const AudienceMaker& audience_for);

}  // namespace ww::sim
