#include "analysis/excerpts.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "source/index.hpp"

namespace ww {
namespace {

constexpr uint32_t kMostExcerptLines = 400;

struct CodeLine {
    SourceLine line;
    std::string code;
};

std::vector<CodeLine> code_of_kernel(const Capture& capture, const Launch& launch) {
    const Lines lines = lines_around(capture, launch.definition);
    if (lines.empty()) return {};
    const SourceFile& file = capture.sources[launch.definition.file];
    const source::Index index(file.text, source::language_of(file.name));
    const std::string name = launch.kernel.substr(0, launch.kernel.find('<'));
    std::vector<CodeLine> all;
    for (const SourceLine line : lines) {
        std::string code;
        for (const source::Token& token : index.tokens_on(line.line))
            code.append(token.is(name) ? "" : token.text).append(" ");
        if (!code.empty()) all.push_back({line, std::move(code)});
    }
    return all;
}

}  // namespace

Lines lines_around(const Capture& capture, SourceLine line) {
    if (capture.text_of(line).empty()) return {};
    const SourceFile& source = capture.sources[line.file];
    const bool is_python = source::language_of(source.name) == source::Language::python;
    const std::vector<std::string_view> file = split(source.text, '\n');
    const auto text = [&](uint32_t number) { return trim(file[number - 1]); };
    const auto depth = [&](uint32_t number) { return file[number - 1].find_first_not_of(" \t"); };
    const auto opens = [&](uint32_t number) {
        if (is_python) return text(number).starts_with("def ") || text(number).starts_with('@');
        return text(number).find("__global__") != std::string_view::npos ||
               (depth(number) == 0 && text(number).find('(') != std::string_view::npos &&
                !text(number).starts_with('#') && !text(number).starts_with("//"));
    };
    uint32_t first = line.line;
    while (first > 1 && line.line - first < kMostExcerptLines / 2 && !opens(first)) --first;
    Lines lines;
    int64_t braces = 0;
    bool has_body = false;
    for (uint32_t number = first; number <= file.size() && lines.size() < kMostExcerptLines; ++number) {
        if (is_python && has_body && depth(number) <= depth(first) && number > line.line) break;
        lines.push_back({line.file, number});
        const std::string_view code = text(number).substr(0, text(number).find(is_python ? "#" : "//"));
        braces += std::ranges::count(code, '{') - std::ranges::count(code, '}');
        has_body |= is_python ? trim(code).ends_with(':') : code.find('{') != std::string_view::npos;
        if (!is_python && has_body && braces <= 0 && number >= line.line) break;
    }
    while (text(lines.back().line).empty()) lines.pop_back();
    return lines;
}

Lines lines_that_differ(const Capture& capture, const Launch& launch, const Capture& other_capture,
                        const Launch& other) {
    const std::vector<CodeLine> ours = code_of_kernel(capture, launch);
    const std::vector<CodeLine> theirs = code_of_kernel(other_capture, other);
    // The most lines that the two have in common, in order, from each pair of places on.
    std::vector common(ours.size() + 1, std::vector<uint32_t>(theirs.size() + 1));
    for (size_t i = ours.size(); i-- > 0;) {
        for (size_t j = theirs.size(); j-- > 0;)
            common[i][j] = ours[i].code == theirs[j].code ? common[i + 1][j + 1] + 1
                                                          : std::max(common[i + 1][j], common[i][j + 1]);
    }
    Lines lines;
    for (size_t i = 0, j = 0; i < ours.size() && !theirs.empty();) {
        if (j < theirs.size() && ours[i].code == theirs[j].code) {
            ++i;
            ++j;
        } else if (j < theirs.size() && common[i][j + 1] > common[i + 1][j]) {
            ++j;
        } else {
            lines.push_back(ours[i++].line);
        }
    }
    return lines;
}

SourceLine declaration_of(const Capture& capture, const Launch& launch, std::string_view shared_array) {
    const std::string name = " " + std::string(shared_array) + " ";
    for (const CodeLine& one : code_of_kernel(capture, launch)) {
        if (one.code.find("shared") != std::string::npos && (" " + one.code).find(name) != std::string::npos)
            return one.line;
    }
    return {};
}

}  // namespace ww
