#pragma once

#include <string>
#include <vector>

#include "capture/launch.hpp"
#include "sim/program.hpp"

// What running a block leaves for the timing model: what it asked of the GPU, but not yet when.
namespace ww::sim {

/// A short piece of one warp's life.
struct Segment {
    Demand demand;
    uint32_t round = kNowhere;  ///< the barrier round that it ends by arriving at
    bool waits = false;         ///< false for bar.arrive
    uint32_t events_end = 0;    ///< its events are those up to here, timed in cycles of latency from its start
};

struct WarpTrace {
    std::vector<Segment> segments;
    std::vector<Event> events;  ///< a site of kNowhere marks lanes that exit, whatever the probe level
    uint64_t dropped = 0;
};

struct BlockTrace {
    uint64_t index = 0;
    std::vector<WarpTrace> warps;
    std::vector<uint32_t> round_sizes;  ///< how many warps arrive at each round
    uint64_t instructions = 0;          ///< warp instructions
    std::string printed;
    PatternTable patterns;  ///< which its events' patterns refer to
    Stray stray;
    bool is_copy = false;  ///< of another block's demands, without its events
};

}  // namespace ww::sim
