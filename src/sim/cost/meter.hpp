#pragma once

#include "sim/cost/memory_system.hpp"
#include "sim/cost/prices.hpp"

namespace ww::sim {

/// Adds up all that the timing model has served.
struct Meter {
    Tally tally;
    Table<Resource, double, kResources> cycles{};  ///< over all the schedulers or SMs that have it
    Tolls tolls{};
    uint64_t blocks = 0;
    double trips = 0;
    double trip_cycles = 0;

    Workload workload(const Profile& profile, const Prices& prices, const History& history,
                      double span_cycles) const;
};

/// Of a launch that does `work` times as much, in `time` times as long, on a GPU of which `workload` had the share
/// `part`.
Workload scaled(Workload workload, double work, double time, double part = 1);

}  // namespace ww::sim
