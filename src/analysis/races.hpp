#pragma once

#include "analysis/requests.hpp"

namespace ww {

/// Two threads' accesses to one byte of shared memory, at least one a write, with nothing to order them.
struct Race {
    struct Side {
        AccessAt at;
        uint32_t lane = 0;
    };

    Side writer;
    Side other;
    uint64_t address = 0;
};

/// One race for each pair of source lines that has any. Whether accesses race follows from the barriers,
/// __syncwarp() calls and atomics between them, and never from their times.
std::vector<Race> find_races(const Launch& launch);

}  // namespace ww
