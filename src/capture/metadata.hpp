#pragma once

#include <string>
#include <string_view>

#include "capture/capture.hpp"

// Everything in a capture but its records, as JSON.
namespace ww {

std::string write_metadata(const Capture& capture);

/// The launches come back without blocks, warps, threads or events. Throws InputError.
Capture read_metadata(std::string_view text);

}  // namespace ww
