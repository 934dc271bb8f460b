// What a launch asks of each part of the GPU, as the timing model counts it.
#pragma once

#include <string>
#include <vector>

#include "base/message.hpp"
#include "capture/trace.hpp"

namespace ww {

/// A part of the GPU that can bound a launch's time. Captures keep these by number, so new ones go last.
enum class Resource : uint8_t {
    // Each scheduler has these,
    issue,
    f32,  ///< and half precision
    f64,
    integer,   ///< and logic, comparisons and selects
    multiply,  ///< of integers
    special,   ///< roots, sines, exponentials and most conversions
    tensor,
    // each SM these,
    l1,  ///< with shared memory and shuffles, which go through the same pipe
    constant,
    port,  ///< its link to L2
    // and the GPU these.
    l2,
    dram,
    atomics,  ///< the queue at the busiest address
    block_starts,
};
inline constexpr size_t kResources = static_cast<size_t>(Resource::block_starts) + 1;

/// Likewise kept by number. A request is one instruction of one warp.
enum class Total : uint8_t {
    instructions,  ///< of warps, as ptxas leaves them
    f32_flops,
    f64_flops,
    f16_flops,
    tensor_flops,
    global_loads,
    global_load_sectors,
    global_stores,
    global_store_sectors,
    global_passes,  ///< through L1
    shared_loads,
    shared_stores,
    shared_passes,
    conflict_passes,  ///< those of them that other addresses would have spared
    local_requests,
    local_sectors,
    constant_requests,
    global_atomics,  ///< of threads, as is the next
    shared_atomics,
    l2_read_bytes,
    l2_write_bytes,
    dram_read_bytes,
    dram_write_bytes,
};
inline constexpr size_t kTotals = static_cast<size_t>(Total::dram_write_bytes) + 1;

struct Workload {
    /// One line's atomics, or its use of local memory.
    struct Spot {
        enum class Kind : uint8_t { global_atomic, shared_atomic, local, spill };

        Kind kind = Kind::global_atomic;
        SourceLine line;
        double requests = 0;
        double operations = 0;  ///< threads' atomics, or sectors
        /// Of an atomic, the time that is spent in turns at one address. Of local memory, its time in L1.
        Nanoseconds busy;

        bool operator==(const Spot&) const = default;
    };

    std::string profile;  ///< the GPU whose speeds the model has
    uint64_t blocks = 0;  ///< that were followed. They stand for the others
    std::vector<double> totals;
    /// By Resource: how long the launch would take if it needed nothing else, and were spread over all the SMs.
    std::vector<Nanoseconds> busy;
    std::vector<Spot> spots;
    Nanoseconds span;          ///< modelled, from the first warp's start to the last one's end
    Nanoseconds launch_cost;   ///< what any launch takes beside its span
    Nanoseconds load_latency;  ///< the mean, of a trip to global memory; 0 if that is not known
    /// For f32, f64, f16 and the tensor cores, in the forms that the kernel uses.
    std::vector<double> peak_gflops;
    double l2_gbs = 0;
    double dram_gbs = 0;  ///< that can be had
    Message why_none;

    bool operator==(const Workload&) const = default;
    bool known() const { return !totals.empty(); }
    // These need known().
    double of(Total total) const { return totals[static_cast<size_t>(total)]; }
    Nanoseconds of(Resource resource) const { return busy[static_cast<size_t>(resource)]; }
};

inline constexpr size_t kFlopKinds = 4;

/// The `kind`th of the totals of floating-point operations.
constexpr Total flops_total(size_t kind) {
    return static_cast<Total>(static_cast<size_t>(Total::f32_flops) + kind);
}

}  // namespace ww
