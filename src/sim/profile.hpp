#pragma once

#include <string>
#include <vector>

#include "capture/device.hpp"

namespace ww::sim {

/// What the timing model knows of a GPU beyond its limits. Latencies are in cycles.
struct Speeds {
    double launch_ns = 0;       ///< a kernel's time beyond the span of its warps
    double block_turnover = 0;  ///< from a block's end to its successor's start
    double alu_latency = 0;
    double special_latency = 0;  ///< sin, rsqrt, conversions
    double shared_latency = 0;   ///< and shuffles
    double l2_latency = 0;
    double dram_latency = 0;
    double branch_latency = 0;
    double barrier_latency = 0;
    double f32_issue = 1;  ///< a scheduler's cycles for one warp instruction
    double f64_issue = 1;
    double l2_bytes = 0;
    double l2_sectors_per_cycle = 1;
    double dram_efficiency = 1;  ///< the share of peak bandwidth that can be had

    // A profile need not give these, and then has what was measured on an H200.
    double mma_latency = 24.9;  ///< of an f16 m16n8k16, as is the next. Other forms go by their bits
    double mma_issue = 6.17;
    double mma_f64_issue = 16;       ///< of an m8n8k4
    double wgmma_latency = 53.4;     ///< beyond its issue
    double wgmma_issue = 4.03;       ///< for each 8 columns
    double bulk_latency = 25.3;      ///< beyond a load's, up to the end of the wait for it
    double mbarrier_latency = 47.2;  ///< from the last arrival to the end of a wait
    double cluster_barrier_latency = 327;
    double cluster_shared_latency = 190;  ///< of a load from another block
    double texture_latency = 48.9;        ///< beyond a load's
};

struct Profile {
    Device device;
    Speeds speeds;
    uint32_t memory_bus_bits = 0;
    bool keeps_order = false;  ///< block i starts before block i + 1, and on the next SM, as no real GPU promises
};

std::vector<std::string> profile_names();

/// A name from profile_names(), or the path of a file like theirs. Throws InputError.
Profile load_profile(const std::string& name);

}  // namespace ww::sim
