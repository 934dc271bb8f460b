#pragma once

#include <span>

#include "analysis/analysis.hpp"

namespace ww {

enum class QuantityId : uint8_t {
    time,
    warps,
    idle_lanes,
    blocks,
    lane_use,
    barrier_wait,
    sectors,
    passes,
    occupancy,
    waves,
    threads,
    limiter,
    instructions,
    global_requests,
    shared_loads,
    local_requests,
    atomics,
    l2_bytes,
    dram_bytes,
};

/// Something that compared runs may differ in.
struct Quantity {
    QuantityId id;
    Phrase label;
    Value (*of)(const Analysis&);
    ViewId view = view_id::kTimeline;  ///< where a difference in it shows
    const char* released_name = nullptr;

    /// In JSON, where it may not change.
    const char* name() const { return released_name != nullptr ? released_name : label.one; }
};

/// In the order of a comparison's table.
std::span<const Quantity> quantities();

/// Sectors or passes per request: from its events, or else from its workload. 0 if there is none, or neither tells.
double units_per_request(const Analysis& run, MemorySpace space);
/// The same, or why there is no such number.
Value per_request(const Analysis& run, MemorySpace space);

}  // namespace ww
