#pragma once

#include <optional>

#include "analysis/comparison/quantities.hpp"

// Why two timed runs on one device differ, or why they do not.
namespace ww {

struct Reason {
    std::optional<QuantityId> quantity;  ///< nothing if no recorded one accounts for it
    Message sentences;
};

/// `ratio` is the time of `b` over that of `a`.
Reason reason_for_difference(const Analysis& a, const Analysis& b, double ratio);

Message reason_for_tie(const Analysis& a, const Analysis& b);

/// Nothing unless the fixed cost of a launch is most of a time.
Message too_small_to_tell(const Analysis& a, const Analysis& b);

}  // namespace ww
