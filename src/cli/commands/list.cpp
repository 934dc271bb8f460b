// `list` and `complete`.
#include <fmt/core.h>

#include "analysis/provenance.hpp"
#include "base/catalogue.hpp"
#include "base/locations.hpp"
#include "capture/file.hpp"
#include "cli/commands/commands.hpp"
#include "cli/grammar/completion.hpp"
#include "cli/launch_choice.hpp"
#include "cli/output.hpp"
#include "target/gallery.hpp"
#include "target/target.hpp"

namespace ww::cli {
namespace {

std::string lesson_of(const std::string& kernel) {
    return translated_if_ours(open_target({.target = kernel}).header.lesson);
}

std::string first_launch_of(const std::string& capture) {
    return launch_text(load_capture(data_directory() / "captures" / (capture + ".wwcap")).launches.at(0));
}

}  // namespace

int execute_list(const Options& options) {
    for (const std::string& name : options.captures ? shipped_captures() : gallery::names())
        print(fmt::format("{:<20} {}\n", name, options.captures ? first_launch_of(name) : lesson_of(name)));
    for (const std::string& name : options.captures ? Words() : gallery::programs())
        print(fmt::format("{:<20} {}\n", name, lesson_of(name)));
    return kDone;
}

int execute_complete(const Options& options) {
    for (const std::string& word : completions(options.common.program_arguments)) print(word + "\n");
    return kDone;
}

}  // namespace ww::cli
