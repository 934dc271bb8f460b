#pragma once

#include <atomic>
#include <chrono>
#include <functional>

#include "sim/block.hpp"

namespace ww::sim {

struct GridOptions {
    uint32_t host_threads = 1;
    std::chrono::duration<double> timeout{30};  ///< for the oldest unfinished block
    const std::atomic<bool>* interrupted = nullptr;
};

/// Runs the launch's blocks on several host threads, as many at a time as would be resident, and hands their traces
/// to `consume` one at a time in the order of their indices. Stops early when `consume` returns false or when
/// interrupted. Throws the Error of the first block that fails.
void run_grid(const LaunchState& launch, const GridOptions& options,
              const std::function<bool(BlockTrace)>& consume);

}  // namespace ww::sim
