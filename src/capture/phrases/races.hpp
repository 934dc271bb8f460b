#pragma once

#include "capture/phrases/storable.hpp"

namespace ww {

/// Races, and arrays that lie over each other.
inline constexpr std::array<Phrase, 0> kRacePhrases{};

}  // namespace ww
