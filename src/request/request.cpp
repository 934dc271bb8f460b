#include "request/request.hpp"

#include <set>

#include "base/text.hpp"
#include "notation/notation.hpp"
#include "request/option_table.hpp"

namespace ww {
namespace {

void spell(const RequestOption& option, const std::string& value, Words& words) {
    const std::string name(option.name());
    switch (option.spelling) {
        case RequestOption::Spelling::spaced:
            words.push_back(name);
            if (!option.usage.is_flag()) words.push_back(value);
            break;
        case RequestOption::Spelling::joined: words.push_back(name + "=" + value); break;
        case RequestOption::Spelling::bare: words.push_back(value); break;
        case RequestOption::Spelling::shorthand: break;
    }
}

}  // namespace

void LaunchOptions::set_shape(const LaunchShape& shape) {
    grid = replace_all(to_string(shape.grid), "×", "x");
    block = replace_all(to_string(shape.block), "×", "x");
    if (shape.dynamic_shared != 0) shared = std::to_string(shape.dynamic_shared);
}

ValueChoice value_choice(const std::string& typed) {
    constexpr size_t kMostBlocks = 1 << 16;
    const std::string word = lower_case(trim(typed));
    if (word == "auto" || word == "off") return {.is_wanted = word == "auto"};
    std::set<uint64_t> blocks;
    for (const std::string_view item : split(word, ',')) {
        const size_t dots = item.find("..");
        if (item.find_first_of("0123456789") == std::string_view::npos)
            reject(say("option.not-blocks", "'{word}' is not auto, off, or blocks such as 0,7 or 0..3", typed));
        const uint64_t first = parse_count(item.substr(0, dots));
        const uint64_t last = dots == std::string_view::npos ? first : parse_count(item.substr(dots + 2));
        if (last < first || last - first + blocks.size() >= kMostBlocks)
            reject(say("option.bad-blocks", "'{word}': give rising ranges, of {most} blocks at most", typed,
                       Count{kMostBlocks}));
        for (uint64_t block = first; block <= last; ++block) blocks.insert(block);
    }
    return {true, {blocks.begin(), blocks.end()}};
}

Job job_for(const Request& request, const ptx::Module& module, const ptx::Function& kernel, const FileMap& files) {
    return {.module = &module,
            .kernel = &kernel,
            .files = files,
            .probes = request.probes,
            .values = value_choice(request.values),
            .repeats = request.repeats,
            .timeout = std::chrono::duration<double>(request.timeout_seconds),
            .keep_outputs = !request.saves.empty() || !request.expectations.empty()};
}

std::string command_for(const Request& request) {
    std::vector<std::string> words = options_for(request);
    words.insert(words.begin(), {"warpwatch", "run", request.target});
    return shell_line(std::move(words));
}

std::vector<std::string> options_for(const Request& request) {
    Request given = request;
    Request usual;
    Words words;
    for (const RequestOption& option : request_options()) {
        const Words values = words_in(option.field(given));
        if (option.topic == RequestOption::Topic::results || values == words_in(option.field(usual))) continue;
        for (const std::string& value : values) spell(option, value, words);
    }
    if (!request.program_arguments.empty()) words.emplace_back("--");
    words.insert(words.end(), request.program_arguments.begin(), request.program_arguments.end());
    return words;
}

}  // namespace ww
