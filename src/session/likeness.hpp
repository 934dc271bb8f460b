#pragma once

#include <string>

#include "session/call.hpp"

namespace ww::session {

/// What two launches of a kernel must share for one to stand for the other. Pointers and structs are no part of
/// it: programs swap their buffers, and a struct's padding holds anything.
struct Likeness {
    LaunchShape shape;
    std::string scalars;  ///< their bytes, end to end

    bool operator==(const Likeness&) const = default;
};

/// `arguments` points to each parameter's bytes, as it does for the driver.
Likeness likeness_of(const Kernel& kernel, const LaunchShape& shape, const void* const* arguments);
Likeness likeness_of(const Call& call);

/// "n = 1000, alpha = 2".
std::string scalars_of(const Call& call);

}  // namespace ww::session
