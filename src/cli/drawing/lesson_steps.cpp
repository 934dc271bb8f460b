#include "cli/drawing/lesson_steps.hpp"

#include <algorithm>

#include "base/locations.hpp"
#include "cli/grammar/parse.hpp"
#include "export/sweep_file.hpp"
#include "target/gallery.hpp"

namespace ww::cli {

Exhibit exhibit_for(const std::vector<std::string>& command) {
    std::vector<const char*> words{"warpwatch"};
    for (const std::string& word : command) words.push_back(word.c_str());
    words.insert(words.end(), {"-o", "figure.png"});  // which `render` insists on
    const Options options = parse_command_line(static_cast<int>(words.size()), words.data()).value_or(Options{});
    // Whatever files of those names the user has, a lesson means the shipped ones.
    const Path captures = data_directory() / "captures";
    if (options.command == "sweep")
        return {.sweep = parse_sweep(read_file(captures / (options.targets.at(0) + ".json"))),
                .figure = options.figure};
    Exhibit exhibit{.runs = requests_from(options), .figure = options.figure};
    for (Request& request : exhibit.runs) {
        if (options.command == "render" || std::ranges::count(gallery::names(), request.target) == 0) {
            request.target = captures / (request.target + ".wwcap");
        } else {
            request.backend = Backend::sim;
        }
    }
    return exhibit;
}

}  // namespace ww::cli
