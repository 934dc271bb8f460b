#include "sim/exec/fixed_registers.hpp"

#include <algorithm>

#include "base/numbers.hpp"
#include "sim/thread_order.hpp"

namespace ww::sim {
namespace {

uint32_t same_in_every_lane(const LaunchState& launch, uint64_t block, uint32_t warp,
                            ptx::SpecialRegister special) {
    const LaunchShape& shape = launch.shape;
    const Device& device = launch.device;
    const auto seat = [&] { return launch.placement.seat_of(shape.cluster_of(block)); };
    using enum ptx::Special;
    switch (special.name) {
        case ntid: return shape.block[special.part];
        case ctaid:
            if (block < shape.grid.x) return special.part == 0 ? static_cast<uint32_t>(block) : 0;
            return shape.grid.index_of(block)[special.part];
        case nctaid: return shape.grid[special.part];
        case clusterid: return shape.clusters().index_of(shape.cluster_of(block))[special.part];
        case nclusterid: return shape.clusters()[special.part];
        case cluster_ctaid: return shape.cluster.index_of(shape.rank_of(block))[special.part];
        case cluster_nctaid: return shape.cluster[special.part];
        case cluster_ctarank: return shape.rank_of(block);
        case cluster_nctarank: return shape.blocks_per_cluster();
        case warpid: return seat() / launch.placement.sm_count * shape.warps_per_block() + warp;
        case nwarpid: return device.max_warps_per_sm();
        case smid:
            return (seat() % launch.placement.sm_count * shape.blocks_per_cluster() + shape.rank_of(block)) %
                   device.sm_count;
        case nsmid: return device.sm_count;
        case dynamic_smem_size: return shape.dynamic_shared;
        case total_smem_size:
        case aggr_smem_size:
            return round_up(launch.program.dynamic_shared_offset + shape.dynamic_shared, device.shared_unit()) +
                   (special.name == aggr_smem_size ? device.shared_reserved_per_block : 0);
        case envreg:  // cooperative groups find the counter of a grid sync through numbers 1 and 2
            if (special.part == 1) return static_cast<uint32_t>(launch.grid_workspace >> 32);
            return special.part == 2 ? static_cast<uint32_t>(launch.grid_workspace) : 0;
        default: return 0;
    }
}

}  // namespace

void fill_fixed_register(const LaunchState& launch, uint64_t block, uint32_t warp, const FixedRegister& fixed,
                         std::byte* frame) {
    auto* values = lanes_of<uint32_t>(frame, fixed.slot);
    const auto fill = [&](auto value_of) {
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) values[lane] = value_of(lane);
    };
    using enum ptx::Special;
    switch (fixed.special.name) {
        case is_explicit_cluster:
            return write_mask(frame, fixed.slot, launch.shape.has_clusters() ? kAllLanes : 0, kAllLanes);
        case laneid: return fill([](uint32_t lane) { return lane; });
        case lanemask_eq: return fill([](uint32_t lane) { return 1U << lane; });
        case lanemask_lt: return fill([](uint32_t lane) { return lowest_lanes(lane); });
        case lanemask_le: return fill([](uint32_t lane) { return lowest_lanes(lane + 1); });
        case lanemask_gt: return fill([](uint32_t lane) { return ~lowest_lanes(lane + 1); });
        case lanemask_ge: return fill([](uint32_t lane) { return ~lowest_lanes(lane); });
        case tid: {
            const Dim3 extent = launch.shape.block;
            Dim3 index = extent.index_of(uint64_t{warp} * kWarpSize);
            return fill([&](uint32_t /*lane*/) {
                const uint32_t value = index[fixed.special.part];
                advance(index, extent);
                return value;
            });
        }
        default: std::fill_n(values, kWarpSize, same_in_every_lane(launch, block, warp, fixed.special));
    }
}

}  // namespace ww::sim
