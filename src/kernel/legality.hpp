#pragma once

#include <optional>
#include <string>

#include "base/message.hpp"
#include "capture/occupancy.hpp"
#include "ptx/module.hpp"

namespace ww {

/// The block that a directive such as ".reqntid" or ".maxntid" gives, if the kernel has it.
std::optional<Dim3> directive_extent(const ptx::Function& kernel, const std::string& name);

/// `shape` with the kernel's __cluster_dims__, unless the launch gives a cluster itself.
LaunchShape with_own_cluster(LaunchShape shape, const ptx::Function& kernel);

/// Why `device` can run no kernel with this shape, naming the limit and a nearby legal shape; nothing if it can.
std::optional<Message> shape_problem(const Device& device, const LaunchShape& shape);

/// The same for one kernel, whose registers, shared memory and launch bounds count too.
/// `shared_limit` is the block's limit, which depends on whether the program opted in to more.
std::optional<Message> launch_problem(const Device& device, const LaunchShape& shape, const ptx::Function& kernel,
                                      const Resources& resources, uint32_t shared_limit);

/// The further limit on a cooperative launch: all its blocks must be resident at once.
std::optional<Message> cooperative_problem(const Device& device, const LaunchShape& shape, uint32_t blocks_per_sm);

/// Why a capture cannot hold every warp of the launch, with a grid that it could hold.
std::optional<Message> capacity_problem(const LaunchShape& shape);

/// The most threads that a block can have before the kernel's registers overflow an SM's; at least a warp.
uint32_t most_threads_by_registers(const Device& device, const Resources& resources);

}  // namespace ww
