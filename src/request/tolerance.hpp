#pragma once

#include <string>

namespace ww {

/// A value may differ from the expected one by `absolute + relative × |expected|`.
struct Tolerance {
    double relative = 0;
    double absolute = 0;
};

/// "1e-3" for both, or "rel=1e-3", "abs=0.5" or the two with a comma. Throws InputError.
Tolerance parse_tolerance(const std::string& typed);

}  // namespace ww
