#pragma once

#include "capture/phrases/storable.hpp"

namespace ww {

/// Outputs compared with a reference, and what checks left out.
inline constexpr std::array<Phrase, 0> kExpectationPhrases{};

}  // namespace ww
