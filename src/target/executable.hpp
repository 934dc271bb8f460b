#pragma once

#include "base/files.hpp"

// A target that is already built.
namespace ww {

/// Whether it is machine code, or a script that names its interpreter.
bool is_executable(const Path& path);

/// Whether a path in line information is the user's, and not that of a toolkit's header or an installed package.
bool is_own_source(const std::string& path);

/// The .cu files that it was built from, as far as its line information or its name tells.
std::vector<Path> sources_of_executable(const Path& path);

}  // namespace ww
