#pragma once

#include "ptx/matrix.hpp"
#include "sim/exec/observer.hpp"
#include "sim/isa/tensor_core.hpp"

namespace ww::sim {

/// The matrix that a warp's `registers` hold.
void read_fragment(const Group& group, const ptx::Fragment& fragment, std::span<const Slot> registers,
                   Matrix& matrix);

/// The a, b and c that an mma, wmma.mma or wgmma is about to take.
std::array<Matrix, 3> operands_of(const Group& group, const Op& op);

}  // namespace ww::sim
