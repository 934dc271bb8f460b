#pragma once

#include <string>
#include <string_view>

#include "request/request.hpp"

namespace ww {

/// What a file says about itself in comment lines:
///
///     // lesson: One line on what it shows.
///     // warpwatch: --block 256 --n 1000 --arg a=iota
struct Header {
    std::string lesson;
    LaunchOptions defaults;
    bool fixed_block = false;  ///< the kernel is right only for its default block
    bool overlap = false;      ///< a program is recorded with --overlap, unless probes are chosen
};

/// Throws InputError naming `file` and the line.
Header parse_header(std::string_view text, std::string_view file);

}  // namespace ww
