#pragma once

#include <functional>

#include "check/contents.hpp"

namespace ww::session {

/// What a launch has written, which the host must wait for before it reads it.
struct LaunchEffects {
    struct Write {
        checks::Extent extent;  ///< at its address
        SourceLine line;
    };

    checks::Incident launch;  ///< only its kernel, shape and ordinal
    std::vector<Write> writes;
    std::function<values::Array(uint64_t address, uint32_t bytes)> array_at;
};

/// The host code of a program. Each call but the first is about the launch that the calling thread is making.
class Host {
public:
    virtual ~Host() = default;

    /// `listener` is called on any thread, and must outlive the host.
    virtual void tell_changes_to(std::function<void(const check::MemoryChange&)> listener) = 0;
    /// The user's own lines, innermost first.
    virtual std::vector<SourceLine> call_stack() = 0;
    /// Whether it may have memory that kernels can write and it can read, and its reads are followed.
    virtual bool follows_reads() = 0;
    /// This may come from any of the simulator's threads.
    virtual void kernel_printed() = 0;
    virtual void kernel_ran(LaunchEffects effects) = 0;
    virtual void kernel_faulted() = 0;
};

}  // namespace ww::session
