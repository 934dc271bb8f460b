#pragma once

#include "sim/cost/cost_observer.hpp"
#include "sim/cost/estimator.hpp"
#include "sim/cost/prices.hpp"
#include "sim/exec/grid.hpp"
#include "sim/simulator.hpp"

namespace ww::sim {

/// What timing a launch takes, beside running it.
struct Costing {
    const Profile& profile;
    const Prices& prices;
    MemorySystem::Conditions memory;
    DeviceClock& clock;
    Estimator::Hindsight& hindsight;

    TimingModel::Conditions conditions_of(const LaunchState& state, uint64_t most_events = 0) const;
    Estimator estimator_for(const LaunchState& state) const;
    std::shared_ptr<CostObserver> observer_for(const LaunchState& state, uint64_t block) const;
};

/// `footprint` is the bytes of the buffers that the launch is given.
MemorySystem::Conditions memory_conditions(const Profile& profile, const LaunchShape& shape,
                                           const Resources& resources, uint64_t footprint);
/// What a trip to memory is taken to cost, before the caches have been asked.
double far_latency(const Speeds& speeds, const MemorySystem::Conditions& memory);

/// A cluster's blocks, as they are handed over one by one.
struct Gathered {
    uint32_t blocks = 0;
    uint64_t instructions = 0;
    BlockDemand demand;
    std::vector<BlockTrace> traces;

    /// Gives them all, once `result` is the last.
    std::optional<Gathered> add(const LaunchShape& shape, const BlockResult& result, BlockDemand more);
};

/// And what recording it takes.
struct Recording {
    Costing costing;
    const SiteTable& sites;
    const ProbeChoice& probes;
    Resources resources;
};

/// Runs a launch with the cost observer on a sample of its blocks, and returns its time; 0 if it is interrupted.
Workload time_launch(LaunchState state, const GridOptions& options, const Costing& costing);

/// Runs a launch under the cost and trace observers, and times what they saw.
Launch record_launch(LaunchState state, const GridOptions& options, const Recording& recording,
                     const Settings& settings);

}  // namespace ww::sim
