#pragma once

#include <vector>

#include "kernel/sites.hpp"
#include "sim/cost/demand.hpp"
#include "sim/exec/observer.hpp"
#include "sim/profile.hpp"

namespace ww::sim {

struct OpPrice {
    float start = 0;  ///< cycles into its run
    /// How many accesses its addresses are charged for. Of a shared_word_groups() group, which all conflict alike,
    /// the first pays for all.
    uint32_t accesses = 0;
    float tensor = 0;      ///< of a wgmma, which its run does not wait for
    bool is_free = false;  ///< even if it sleeps
};

/// What can be said of a program's time before it runs.
struct Prices {
    /// By Run::number: what it asks of its scheduler, and how long it takes a warp that has the SM to itself. That
    /// is the longest chain of dependent instructions, since ptxas reorders the rest to overlap it.
    std::vector<Demand> runs;
    std::vector<OpPrice> ops;     ///< by Op::number
    std::vector<uint32_t> timed;  ///< the ops whose time depends on an operand, or on other work
    /// By Run::number, for an exit from the wait of a grid sync: whether it is the lanes that jump that leave.
    std::map<uint32_t, bool> grid_exits;
    float far_latency = 0;  ///< of global memory

    /// Asks for the instructions whose price depends on what they are given.
    void watch(Watchlist& watchlist) const;
};

Prices prices_of(const Program& program, const SiteTable& sites, const Speeds& speeds);

}  // namespace ww::sim
