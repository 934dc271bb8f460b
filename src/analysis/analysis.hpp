#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "analysis/findings/kinds.hpp"
#include "analysis/residency.hpp"
#include "analysis/traffic.hpp"
#include "capture/capture.hpp"

namespace ww {

struct IndexMap;
struct ProgramSchedule;
struct SmInterior;
namespace values {
struct Study;
}

/// What happened at one site, over all recorded warps. Sums of time are in cycles.
struct SiteTotals {
    uint64_t visits = 0;
    uint64_t lanes = 0;  ///< active in those visits
    uint64_t divergent = 0;
    double idle_lane_cycles = 0;  ///< lanes set aside or exited, until the warp next divided
    double wait = 0;              ///< at a barrier
    double lost = 0;              ///< of that, before the last warp arrived
    size_t worst_warp = 0;        ///< position in Launch::warps of the clearest example
};

/// Sums over the warps that have events.
struct Totals {
    uint64_t branches = 0;
    uint64_t divergent_branches = 0;
    uint64_t barrier_arrivals = 0;
    uint64_t waits = 0;              ///< those, and all others
    double barrier_wait = 0;         ///< cycles, in waits of every kind
    double warp_cycles = 0;          ///< lifetimes, as far as they were recorded
    double working_cycles = 0;       ///< of those, outside barriers
    double running_lane_cycles = 0;  ///< lanes running, over working_cycles
    std::vector<SiteTotals> sites;
};

/// Everything that reports and figures say about one launch. The capture must outlive it.
struct Analysis {
    Analysis(const Capture& whole, size_t launch_index);
    Analysis(const Analysis&) = delete;  // its parts refer to each other
    Analysis& operator=(const Analysis&) = delete;

    const Capture& capture;
    const Launch& launch;
    size_t index;
    Schedule schedule;
    Totals totals;
    MemoryTotals memory;
    Residency residency;
    std::optional<Limits> limits;
    size_t most_divergent_warp = 0;  ///< position in Launch::warps; a partial warp if none diverged
    size_t most_waiting_block = 0;   ///< position in Launch::blocks
    Findings findings;               ///< in order of rank
    /// So that a block is worked out once, and not for every frame.
    mutable std::shared_ptr<const values::Study> last_study;
    mutable std::shared_ptr<const IndexMap> last_index_map;
    mutable std::shared_ptr<const SmInterior> last_sm_interior;
    mutable std::shared_ptr<const ProgramSchedule> program;

    bool has_barrier_data() const { return launch.level >= ProbeLevel::barriers; }
    bool has_branch_data() const { return launch.level >= ProbeLevel::branches; }
    bool has_memory_data() const { return launch.level >= ProbeLevel::memory; }
    uint64_t idle_lanes() const {
        return saturating_mul(launch.shape.blocks(), launch.shape.idle_lanes_per_block());
    }
    /// The highest ranked of that kind, or null.
    const Finding* finding_of(const FindingKind* kind) const;
    /// The share of warps' time that they spent at barriers.
    double barrier_share() const { return share(totals.barrier_wait, totals.warp_cycles); }
    /// The share of lanes that hold a thread.
    double lanes_filled() const;
    /// The share of lanes that were running while their warp worked; lanes_filled() without branch data.
    double lane_use() const;
    /// The share of an SM's warp slots that this launch can fill.
    double theoretical_occupancy() const;
    /// The share that held a warp, over the launch and the SMs that it used.
    double achieved_occupancy() const { return residency.mean() / capture.device.max_warps_per_sm(); }
};

}  // namespace ww
