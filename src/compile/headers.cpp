#include "compile/headers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"
#include "compile/diagnosis.hpp"
#include "compile/mirror.hpp"
#include "compile/nvcc_command.hpp"
#include "compile/toolkit.hpp"
#include "source/index.hpp"

namespace ww::compile {
namespace {

// What starts a path in a kept answer. Paths end in a zero, and the first item is the state that it holds for.
constexpr char kOwnMark = 'o';
constexpr char kLibraryMark = 'l';

bool any_uses(const Sources& sources, std::string_view word) {
    return std::ranges::any_of(sources.files, [&](const Source& file) {
        return file.text.find(word) != std::string::npos &&
               source::contains(source::Index(file.text).tokens(), word);
    });
}

bool may_include(const Sources& sources, const UserFlags& user) {
    const auto includes = [](const Source& file) { return !source::Index(file.text).includes().empty(); };
    const auto forces_include = [](const std::string& flag) { return flag.find("-include") != std::string::npos; };
    return std::ranges::any_of(sources.files, includes) || std::ranges::any_of(user.others, forces_include) ||
           any_uses(sources, "__has_include");
}

/// The file that a line such as `# 1 "a.h" 1 3` enters, which its first flag says that it does.
std::optional<std::string> file_entered_by(std::string_view line) {
    constexpr std::string_view kStart = "# 1 \"";
    const size_t close = line.rfind('"');
    if (!line.starts_with(kStart) || !line.substr(close).starts_with("\" 1")) return std::nullopt;
    std::string name;
    for (size_t i = kStart.size(); i < close; ++i) {
        const bool is_escape = line[i] == '\\';
        i += is_escape ? 1 : 0;
        name += is_escape && line[i] == 'n' ? '\n' : line[i];
    }
    return name;
}

/// The preprocessed text of the given files, and any errors.
std::string preprocess(const Sources& sources, const UserFlags& user, const Mirror& mirror) {
    Words command{"-E", "-w"};
    for (size_t i = 0; i < sources.given; ++i)
        command.push_back(mirror.write_unit(i, unit_extension(sources.files[i])));
    append(command, user_flags(mirror, user));
    std::string output = run_nvcc(mirror.scratch(), command).output;
    if (!any_uses(sources, "__CUDA_ARCH__")) return output;
    // That was for the oldest GPU. The host's code, and that for a recent GPU, may include other files.
    for (const char* flag : {"-Xcompiler=-U__CUDA_ARCH__", "-arch=compute_90"}) {
        Words variant = command;
        variant.emplace_back(flag);
        output += run_nvcc(mirror.scratch(), variant).output;
    }
    return output;
}

/// Preprocesses with every file in reach, adds those that were read, and returns the output.
std::string add_headers_read(Sources& sources, const UserFlags& user) {
    const Mirror mirror(sources, user, Mirror::Reach::everything);
    std::string output = preprocess(sources, user, mirror);
    std::set<std::string> seen;
    for (const std::string_view line : split(output, '\n')) {
        const auto name = file_entered_by(line);
        const auto real = name && seen.insert(*name).second ? mirror.real_file(*name) : std::nullopt;
        if (!name || !real || is_installed(*real)) continue;
        // The user's own are found from the mirror, whose names are relative.
        if (Path(*name).is_relative()) {
            sources.add(*real, user);
        } else if (std::ranges::count(sources.library_headers, *real) == 0) {
            sources.library_headers.push_back(*real);
        }
    }
    return output;
}

/// Changes whenever the preprocessor's answer could: with the text of a file, or a new file that hides a header.
std::string state_of(const Sources& sources, const UserFlags& user) {
    std::set<Path> folders;
    for (const Source& file : sources.files) folders.insert(file.path.parent_path());
    for (const Path& folder : user.header_folders()) folders.insert(folder);
    for (const Path& folder : search_folders_in_environment()) folders.insert(folder);
    std::set<std::string> entries;
    for (const Path& folder : folders) {
        std::error_code ignored;
        for (const auto& entry : std::filesystem::directory_iterator(folder, ignored))
            entries.insert(entry.path().string() + "\n" +
                           (entry.is_symlink(ignored) ? canonical(entry.path(), ignored).string() : ""));
    }
    return identity_of(sources, user) + fingerprint(join({entries.begin(), entries.end()}, "\n"));
}

std::string answer_to_keep(const Sources& sources, const UserFlags& user) {
    std::string answer = state_of(sources, user);
    for (size_t i = sources.given; i < sources.files.size(); ++i)
        answer.append({'\0', kOwnMark}).append(sources.files[i].path.string());
    for (const Path& header : sources.library_headers) answer.append({'\0', kLibraryMark}).append(header.string());
    return answer;
}

/// `sources` with the headers of a kept answer, if it still holds.
std::optional<Sources> with_kept_answer(Sources sources, const UserFlags& user, std::string_view answer) {
    const std::vector<std::string_view> items = split(answer, '\0');
    try {
        for (size_t i = 1; i < items.size(); ++i) {
            if (items[i].starts_with(kOwnMark)) sources.add(items[i].substr(1), user);
            if (items[i].starts_with(kLibraryMark)) sources.library_headers.emplace_back(items[i].substr(1));
        }
        if (state_of(sources, user) == items[0]) return sources;
    } catch (const InputError& error) {
        log::debug("the headers have changed: {}", error.what());
    }
    return std::nullopt;
}

}  // namespace

void add_headers(Sources& sources, const UserFlags& user) {
    if (!may_include(sources, user)) return;
    if (!toolkit_program("nvcc")) {
        sources.is_complete = false;
        return;
    }
    const std::string key =
        fmt::format("headers {} {}", sources.files[0].path.string(), identity_of(sources, user));
    if (const auto answer = find_in_cache(key)) {
        if (auto whole = with_kept_answer(sources, user, *answer)) {
            sources = std::move(*whole);
            return;
        }
    }
    // What a header includes is certain only once it has been decoded, so go on until none is new.
    std::string output;
    for (size_t known = 0; known < sources.files.size();) {
        known = sources.files.size();
        output = add_headers_read(sources, user);
    }
    sources.missing_header = missing_header_in(output);
    if (any_uses(sources, "__has_include")) {
        // It can ask about a file in any folder, so the answer is not kept.
        sources.is_complete = !lacks_a_header(output) &&
                              output == preprocess(sources, user, Mirror(sources, user, Mirror::Reach::sources));
    } else if (!lacks_a_header(output)) {
        store_in_cache(key, answer_to_keep(sources, user));
    }
}

}  // namespace ww::compile
