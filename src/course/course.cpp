#include "course/course.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>

#include "base/catalogue.hpp"
#include "base/locations.hpp"
#include "base/message.hpp"
#include "base/text.hpp"

namespace ww::course {
namespace {

/// Links lead nowhere outside the manual.
std::string without_links(const std::string& text) {
    static const std::regex link(R"(\[([^\]]+)\]\([^)]+\.md[^)]*\))");
    return std::regex_replace(text, link, "$1");
}

}  // namespace

Course parse(std::string_view markdown) {
    Course course;
    for (size_t at = 0, end = 0; at < markdown.size(); at = end + 2) {
        end = std::min(markdown.find("\n\n", at), markdown.size());
        const std::string block(trim(markdown.substr(at, end - at)));
        if (block.starts_with("# ")) {
            course.title = block.substr(2);
        } else if (block.starts_with("## ")) {
            course.lessons.push_back({block.substr(3)});
        } else if (course.lessons.empty()) {
            if (course.introduction.empty()) course.introduction = without_links(block);
        } else if (block.starts_with("warpwatch ")) {
            for (const std::string_view line : split(block, '\n')) {
                std::vector<std::string> words = shell_words(line);
                course.lessons.back().commands.emplace_back(words.begin() + 1, std::ranges::find(words, "-o"));
            }
        } else if (!block.starts_with("![")) {
            course.lessons.back().paragraphs.push_back(without_links(block));
        }
    }
    return course;
}

Course shipped() {
    const Language& language = readers_language();
    const std::string ending = language.locale.empty() ? ".md" : "." + std::string(language.tag) + ".md";
    return parse(read_file(data_directory() / ("docs/lessons" + ending)));
}

std::string plain_text(const std::string& markdown) {
    // Code that could be read as words needs quotes in place of its font.
    static const std::regex span("`([^`]*)`");
    const std::string line = replace_all(markdown, "\n", " ");
    std::string text;
    auto rest = line.begin();
    for (std::smatch match; std::regex_search(rest, line.end(), match, span); rest = match[0].second) {
        const std::string code = match[1];
        const bool is_wordy = code.starts_with("if") || code.starts_with("warpwatch ");
        text += match.prefix().str() + (is_wordy ? tr("“{code}”", code) : code);
    }
    return text.append(rest, line.end());
}

std::vector<std::string> in_order_of(const Course& course, std::vector<std::string> kernels) {
    std::vector<std::string> words;
    for (const Lesson& lesson : course.lessons) {
        for (const auto& command : lesson.commands) words.insert(words.end(), command.begin() + 1, command.end());
    }
    // A capture is named after its kernel, as fma_33 and even_odd are.
    std::ranges::stable_sort(kernels, {}, [&](const std::string& kernel) {
        return std::ranges::find_if(words, [&](const std::string& word) {
            return word == kernel || word.starts_with(kernel + "_") ||
                   (word.find('_') != std::string::npos && kernel.ends_with("_" + word));
        });
    });
    return kernels;
}

std::string notebook_of(const Course& course) {
    using Json = nlohmann::json;
    Json cells = Json::array();
    const auto add = [&](const char* type, const std::string& source) -> Json& {
        return cells.emplace_back(Json{{"cell_type", type},
                                       {"id", std::to_string(cells.size())},
                                       {"metadata", Json::object()},
                                       {"source", source}});
    };
    const auto add_code = [&](const std::string& source) {
        add("code", source).update({{"execution_count", nullptr}, {"outputs", Json::array()}});
    };
    add("markdown", "# " + course.title + "\n\n" + course.introduction);
    add_code("%load_ext warpwatch");
    for (const Lesson& lesson : course.lessons) {
        add("markdown", "## " + lesson.title);
        for (const auto& command : lesson.commands) add_code("%warpwatch " + shell_line(command));
        add("markdown", join(lesson.paragraphs, "\n\n"));
    }
    const Json kernel{{"name", "python3"}, {"display_name", "Python 3"}, {"language", "python"}};
    return Json{{"nbformat", 4}, {"nbformat_minor", 5}, {"metadata", {{"kernelspec", kernel}}}, {"cells", cells}}
               .dump(1) +
           "\n";
}

}  // namespace ww::course
