#include "support/launch_list.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "request/header.hpp"

namespace ww::test {

std::vector<ListedLaunches> read_launch_list(const Path& list) {
    std::vector<ListedLaunches> all;
    const std::string text = read_file(list);
    for (const std::string_view line : split(text, '\n')) {
        if (line.empty() || line.starts_with('#')) continue;
        if (!line.starts_with(' ')) {
            all.push_back({std::string(line)});
            continue;
        }
        const std::string_view words = trim(line);
        const std::string target(words.substr(0, words.find(' ')));
        const Header options = parse_header(fmt::format("// warpwatch: {}", words.substr(target.size())), target);
        all.at(all.size() - 1)
            .requests.push_back(
                {.target = target.ends_with(".cu") ? (list.parent_path() / target).string() : target,
                 .launch = options.defaults});
    }
    return all;
}

}  // namespace ww::test
