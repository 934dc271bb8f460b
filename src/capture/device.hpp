#pragma once

#include <cstdint>
#include <string>

#include "capture/shape.hpp"

namespace ww {

inline constexpr uint32_t kFirstWithClusters = 90;  ///< sm_90

/// A GPU, real or modelled, and the limits that shape a launch on it. Sizes are in bytes.
struct Device {
    std::string name;
    std::string driver;          ///< the CUDA version of the driver; empty when simulated
    uint32_t architecture = 90;  ///< 90 for sm_90
    uint32_t sm_count = 1;
    uint32_t max_blocks_per_sm = 32;
    uint32_t max_threads_per_sm = 2048;
    uint32_t max_threads_per_block = 1024;
    Dim3 max_block{1024, 1024, 64};
    Dim3 max_grid{2147483647, 65535, 65535};
    uint32_t registers_per_sm = 65536;
    uint32_t shared_per_sm = 0;
    uint32_t shared_per_block = 49152;
    uint32_t shared_per_block_opt_in = 49152;
    uint32_t shared_reserved_per_block = 0;
    uint64_t memory = 0;
    double clock_ghz = 1;       ///< peak SM clock
    double bandwidth_gbs = 0;   ///< peak memory bandwidth
    double block_start_ns = 0;  ///< the least time between two blocks' starts, chip-wide; 0 when unknown
    bool resized = false;       ///< a profile whose SMs or block slots the user has changed

    bool operator==(const Device&) const = default;
    /// Its name, and its size if that is not the one that the name stands for.
    Message title() const;
    /// A block's shared memory is allocated in multiples of this.
    uint32_t shared_unit() const { return architecture >= 80 ? 128 : 256; }
    uint32_t max_warps_per_sm() const { return max_threads_per_sm / kWarpSize; }
    /// 0 before sm_90, where they never run out.
    uint32_t barriers_per_sm() const;
};

}  // namespace ww
