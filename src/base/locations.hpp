#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace ww {

/// An environment variable, or nothing if it is unset or empty.
std::optional<std::string> environment(const char* name);

Path executable_path();

/// Where the gallery and the other shipped files are: $WARPWATCH_DATA, or share/warpwatch near the executable.
Path data_directory();

/// The shipped files in `folder` that end in `extension`, without it, in order.
std::vector<std::string> shipped_names(const Path& folder, std::string_view extension);

/// The folder of fonts that the tarball brings. Other installations use the system's.
std::optional<Path> bundled_fonts();

/// The library that users' programs load: lib/warpwatch/libwarpwatch_runtime.so near the executable.
Path runtime_library();

/// Where compiled code is kept between runs: $WARPWATCH_CACHE, or warpwatch in the user's cache. Created on
/// demand; a directory that lasts for this process only if the user has no writable one.
Path cache_directory();

/// The first executable called `name` on $PATH.
std::optional<Path> find_program(const std::string& name);

}  // namespace ww
