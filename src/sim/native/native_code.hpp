#pragma once

#include <memory>

#include "sim/native/stint.hpp"

namespace ww::sim {

/// A program as machine code, for blocks that nothing observes. It goes from run to run for as long as a path's
/// lanes stay together, and calls Op::run for whatever is neither plain arithmetic nor a regular access. WarpRunner
/// does the rest.
class NativeCode {
public:
    /// Null unless this is an x86-64 CPU with AVX2, and the system lets a program make code.
    static std::unique_ptr<NativeCode> of(const Program& program, const GlobalMemory& memory);

    /// The run must not poll.
    const void* entry_of(const Run& run, LaneMask lanes) const {
        return entries_[2 * size_t{run.number} + (lanes == kAllLanes ? 0 : 1)];
    }

    /// True if it has stopped after the ops of Stint::run, and false if before them.
    bool follow(const void* entry, Stint& stint) const {
        const bool has_run = enter_(&stint, entry);
        if (*stint.failure) [[unlikely]]
            std::rethrow_exception(std::exchange(*stint.failure, {}));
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
