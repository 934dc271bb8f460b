#pragma once

#include <exception>
#include <memory>

#include "sim/exec/context.hpp"

namespace ww::sim {

/// One path's stay in native code.
struct Stint {
    std::byte* frame = nullptr;
    Context* context = nullptr;
    int64_t budget = 0;  ///< no run is begun once it has used up so many instructions
    LaneMask lanes = 0;
    uint32_t run = 0;             ///< where it begins, and then where it has stopped
    uint32_t meeting = kNowhere;  ///< a run that it stops before
    bool has_stored = false;
    std::exception_ptr* failure = nullptr;
};

/// A program as machine code, for blocks that nothing observes. It goes from run to run for as long as a path's
/// lanes stay together, and calls Op::run for whatever is not plain arithmetic. WarpRunner does the rest.
class NativeCode {
public:
    /// Null unless this is an x86-64 CPU with AVX2, and the system lets a program make code.
    static std::unique_ptr<NativeCode> of(const Program& program, const GlobalMemory& memory);

    /// True if it has stopped after the ops of Stint::run, and false if before them. The first run must not poll.
    bool follow(const Run& first, Stint& stint) const {
        std::exception_ptr failure;
        stint.failure = &failure;
        const bool has_run =
            enter_(&stint, entries_[2 * size_t{first.number} + (stint.lanes == kAllLanes ? 0 : 1)]);
        stint.failure = nullptr;
        if (failure) [[unlikely]]
            std::rethrow_exception(failure);
        return has_run;
    }

    /// See Lifetimes::inherited.
    const std::vector<Slot>& inherited_by_kernel() const { return inherited_; }

private:
    std::shared_ptr<void> code_;
    bool (*enter_)(Stint*, const void* entry) = nullptr;
    std::vector<const void*> entries_;  ///< of each run: for a whole warp, and for some lanes
    std::vector<Slot> inherited_;
};

}  // namespace ww::sim
