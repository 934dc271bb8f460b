#pragma once

#include "sim/isa/instructions.hpp"

// For handlers that work on all 32 lanes at once.
namespace ww::sim::by_lanes {

template <class T>
using Lanes = std::array<T, kWarpSize>;

inline constexpr Lanes<uint32_t> kLaneBits = [] {
    Lanes<uint32_t> bits{};
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) bits[lane] = 1U << lane;
    return bits;
}();

template <class T>
const T* input(const Op& op, const Context& context, size_t index) {
    return lanes_of<T>(context.frame, op.inputs[index]);
}

template <class T>
void commit(const Op& op, const Context& context, const Lanes<T>& result) {
    T* out = lanes_of<T>(context.frame, op.outputs[0]);
    const LaneMask active = context.active;
    if ((active | context.dead) == kAllLanes) {
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) out[lane] = result[lane];
        return;
    }
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
        out[lane] = (active & kLaneBits[lane]) != 0 ? result[lane] : out[lane];
}

}  // namespace ww::sim::by_lanes
