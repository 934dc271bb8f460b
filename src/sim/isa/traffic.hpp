#pragma once

#include <array>

#include "capture/banks.hpp"
#include "sim/context.hpp"

// What a warp's access asks of the memory system.
namespace ww::sim {

/// Adds a global access to the warp's demand. Only loads can be served by L1.
void charge_global(Context& context, const Addresses& addresses, LaneMask lanes, uint32_t bytes, bool is_load);

}  // namespace ww::sim
