#include "kernel/legality.hpp"

#include <algorithm>

#include "capture/addresses.hpp"
#include "capture/amounts.hpp"
#include "capture/limits.hpp"
#include "capture/note.hpp"

namespace ww {
namespace {

constexpr std::string_view kAxes = "xyz";

/// A block near `block` with at most `most` threads, and within the device's limit on each axis.
Dim3 nearby_block(const Device& device, Dim3 block, uint32_t most) {
    for (int axis = 0; axis < 3; ++axis) block[axis] = std::clamp(block[axis], 1U, device.max_block[axis]);
    if (block.rank() == 1) return {std::min(block.x, most)};
    // Rows stay whole for as long as possible, since they are what coalesces.
    while (block.volume() > most) {
        const int longer = block.z > block.y ? 2 : 1;
        const int axis = block[longer] > 1 && block[longer] * 2 > block.x ? longer : 0;
        block[axis] = ceil_div(block[axis], 2U);
    }
    return block;
}

std::optional<Message> block_problem(const Device& device, Dim3 block) {
    const Dim3 legal = nearby_block(device, block, device.max_threads_per_block);
    if (block.volume() == 0) return note("refused.empty-block", block, legal);
    if (block.volume() > device.max_threads_per_block)
        return note("refused.large-block", block, Count{block.volume()}, Count{device.max_threads_per_block},
                    legal);
    for (int axis = 0; axis < 3; ++axis) {
        if (block[axis] <= device.max_block[axis]) continue;
        return note("refused.long-block", block, Count{block[axis]}, kAxes[static_cast<size_t>(axis)],
                    device.max_block[axis], legal);
    }
    return std::nullopt;
}

std::optional<Message> grid_problem(const Device& device, Dim3 grid) {
    Dim3 legal = grid;
    for (int axis = 0; axis < 3; ++axis) legal[axis] = std::clamp(grid[axis], 1U, device.max_grid[axis]);
    if (grid.volume() == 0) return note("refused.empty-grid", grid, legal);
    for (int axis = 0; axis < 3; ++axis) {
        if (grid[axis] == legal[axis]) continue;
        return note("refused.long-grid", grid, Count{grid[axis]}, kAxes[static_cast<size_t>(axis)],
                    Count{legal[axis]}, legal);
    }
    return std::nullopt;
}

std::optional<Message> cluster_problem(const Device& device, const LaunchShape& shape) {
    if (!shape.has_clusters()) return std::nullopt;
    if (device.architecture < kFirstWithClusters) return note("refused.no-clusters", device.architecture);
    if (shape.cluster.volume() - 1 >= kMostClusterBlocks)
        return note("refused.large-cluster", shape.cluster, Count{shape.cluster.volume()});
    Dim3 legal = shape.grid;
    for (int axis = 0; axis < 3; ++axis) legal[axis] = round_up(legal[axis], shape.cluster[axis]);
    if (legal != shape.grid) return note("refused.partial-cluster", shape.grid, shape.cluster, legal);
    return std::nullopt;
}

Message register_problem(const Device& device, const LaunchShape& shape, const Resources& resources) {
    constexpr uint32_t kRegisterFiles = 4;
    const Dim3 legal = nearby_block(device, shape.block, most_threads_by_registers(device, resources));
    const Count most{device.registers_per_sm};
    if (shape.block.volume() * resources.registers > most.value)
        return note("refused.registers", shape.block, resources.registers, most, legal);
    const uint32_t warps = shape.warps_per_block();
    const uint32_t rounded = occupancy(device, shape, resources).registers_per_block / warps / kWarpSize;
    const uint64_t threads = uint64_t{round_up(warps, kRegisterFiles)} * kWarpSize;
    return note("refused.rounded-registers", shape.block, resources.registers, most, rounded, Count{threads},
                Count{rounded * threads}, legal);
}

}  // namespace

std::optional<Dim3> directive_extent(const ptx::Function& kernel, const std::string& name) {
    const auto found = kernel.directives.find(name);
    if (found == kernel.directives.end()) return std::nullopt;
    Dim3 extent;
    for (size_t axis = 0; axis < std::min<size_t>(3, found->second.size()); ++axis) {
        extent[static_cast<int>(axis)] = std::max(found->second[axis], 1U);
    }
    return extent;
}

LaunchShape with_own_cluster(LaunchShape shape, const ptx::Function& kernel) {
    if (!shape.has_clusters()) shape.cluster = directive_extent(kernel, ".reqnctapercluster").value_or(Dim3{});
    return shape;
}

std::optional<Message> shape_problem(const Device& device, const LaunchShape& shape) {
    if (auto problem = block_problem(device, shape.block)) return problem;
    if (auto problem = grid_problem(device, shape.grid)) return problem;
    return cluster_problem(device, shape);
}

std::optional<Message> launch_problem(const Device& device, const LaunchShape& shape, const ptx::Function& kernel,
                                      const Resources& resources, uint32_t shared_limit) {
    if (auto problem = shape_problem(device, shape)) return problem;
    const Dim3 block = shape.block;
    if (const auto needed = directive_extent(kernel, ".reqnctapercluster"); needed && *needed != shape.cluster)
        return note("refused.fixed-cluster", shape.cluster, *needed);
    if (const auto needed = directive_extent(kernel, ".reqntid"); needed && *needed != block)
        return note("refused.fixed-block", block, *needed);
    if (const auto bound = directive_extent(kernel, ".maxntid"); bound && bound->volume() < block.volume()) {
        return note("refused.launch-bounds", block, Count{block.volume()}, Count{bound->volume()},
                    nearby_block(device, block, static_cast<uint32_t>(bound->volume())));
    }
    if (resources.static_shared > shared_limit) return note("refused.static-shared", Count{shared_limit});
    if (const uint32_t room = shared_limit - resources.static_shared; shape.dynamic_shared > room) {
        if (uint64_t{resources.static_shared} + shape.dynamic_shared <= device.shared_per_block_opt_in) {
            return note("refused.not-opted-in", Count{shape.dynamic_shared}, Count{resources.static_shared},
                        Count{shared_limit}, Count{device.shared_per_block_opt_in});
        }
        return note("refused.dynamic-shared", Count{shape.dynamic_shared}, Count{resources.static_shared},
                    Count{shared_limit}, Count{room});
    }
    if (occupancy(device, shape, resources).by_registers > 0) return std::nullopt;
    return register_problem(device, shape, resources);
}

std::optional<Message> cooperative_problem(const Device& device, const LaunchShape& shape, uint32_t blocks_per_sm) {
    const uint64_t resident = uint64_t{device.sm_count} * blocks_per_sm;
    if (shape.blocks() <= resident) return std::nullopt;
    return note("refused.cooperative", amount::blocks(shape.blocks()), Count{resident});
}

std::optional<Message> capacity_problem(const LaunchShape& shape) {
    if (shape.warps() <= limits::kWarps) return std::nullopt;
    return note("refused.too-many-warps", shape, Count{shape.warps()}, Count{limits::kWarps},
                Count{limits::kWarps / shape.warps_per_block()});
}

uint32_t most_threads_by_registers(const Device& device, const Resources& resources) {
    LaunchShape largest{.block = {device.max_threads_per_block}};
    while (largest.block.x > kWarpSize && occupancy(device, largest, resources).by_registers == 0)
        largest.block.x -= kWarpSize;
    return largest.block.x;
}

}  // namespace ww
