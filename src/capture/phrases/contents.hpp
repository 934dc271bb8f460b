#pragma once

#include "capture/phrases/storable.hpp"

namespace ww {

/// Memory that nothing wrote, before a launch or after it.
inline constexpr std::array<Phrase, 0> kContentsPhrases{};

}  // namespace ww
