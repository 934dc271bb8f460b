#include "target/executable.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/log.hpp"
#include "image/fat_binary.hpp"
#include "image/image.hpp"
#include "ptx/module.hpp"

namespace ww {

bool is_executable(const Path& path) {
    if (std::error_code ignored; !is_regular_file(path, ignored)) return false;
    const std::string start = read_start(path, 4);
    return start == "\177ELF" || (start.starts_with("#!") && extension_of(path) != ".cu");
}

bool is_own_source(const std::string& path) {
    constexpr std::array kLibraries{"/usr/include/",   "/usr/lib/",       "-linux/include/", "/bin/../include/",
                                    "/site-packages/", "/dist-packages/", "/usr/local/cuda", "/opt/cuda",
                                    "/include/cccl/",  "/include/c++/"};
    // A capture carries its sources and gets passed around, so nothing else is read, whatever is named.
    constexpr std::array kSources{".cu", ".cuh", ".c",   ".cc",  ".cpp", ".cxx",
                                  ".h",  ".hh",  ".hpp", ".hxx", ".inl", ".py"};
    return std::ranges::count(kSources, extension_of(path)) > 0 &&
           std::ranges::none_of(kLibraries,
                                [&](const char* folder) { return path.find(folder) != std::string::npos; });
}

std::vector<Path> sources_of_executable(const Path& path) {
    std::vector<Path> sources;
    const auto add = [&](const Path& source) {
        std::error_code ignored;
        if (extension_of(source) == ".cu" && is_regular_file(source, ignored) &&
            std::ranges::count(sources, proximate(source)) == 0)
            sources.push_back(proximate(source));
    };
    try {
        const std::string bytes = read_file(path);
        for (const std::string_view fat_binary : image::images_in_executable(bytes)) {
            const std::vector<image::Member> members = image::members_of(fat_binary);
            const std::string text =
                members.empty() ? "" : image::ptx_for(fat_binary, members[0].architecture, is_own_source);
            if (text.empty()) continue;
            for (const auto& [number, file] : ptx::parse(text).files) add(file);
        }
    } catch (const Error& error) {
        log::debug("no sources in {}: {}", path.string(), error.what());
    }
    if (sources.empty()) add(Path(path).replace_extension(".cu"));
    return sources;
}

}  // namespace ww
