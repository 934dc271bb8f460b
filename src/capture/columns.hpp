#pragma once

#include <string>
#include <string_view>

#include "capture/launch.hpp"

// A launch's records as columns of integers, each stored as its difference from what its neighbours predict.
namespace ww {

std::string write_columns(const Launch& launch);

/// Fills in the records of `launch`, whose metadata must be valid. Checks each count before it allocates.
/// It takes the records' size off `room`, and throws std::bad_alloc rather than go beyond that.
void read_columns(std::string_view bytes, Launch& launch, uint64_t& room);

}  // namespace ww
