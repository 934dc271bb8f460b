#pragma once

#include <memory>

#include "sim/exec/observer.hpp"

namespace ww::sim {

struct BlockResult;
struct LaunchState;

/// Follows every block of a launch, recorded or not, through an observer for each.
class Inspector {
public:
    Inspector() = default;
    Inspector(const Inspector&) = delete;
    Inspector& operator=(const Inspector&) = delete;
    virtual ~Inspector() = default;

    /// Adds what it wants to hear of to the watchlist. `launch` lasts only until the last block has finished.
    virtual void begin(LaunchState& launch) = 0;
    /// As a block starts, on any host thread.
    virtual std::shared_ptr<Observer> observe(uint64_t block) = 0;
    /// For one block at a time, cluster by cluster and then by rank; not for one that faults, nor any after it.
    virtual void finished(const BlockResult& result, Observer& observer) = 0;
};

}  // namespace ww::sim
