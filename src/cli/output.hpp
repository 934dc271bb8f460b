#pragma once

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "base/error.hpp"

namespace ww::cli {

/// Throws Error if it cannot be written, so that a full disk does not pass for success.
inline void print(std::string_view text, std::FILE* to = stdout) {
    if (std::fwrite(text.data(), 1, text.size(), to) != text.size() || std::fflush(to) != 0)
        fail("cannot write the result: {}", std::strerror(errno));
}

}  // namespace ww::cli
