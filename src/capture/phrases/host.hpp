#pragma once

#include "capture/phrases/storable.hpp"

namespace ww {

/// What a program did wrong on the host.
inline constexpr std::array<Phrase, 0> kHostPhrases{};

}  // namespace ww
