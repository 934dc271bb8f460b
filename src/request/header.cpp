#include "request/header.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "request/option_table.hpp"

namespace ww {
namespace {

/// A fact about the kernel, and so no option of the command line.
constexpr std::string_view kFixedBlock = "--fixed-block";

bool belongs_in_header(const RequestOption& option) { return option.topic == RequestOption::Topic::launch; }

const RequestOption& header_option(const std::string& name) {
    if (const RequestOption* option = find_request_option(name); option != nullptr && belongs_in_header(*option))
        return *option;
    List names{.style = List::Style::all};
    for (const RequestOption& option : request_options()) {
        if (belongs_in_header(option)) names.items.emplace_back(option.name());
    }
    names.items.emplace_back(kFixedBlock);
    reject(say("header.unknown-option", "a header takes {options}, not '{word}'", names, name));
}

void apply_options(const Words& words, Header& header) {
    Request request{.launch = header.defaults};
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (*word == "--overlap") {
            header.overlap = true;
            continue;
        }
        if (*word == kFixedBlock) {
            header.fixed_block = true;
            continue;
        }
        const RequestOption& option = header_option(*word);
        if (!option.usage.is_flag() && ++word == words.end()) reject(needs_a_value(option.name()));
        option.apply(option.usage.is_flag() ? kFlagIsSet : *word, request);
    }
    header.defaults = std::move(request.launch);
}

}  // namespace

Header parse_header(std::string_view text, std::string_view file) {
    constexpr std::string_view kLesson = "lesson:";
    constexpr std::string_view kOptions = "warpwatch:";
    Header header;
    size_t number = 0;
    const std::string plain = replace_all(std::string(text), "\u00A0", " ");
    for (const std::string_view line : split(plain, '\n')) {
        ++number;
        if (!trim(line).starts_with("//")) continue;
        const std::string_view comment = trim(trim(line).substr(2));
        if (comment.starts_with(kLesson) && header.lesson.empty())
            header.lesson = trim(comment.substr(kLesson.size()));
        if (!comment.starts_with(kOptions)) continue;
        try {
            apply_options(shell_words(comment.substr(kOptions.size())), header);
        } catch (const InputError& error) {
            reject(say("header.bad-line", "{file}:{line}: {cause}", file, number, error.message()));
        }
    }
    return header;
}

}  // namespace ww
