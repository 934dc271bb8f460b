#pragma once

#include <algorithm>
#include <vector>

#include "sim/program/program.hpp"

// What a block asks of the GPU, but not yet when.
namespace ww::sim {

/// What some instructions ask of the parts of a GPU that warps share.
struct Demand {
    float latency = 0;     ///< cycles, if the warp had the GPU to itself
    float issue = 0;       ///< cycles of its scheduler
    float wavefronts = 0;  ///< cycles of its SM's load and store pipe
    float l2_sectors = 0;
    float dram_bytes = 0;
    float tensor = 0;  ///< cycles of its scheduler's tensor core
};

/// A short piece of one warp's life.
struct Segment {
    /// What it ends with.
    enum class End : uint8_t {
        arrives,  ///< at its round, if it has one
        meets,    ///< arrives, and waits for the others
        awaits,   ///< waits for a round that it is no part of
        /// It is asynchronous work, which arrives at its round by itself. The warp goes on at once.
        lands,
        meets_grid,
    };

    Demand demand;
    uint32_t round = kNowhere;
    End end = End::arrives;
};

/// Of a cluster, it has the warps of all its blocks, by rank.
struct BlockDemand {
    std::vector<std::vector<Segment>> warps;
    std::vector<uint32_t> round_sizes;  ///< how many segments arrive at each round

    /// Adds the cluster's next block.
    void join(BlockDemand next) {
        if (warps.empty()) {
            *this = std::move(next);
            return;
        }
        std::ranges::move(next.warps, std::back_inserter(warps));
    }
};

}  // namespace ww::sim
