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

    // Nor these. Each issue is a scheduler's cycles for one warp instruction.
    double integer_issue = 2;
    double multiply_issue = 2;  ///< of integers
    double special_issue = 8;
    double barrier_warp_cycles = 2;            ///< for each warp beyond the four that `barrier_latency` is of
    double constant_cycles = 2;                ///< for each different address in a warp
    double shared_float_atomic_cycles = 3.45;  ///< for each thread that wants the same word
    double l1_latency = 36;
    double l1_bytes = 0;  ///< with shared memory. If not given, an eighth more than that can have
    double l1_lines_per_cycle = 4;
    double loads_in_flight = 64;    ///< of a warp
    double lines_in_flight = 1024;  ///< of an SM
    double port_read_cycles = 0.5;  ///< for a sector from L2 to an SM. A line takes at least a cycle
    double port_write_cycles = 1;   ///< likewise back. Parts of sectors take one more, for their mask
    double l2_usable = 0.65;        ///< the share of L2 that holds different data
    double l2_spread = 30;          ///< the mean of the part of its latency that is luck
    // In the time that L2 takes to give a sector.
    double l2_line_cost = 1.9;  ///< the least for a line, read or written
    double l2_write_cost = 2;
    double l2_atomic_cost = 3;
    double float_atomic_cycles = 3.48;  ///< between two at one address
    double integer_atomic_cycles = 1.45;
    double atomic_sector_cycles = 1.25;  ///< between two sectors in one slice of L2
    double dram_line_bytes = 104;   ///< however little of a lone line DRAM moves, it takes as long as for these
    double dram_write_cost = 1.13;  ///< against a read
    double dram_spread = 175;
    double dram_queue_latency = 400;   ///< more, when DRAM is always busy
    double dram_write_latency = 1300;  ///< and more again, when it is always writing
    double turnover_warp_cycles = 2;   ///< for each of a block's warps, beyond `block_turnover`

    double barrier_latency_for(size_t warps) const {
        return barrier_latency + barrier_warp_cycles * static_cast<double>(warps > 4 ? warps - 4 : 0);
    }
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

/// The model of a real GPU: its own limits, with the speeds of the profile that is most like it, whose name it has.
Profile profile_like(const Device& device);

}  // namespace ww::sim
