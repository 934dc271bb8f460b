#pragma once

#include <functional>

#include "capture/capture.hpp"
#include "target/debug_build.hpp"

namespace ww::session {

class Host;
struct Kernel;

/// What holds for every launch of a session.
struct Terms {
    Device device;  ///< the one that was asked for, which a backend may not have opened yet
    std::vector<SourceFile> sources;
    std::string lesson;
    bool as_written = false;   ///< the kernels were compiled without optimization
    std::string only_kernel;   ///< empty to record them all
    uint32_t keep = 1;         ///< launches of each kernel and shape; after those, one for each new set of scalars
    uint64_t skip = 0;         ///< launches to pass over first, of those that `only_kernel` allows
    bool is_attached = false;  ///< as in Capture
    std::function<DebugBuild()> debug_build;  ///< called once at most, when values are first wanted; may be null
    Host* host = nullptr;                     ///< the program that makes the launches, if one does

    /// Whether a program's kernel is none of the user's own, as Thrust's are.
    bool is_librarys(const Kernel& kernel) const;
    /// The user's innermost line on the host, during a launch.
    SourceLine calling_line() const;
};

}  // namespace ww::session
