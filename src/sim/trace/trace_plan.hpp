#pragma once

#include <vector>

#include "kernel/sites.hpp"
#include "sim/exec/observer.hpp"

namespace ww::sim {

/// Where in a program the probes of one level would stand. A site that the level leaves out is SiteTable::kNone.
struct TracePlan {
    struct RunSites {
        uint32_t path = SiteTable::kNone;
        uint32_t end = SiteTable::kNone;
        bool may_begin_wait = false;
        uint32_t loop = SiteTable::kNone;  ///< the site of the WaitLoop that its end is in
        std::optional<bool> chosen_leave;  ///< at an exit from that loop
    };

    struct OpSites {
        uint32_t site = SiteTable::kNone;
        int64_t shift = 0;  ///< from the instruction's addresses to those of the group that it leads
        bool polls = false;
        uint32_t own = SiteTable::kNone;  ///< a wait or a signal that is not a run's end
    };

    std::span<const Site> sites;
    ProbeLevel level = ProbeLevel::schedule;
    uint64_t most_events = 0;    ///< of the launch, and so of any one block
    std::vector<RunSites> runs;  ///< by Run::number
    std::vector<OpSites> ops;    ///< by Op::number

    void watch(Watchlist& watchlist) const;
};

TracePlan plan_trace(const Program& program, const SiteTable& sites, ProbeLevel level, uint64_t most_events);

}  // namespace ww::sim
