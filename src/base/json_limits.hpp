#pragma once

#include <cstdint>
#include <string_view>

namespace ww {

inline constexpr uint32_t kMostJsonDepth = 32;
inline constexpr uint64_t kMostJsonValues = uint64_t{1} << 24;

/// Whether `text` is within both limits. A parsed value takes some 50 times the room of its shortest text, so a
/// file from someone else is measured before it is parsed.
bool is_modest_json(std::string_view text);

}  // namespace ww
