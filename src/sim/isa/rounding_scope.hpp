#pragma once

#include <array>
#include <cfenv>

#include "base/half.hpp"

namespace ww::sim {

/// Has this thread's floating-point unit round another way for a while.
class RoundingScope {
public:
    explicit RoundingScope(Rounding rounding) : changed_(rounding != Rounding::nearest) {
        constexpr std::array kModes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
        if (changed_) std::fesetround(kModes[static_cast<size_t>(rounding)]);
    }
    ~RoundingScope() {
        if (changed_) std::fesetround(FE_TONEAREST);
    }
    RoundingScope(const RoundingScope&) = delete;
    RoundingScope& operator=(const RoundingScope&) = delete;

private:
    bool changed_;
};

}  // namespace ww::sim
