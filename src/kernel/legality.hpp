#pragma once

#include <optional>
#include <string>

#include "capture/occupancy.hpp"
#include "ptx/module.hpp"

namespace ww {

/// The block that a directive such as ".reqntid" or ".maxntid" gives, if the kernel has it.
std::optional<Dim3> directive_extent(const ptx::Function& kernel, const std::string& name);

/// Why `device` can run no kernel with this shape, naming the limit and a nearby legal shape; nothing if it can.
std::optional<std::string> shape_problem(const Device& device, const LaunchShape& shape);

/// The same for one kernel, whose registers, shared memory and launch bounds count too.
/// `shared_limit` is the block's limit, which depends on whether the program opted in to more.
std::optional<std::string> launch_problem(const Device& device, const LaunchShape& shape,
                                          const ptx::Function& kernel, const Resources& resources,
                                          uint32_t shared_limit);

/// The further limit on a cooperative launch: all its blocks must be resident at once.
std::optional<std::string> cooperative_problem(const Device& device, const LaunchShape& shape,
                                               uint32_t blocks_per_sm);

/// Throws InputError if a launch has more warps than a capture can hold.
void check_recordable(const LaunchShape& shape);

}  // namespace ww
