#pragma once

#include "sim/exec/launch_state.hpp"

namespace ww::sim {

/// Writes what one warp's lanes read from a special register into `frame`.
void fill_fixed_register(const LaunchState& launch, uint64_t block, uint32_t warp, const FixedRegister& fixed,
                         std::byte* frame);

/// From one block to the next of the same rank, in one launch.
inline bool differs_by_block(ptx::SpecialRegister special) {
    using enum ptx::Special;
    return special.name == ctaid || special.name == clusterid || special.name == warpid || special.name == smid;
}

}  // namespace ww::sim
