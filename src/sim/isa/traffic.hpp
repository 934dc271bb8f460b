#pragma once

#include <array>

#include "sim/context.hpp"

// What a warp's access asks of the memory system.
namespace ww::sim {

using Addresses = std::array<uint64_t, kWarpSize>;

/// How many passes shared memory needs: each bank serves one word a pass, and wide accesses go by half or
/// quarter warps.
uint32_t shared_wavefronts(const Addresses& addresses, LaneMask lanes, uint32_t bytes);

/// Adds a global access to the warp's demand. Only loads can be served by L1.
void charge_global(Context& context, const Addresses& addresses, LaneMask lanes, uint32_t bytes, bool is_load);

}  // namespace ww::sim
