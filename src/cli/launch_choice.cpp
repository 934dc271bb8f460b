#include "cli/launch_choice.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"
#include "cli/grammar/command_table.hpp"
#include "cli/report/verdicts.hpp"
#include "compile/toolkit.hpp"
#include "target/gallery.hpp"

namespace ww::cli {

const Analysis* Loaded::analyse(const Capture& capture, size_t launch) {
    for (const Analysis& known : analyses_) {
        if (&known.capture == &capture && known.index == launch) return &known;
    }
    return &analyses_.emplace_back(capture, launch);
}

Runs Loaded::analyse_all(const Capture& capture) {
    Runs runs(capture.launches.size());
    for (size_t i = 0; i < runs.size(); ++i) runs[i] = analyse(capture, i);
    return runs;
}

Runs Loaded::analyse_chosen(const Capture& capture, const std::vector<std::string>& choices) {
    return choices.empty() ? analyse_all(capture) : Runs{analyse(capture, choose_launch(capture, choices[0]))};
}

size_t Loaded::choose_shown(const Capture& capture, const std::string& choice) {
    if (choice.empty() && capture.launches.size() > 1) {
        for (const auto& [finding, run] : findings_in_order(capture, analyse_all(capture))) {
            if (run && finding.severity() == Severity::wrong) return *run;
        }
    }
    return choose_launch(capture, choice);
}

std::vector<std::string> shipped_captures() { return shipped_names("captures", ".wwcap"); }

std::string locate_capture(const std::string& name) {
    const std::string file = Path(name).filename();
    const bool is_bare = name == Path(name).stem();
    std::error_code ignored;
    if (exists(Path(name), ignored) || (!is_bare && name != "captures/" + file)) return name;
    const Path shipped = data_directory() / "captures" / (is_bare ? name + ".wwcap" : file);
    if (!is_regular_file(shipped, ignored)) return name;
    log::info(say("choice.shipped", "opening the {file} that comes with warpwatch", shipped.filename()));
    return shipped;
}

void locate_targets(Options& options) {
    const bool takes_captures = find_command(options.command)->operand.kind == Operand::Kind::capture;
    for (std::string& target : options.targets) {
        const std::string kind = extension_of(target);
        const auto is_among = [&](const std::vector<std::string>& names) {
            return std::ranges::count(names, target) > 0;
        };
        std::error_code ignored;
        const bool is_capture = takes_captures || kind == ".wwcap" || kind == ".json";
        if (!is_capture && (!kind.empty() || exists(Path(target), ignored) || is_among(gallery::names()))) continue;
        if (!is_capture && options.command == "sweep") {
            if (is_among(shipped_names("captures", ".json")))
                target = locate_capture(std::string("captures/").append(target).append(".json"));
        } else if (is_capture || !is_among(gallery::programs()) || !compile::toolkit_root()) {
            target = locate_capture(target);
        }
    }
}

Capture open_capture(const std::string& file) {
    Capture capture = load_capture(file);
    capture.file = Path(file).filename();
    return capture;
}

size_t choose_launch(const Capture& capture, const std::string& choice) {
    if (capture.launches.empty()) {
        if (capture.unrecorded.empty())
            reject(say("choice.no-launches", "no launch was recorded, so there is nothing to draw"));
        reject(say("choice.only-unrecorded",
                   "no launch was recorded, so there is nothing to draw. {kernel}: {reason}",
                   capture.unrecorded[0].kernel, capture.unrecorded[0].reason));
    }
    size_t number = 0;
    const char* end = choice.data() + choice.size();
    const auto parsed = std::from_chars(choice.data(), end, number);
    if (choice.empty() || (parsed.ec == std::errc() && parsed.ptr == end && number < capture.launches.size()))
        return number;

    const std::string wanted = replace_all(choice, " ", "");
    std::string list;
    for (size_t i = 0; i < capture.launches.size(); ++i) {
        const Launch& launch = capture.launches[i];
        const std::string name = replace_all(launch.kernel, " ", "");
        if (wanted == name || wanted == name.substr(0, name.find('<'))) return i;
        list += fmt::format("\n  {:>3}  {}{}", i, launch.kernel, to_string(launch.shape));
    }
    reject(say("choice.no-such-launch", "there is no launch '{choice}'. Give a number or a kernel from:{launches}",
               choice, list));
}

}  // namespace ww::cli
