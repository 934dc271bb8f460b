// Libraries of the host's that stand in for a GPU's. Each is loaded when it is first needed, with a warning that
// its work is not modelled, and throws Error if it is not installed.
#pragma once

#include "runtime/simulated_memory.hpp"

namespace ww::runtime {

/// With a BLAS, in double precision. False if cuBLAS would refuse the arguments, or a matrix leaves its allocation.
bool multiply_on_host(const bridge::Gemm& gemm, SimulatedMemory& memory);

void* curand_function(const char* name);

}  // namespace ww::runtime
