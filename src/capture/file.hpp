#pragma once

#include <string>
#include <string_view>

#include "base/files.hpp"
#include "capture/capture.hpp"

// The .wwcap container; docs/capture-format.md describes it.
namespace ww {

inline constexpr uint32_t kCaptureFormatVersion = 3;

std::string encode_capture(const Capture& capture);

/// Throws InputError, saying whether the bytes are no capture, too new, cut short or damaged.
Capture decode_capture(std::string_view bytes);

void save_capture(const Capture& capture, const Path& path);
Capture load_capture(const Path& path);

}  // namespace ww
