#include "kernel/legality.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "capture/limits.hpp"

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

std::optional<std::string> block_problem(const Device& device, Dim3 block) {
    const std::string advice = to_string(nearby_block(device, block, device.max_threads_per_block));
    if (block.volume() == 0) return fmt::format("block {} has no threads. Try {}.", to_string(block), advice);
    if (block.volume() > device.max_threads_per_block) {
        return fmt::format("block {} has {} threads; this device allows {}. Try {}.", to_string(block),
                           grouped(block.volume()), grouped(device.max_threads_per_block), advice);
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (block[axis] <= device.max_block[axis]) continue;
        return fmt::format("block {} has {} threads along {}; this device allows {}. Try {}.", to_string(block),
                           grouped(block[axis]), kAxes[static_cast<size_t>(axis)], device.max_block[axis], advice);
    }
    return std::nullopt;
}

std::optional<std::string> grid_problem(const Device& device, Dim3 grid) {
    Dim3 legal = grid;
    for (int axis = 0; axis < 3; ++axis) legal[axis] = std::clamp(grid[axis], 1U, device.max_grid[axis]);
    if (grid.volume() == 0) return fmt::format("grid {} has no blocks. Try {}.", to_string(grid), to_string(legal));
    for (int axis = 0; axis < 3; ++axis) {
        if (grid[axis] == legal[axis]) continue;
        return fmt::format("grid {} has {} blocks along {}; this device allows {}. Try {}.", to_string(grid),
                           grouped(grid[axis]), kAxes[static_cast<size_t>(axis)], grouped(legal[axis]),
                           to_string(legal));
    }
    return std::nullopt;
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

std::optional<std::string> shape_problem(const Device& device, const LaunchShape& shape) {
    if (auto problem = block_problem(device, shape.block)) return problem;
    return grid_problem(device, shape.grid);
}

std::optional<std::string> launch_problem(const Device& device, const LaunchShape& shape,
                                          const ptx::Function& kernel, const Resources& resources,
                                          uint32_t shared_limit) {
    if (auto problem = shape_problem(device, shape)) return problem;
    const std::string block = to_string(shape.block);
    if (const auto needed = directive_extent(kernel, ".reqntid"); needed && *needed != shape.block) {
        return fmt::format("block {} does not suit this kernel, which was compiled for one size. Try {}.", block,
                           to_string(*needed));
    }
    if (const auto bound = directive_extent(kernel, ".maxntid"); bound && bound->volume() < shape.block.volume()) {
        return fmt::format("block {} has {} threads; this kernel's __launch_bounds__ allows {}. Try {}.", block,
                           grouped(shape.threads_per_block()), grouped(bound->volume()),
                           to_string(nearby_block(device, shape.block, static_cast<uint32_t>(bound->volume()))));
    }
    if (resources.static_shared > shared_limit)
        return fmt::format("this kernel's __shared__ arrays do not fit in a block's {} bytes.",
                           grouped(shared_limit));
    if (uint64_t{resources.static_shared} + shape.dynamic_shared > shared_limit) {
        return fmt::format(
            "{} bytes of dynamic and {} of static shared memory do not fit in a block's {}. Try at most {} "
            "dynamic bytes.",
            grouped(shape.dynamic_shared), grouped(resources.static_shared), grouped(shared_limit),
            grouped(shared_limit - std::min(shared_limit, resources.static_shared)));
    }
    if (occupancy(device, shape, resources).by_registers > 0) return std::nullopt;
    LaunchShape smaller{.block = {round_up(shape.threads_per_block(), kWarpSize)}};
    while (smaller.block.x > kWarpSize && occupancy(device, smaller, resources).by_registers == 0) {
        smaller.block.x -= kWarpSize;
    }
    return fmt::format("block {} at {} registers a thread needs more than an SM's {}. Try {}.", block,
                       resources.registers, grouped(device.registers_per_sm),
                       to_string(nearby_block(device, shape.block, smaller.block.x)));
}

std::optional<std::string> cooperative_problem(const Device& device, const LaunchShape& shape,
                                               uint32_t blocks_per_sm) {
    const uint64_t resident = uint64_t{device.sm_count} * blocks_per_sm;
    if (shape.blocks() <= resident) return std::nullopt;
    return fmt::format("a cooperative launch of {} must be resident all at once; this device holds {}.",
                       counted(shape.blocks(), "block"), grouped(resident));
}

void check_recordable(const LaunchShape& shape) {
    if (shape.warps() <= limits::kWarps) return;
    reject("{} has {} warps; a capture holds at most {}. Try a grid of {} blocks or fewer.", to_string(shape),
           grouped(shape.warps()), grouped(limits::kWarps), grouped(limits::kWarps / shape.warps_per_block()));
}

}  // namespace ww
