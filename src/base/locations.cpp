#include "base/locations.hpp"

#include <unistd.h>

#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"

namespace ww {

std::optional<std::string> environment(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') return std::nullopt;
    return value;
}

Path executable_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

Path data_directory() {
    if (const auto chosen = environment("WARPWATCH_DATA")) return *chosen;
    const Path here = executable_path().parent_path();
    for (const Path& prefix : {here, here.parent_path()}) {
        if (exists(prefix / "share/warpwatch/kernels")) return prefix / "share/warpwatch";
    }
    fail("cannot find share/warpwatch near {}. Set WARPWATCH_DATA to that directory.", here.string());
}

Path cache_directory() {
    Path folder;
    if (const auto chosen = environment("WARPWATCH_CACHE")) {
        folder = *chosen;
    } else if (const auto cache = environment("XDG_CACHE_HOME")) {
        folder = Path(*cache) / "warpwatch";
    } else if (const auto home = environment("HOME")) {
        folder = Path(*home) / ".cache/warpwatch";
    }
    std::error_code ignored;
    create_directories(folder, ignored);
    if (access(folder.c_str(), W_OK) == 0) return absolute(folder);
    static const ScratchDirectory fallback;
    return fallback.path();
}

std::optional<Path> find_program(const std::string& name) {
    const std::string folders = environment("PATH").value_or("");
    for (const std::string_view folder : split(folders, ':')) {
        Path candidate = Path(folder) / name;
        if (!folder.empty() && access(candidate.c_str(), X_OK) == 0 && !is_directory(candidate)) return candidate;
    }
    return std::nullopt;
}

}  // namespace ww
