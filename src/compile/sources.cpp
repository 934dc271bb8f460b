#include "compile/sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <set>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "compile/headers.hpp"
#include "compile/source_text.hpp"

namespace ww::compile {
namespace {

constexpr uint64_t kMaxSourceBytes = uint64_t{16} << 20;

std::string legacy_encoding(const UserFlags& user) {
    return user.encoding.empty() ? usual_encoding() : user.encoding;
}

/// A comparison or a sweep reads the same files for each of its runs.
void warn_once(const Message& message) {
    static std::mutex mutex;
    static std::set<std::string> said;
    const std::scoped_lock lock(mutex);
    if (said.insert(message.text()).second) log::warn(message);
}

}  // namespace

size_t Sources::add(const Path& path, const UserFlags& user) {
    std::error_code ignored;
    const Path real = canonical(path, ignored);
    const auto place = static_cast<size_t>(std::ranges::find(files, real, &Source::path) - files.begin());
    if (place < files.size()) return place;
    if (files.size() == kMostSourceFiles)
        reject(say("source.too-many", "the sources include more than {most} files", kMostSourceFiles));
    const std::string bytes = read_file(path, kMaxSourceBytes);
    std::string name = replace_all(printable(path.filename().string()), "\n", " ");
    if (std::ranges::count(files, name, &Source::name) > 0) name = fmt::format("{}/{}", files.size(), name);
    try {
        DecodedSource decoded = decode_source(bytes, legacy_encoding(user));
        files.push_back({real, name, std::move(decoded.text), decoded.is_legacy, decoded.is_lossy});
    } catch (const InputError& error) {
        reject(say("read.failed", "cannot read {file}: {cause}", path, error.message()));
    }
    return place;
}

void Sources::warn_of_encodings(const UserFlags& user) const {
    const bool is_assumed = user.encoding.empty();
    List names{List::Style::all};
    for (const Source& file : files) {
        if (file.is_legacy && (is_assumed || file.is_lossy)) names.items.emplace_back(file.name);
    }
    if (names.items.empty()) return;
    warn_once(
        is_assumed
            ? say("source.encoding-assumed",
                  "assuming {encoding} for {files}, where the text is not Unicode. If that is wrong, say which "
                  "with --encoding: GB18030, BIG5, WINDOWS-1252 or another.",
                  usual_encoding(), names)
            : say("source.encoding-misfit",
                  "--encoding {encoding} does not fit every byte of {files}. Those bytes are shown as \uFFFD.",
                  user.encoding, names));
}

Sources load_sources(const std::vector<Path>& paths, const UserFlags& user) {
    if (!user.encoding.empty()) check_encoding(user.encoding);
    Sources sources;
    for (const Path& path : paths) sources.add(path, user);
    sources.given = sources.files.size();
    add_headers(sources, user);
    sources.warn_of_encodings(user);
    return sources;
}

std::string name_for_compilers(const std::string& name) {
    // They copy it into a string of the PTX without escaping it.
    return replace_all(replace_all(name, "\"", "%22"), "\\", "%5C");
}

}  // namespace ww::compile
