#pragma once

#include <cstdint>
#include <optional>

#include "capture/device.hpp"

namespace ww::sim {

/// The luck of one launch. Its blocks are dealt in rounds, one to each SM, and within a round the seed decides
/// which gets which SM, and which goes first. Rounds keep their order, so no block waits for one that cannot start.
///
/// A seat is room for one block. Seat s is on SM s % sm_count.
///
/// With clusters, read "cluster" for "block" here, and for "SM" as many neighbouring SMs as a cluster has blocks.
struct Placement {
    uint32_t sm_count = 1;
    uint32_t blocks_per_sm = 1;
    std::optional<uint64_t> seed;  ///< with none, all goes by index

    static Placement on(const Device& device, const LaunchShape& shape, uint32_t blocks_per_sm) {
        return {std::max(device.sm_count / shape.blocks_per_cluster(), 1U), blocks_per_sm};
    }

    uint32_t seats() const { return sm_count * blocks_per_sm; }
    /// Past the first wave, a block is held to this only if the kernel reads it.
    uint32_t seat_of(uint64_t block) const;
    /// Of two blocks, that of the lower rank goes first.
    uint64_t rank_of(uint64_t block) const;
};

}  // namespace ww::sim
