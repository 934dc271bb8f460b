#pragma once

#include <exception>

#include "sim/exec/context.hpp"

namespace ww::sim {

/// One path's stay in native code.
struct Stint {
    std::byte* frame = nullptr;
    int64_t budget = 0;  ///< no run is begun once it has used up so many instructions
    LaneMask lanes = 0;
    uint32_t run = 0;             ///< where it has stopped
    uint32_t meeting = kNowhere;  ///< a run that it stops before
    bool has_stored = false;
    const void* onward =
        nullptr;  ///< if it has stopped at a plain __syncthreads(), an entry that leads on from there

    // These are the same for a whole block.
    Context* context = nullptr;
    std::byte* shared = nullptr;
    int64_t shared_bytes = 0;
    SharedPattern* patterns = nullptr;
    std::exception_ptr* failure = nullptr;

    explicit Stint(Context& block)
        : context(&block),
          shared(block.shared.data()),
          shared_bytes(std::ssize(block.shared)),
          patterns(block.patterns.data()),
          failure(&block.failure) {}
};

}  // namespace ww::sim
