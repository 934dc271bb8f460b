#pragma once

#include "capture/addresses.hpp"

// How shared memory serves a warp. Each of its 32 banks gives one 4-byte word a pass, or wavefront.
namespace ww {

inline constexpr uint32_t kBanks = 32;
inline constexpr uint32_t kBankBytes = 4;

/// How many consecutive lanes are served together. Wide accesses go by half or quarter warps, unless neighbouring
/// lanes of a load read the same address.
uint32_t lanes_per_phase(const Addresses& addresses, LaneMask lanes, uint32_t bytes, bool is_load);

/// The passes of one phase: the most distinct words that its `lanes` want from any one bank.
uint32_t passes_of_phase(const Addresses& addresses, LaneMask lanes, uint32_t bytes);

uint32_t shared_wavefronts(const Addresses& addresses, LaneMask lanes, uint32_t bytes, bool is_load);

/// Calls `visit` with the active lanes of each phase that has any.
template <class Visit>
void for_each_phase(const Addresses& addresses, LaneMask lanes, uint32_t bytes, bool is_load, Visit&& visit) {
    const uint32_t size = lanes_per_phase(addresses, lanes, bytes, is_load);
    for (uint32_t first = 0; first < kWarpSize; first += size) {
        if (const LaneMask phase = lanes & lowest_lanes(first + size) & ~lowest_lanes(first); phase != 0)
            visit(phase);
    }
}

}  // namespace ww
