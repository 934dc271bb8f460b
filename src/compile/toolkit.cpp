#include "compile/toolkit.hpp"

#include <fmt/core.h>

#include <array>

#include "base/locations.hpp"
#include "base/text.hpp"

namespace ww::compile {
namespace {

constexpr std::array kSearchVariables{"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"};
constexpr std::array kFlagVariables{"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"};

std::vector<std::string> folders_in(const char* variable) {
    std::vector<std::string> folders;
    if (const auto value = environment(variable)) {
        for (const std::string_view folder : split(*value, ':'))
            folders.push_back(absolute(Path(folder.empty() ? "." : folder)));
    }
    return folders;
}

}  // namespace

Path toolkit_headers(const Path& root) {
    std::error_code ignored;
    return exists(root / "include/cuda_runtime.h", ignored) ? root / "include"
                                                            : root / "targets/x86_64-linux/include";
}

std::optional<Path> toolkit_root() {
    const auto checked = [](const Path& root) -> std::optional<Path> {
        std::error_code ignored;
        if (!exists(toolkit_headers(root) / "cuda_runtime.h", ignored)) return std::nullopt;
        return canonical(root);
    };
    // The Python package sets the last, if NVIDIA's wheels are installed beside it.
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "WARPWATCH_TOOLKIT"}) {
        if (const auto chosen = environment(variable)) return checked(*chosen);
    }
    if (const auto nvcc = find_program("nvcc")) {
        if (auto root = checked(canonical(*nvcc).parent_path().parent_path())) return root;
    }
    return checked("/usr/local/cuda");
}

std::optional<Path> toolkit_program(const std::string& name) {
    const auto root = toolkit_root();
    if (!root || !exists(*root / "bin" / name)) return std::nullopt;
    return *root / "bin" / name;
}

std::string toolkit_identity() {
    const auto root = toolkit_root();
    if (!root) return "none";
    return fmt::format("{} {}", root->string(),
                       last_write_time(toolkit_headers(*root) / "cuda_runtime.h").time_since_epoch().count());
}

bool is_installed(const Path& path) {
    const std::string text = path.lexically_normal().string() + "/";
    if (text.starts_with("/usr/include/") || text.starts_with("/usr/lib/gcc/")) return true;
    const auto root = toolkit_root();
    return root && *root != "/usr" && text.starts_with(root->string() + "/");
}

std::vector<Path> search_folders_in_environment() {
    std::vector<Path> all;
    for (const char* variable : kSearchVariables) {
        for (const std::string& folder : folders_in(variable)) all.emplace_back(folder);
    }
    return all;
}

std::vector<std::string> compiler_environment() {
    std::vector<std::string> settings;
    for (const char* variable : kSearchVariables) {
        if (environment(variable))
            settings.push_back(fmt::format("{}={}", variable, join(folders_in(variable), ":")));
    }
    for (const char* variable : kFlagVariables) {
        if (const auto value = environment(variable)) settings.push_back(fmt::format("{}={}", variable, *value));
    }
    return settings;
}

Message toolkit_advice() {
    return say(
        "compile.get-toolkit",
        "Install CUDA Toolkit 12 or 13 from https://developer.nvidia.com/cuda-downloads (it needs no GPU; on "
        "Ubuntu 24.04, “sudo apt install nvidia-cuda-toolkit”), and put nvcc on PATH or set CUDA_HOME. The "
        "gallery needs no toolkit: see “warpwatch list”.");
}

}  // namespace ww::compile
