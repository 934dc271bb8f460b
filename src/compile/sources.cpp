#include "compile/sources.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "compile/source_text.hpp"
#include "compile/toolkit.hpp"

namespace ww::compile {
namespace {

constexpr uint64_t kMaxSourceBytes = uint64_t{16} << 20;
constexpr size_t kMaxFiles = 1000;

bool is_include(std::string_view code) {
    return trim(code).starts_with('#') && trim(trim(code).substr(1)).starts_with("include");
}

/// The toolkit's and the system's headers are not the user's, even when -I names their folder.
bool is_installed(const Path& folder) {
    const std::string path = weakly_canonical(absolute(folder)).string() + "/";
    const auto root = toolkit_root();
    return path.starts_with("/usr/include/") || (root && *root != "/usr" && path.starts_with(root->string() + "/"));
}

/// The name in an #include line, without its quotes or brackets. `code` is the line with comments blanked.
std::optional<std::string_view> included_name(std::string_view line, std::string_view code) {
    if (!is_include(code)) return std::nullopt;
    const size_t open = code.find_first_of("\"<");
    const size_t close = open == std::string_view::npos ? open : code.find_first_of("\">", open + 1);
    if (close == std::string_view::npos) return std::nullopt;
    return line.substr(open + 1, close - open - 1);
}

class Loader {
public:
    explicit Loader(const std::vector<Path>& include_directories) : include_directories_(include_directories) {
        std::erase_if(include_directories_, is_installed);
    }

    Sources load(const std::vector<Path>& paths) {
        for (const Path& path : paths) add(path);
        sources_.given = sources_.files.size();
        // NOLINTNEXTLINE(modernize-loop-convert): staging a file appends the headers it includes
        for (size_t i = 0; i < sources_.files.size(); ++i) {
            std::string staged = stage(Source(sources_.files[i]));
            sources_.files[i].staged_text = std::move(staged);
        }
        return std::move(sources_);
    }

private:
    const Source& add(const Path& path) {
        const std::string bytes = read_file(path, kMaxSourceBytes);
        const Path real = canonical(path);
        if (const auto known = std::ranges::find(sources_.files, real, &Source::path);
            known != sources_.files.end()) {
            return *known;
        }
        if (sources_.files.size() == kMaxFiles) reject("the sources include more than {} files", kMaxFiles);
        Source source{.path = real, .name = printable(path.filename().string())};
        std::ranges::replace(source.name, '\n', ' ');
        if (std::ranges::count(sources_.files, source.name, &Source::name) > 0) {
            source.name = fmt::format("{}/{}", sources_.files.size(), source.name);
        }
        try {
            source.text = decode_source(bytes);
        } catch (const InputError& error) {
            reject("cannot read {}: {}", path.string(), error.what());
        }
        const std::string extension = extension_of(path);
        const std::string code = code_only(source.text);
        const bool is_cuda = code.find("<<<") != std::string::npos || code.find("__global__") != std::string::npos;
        const bool host_only =
            !is_cuda && (extension == ".c" || extension == ".cpp" || extension == ".cc" || extension == ".cxx");
        source.staged_name = fmt::format("source{}{}", sources_.files.size(), host_only ? extension : ".cu");
        return sources_.files.emplace_back(std::move(source));
    }

    std::optional<Path> locate(std::string_view name, const Source& includer, bool quoted) const {
        std::vector<Path> folders = include_directories_;
        if (quoted) folders.insert(folders.begin(), includer.path.parent_path());
        for (const Path& folder : folders) {
            std::error_code ignored;
            Path candidate = folder / replace_all(std::string(name), "\\", "/");
            if (is_regular_file(candidate, ignored)) return candidate;
        }
        return std::nullopt;
    }

    std::string stage(const Source& source) {
        const std::string escaped = replace_all(replace_all(source.name, "\\", "\\\\"), "\"", "\\\"");
        std::string staged = fmt::format("#line 1 \"{}\"\n", escaped);
        const std::string code = code_only(source.text);
        for (const std::string_view line : split(source.text, '\n')) {
            const auto offset = static_cast<size_t>(line.data() - source.text.data());
            const auto name = included_name(line, std::string_view(code).substr(offset, line.size()));
            sources_.has_unseen_includes |= !name && is_include(std::string_view(code).substr(offset, line.size()));
            const size_t open = name ? static_cast<size_t>(name->data() - line.data()) - 1 : 0;
            if (const auto header = name ? locate(*name, source, line[open] == '"') : std::nullopt) {
                staged += fmt::format("{}\"{}\"{}\n", line.substr(0, open), add(*header).staged_name,
                                      line.substr(open + name->size() + 2));
            } else {
                staged.append(line).append("\n");
            }
        }
        return staged;
    }

    std::vector<Path> include_directories_;
    Sources sources_;
};

}  // namespace

std::string Sources::identity() const {
    std::string all;
    for (const Source& file : files) all += file.staged_name + fingerprint(file.staged_text);
    return fingerprint(all);
}

Sources load_sources(const std::vector<Path>& paths, const std::vector<Path>& include_directories) {
    return Loader(include_directories).load(paths);
}

}  // namespace ww::compile
