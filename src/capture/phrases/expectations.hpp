#pragma once

#include "capture/phrases/storable.hpp"

namespace ww {

/// Outputs compared with a reference.
inline constexpr std::array kExpectationPhrases{
    storable("expect.differs", "{element} is {value}, where {file} has {expected}"),
    storable("expect.largest", "{first}, and the largest difference is {largest}"),
    storable_n("expect.unwritten", "no thread wrote {count} of them", "no thread wrote {count} of them"),
    storable("expect.untraced", "not every store was recorded, so some have no known writer"),
};

}  // namespace ww
