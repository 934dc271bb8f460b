#include "cli/options.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "request/option_table.hpp"

namespace ww::cli {
namespace {

/// What may be given once, or once for each run.
struct Setting {
    const RequestOption* option = nullptr;
    Words values;
};

/// By what messages call them: "--block", or "--arg alpha", since each name is a setting of its own.
std::map<std::string, Setting> settings_in(const Options& options) {
    std::map<std::string, Setting> settings;
    for (const auto& [name, values] : options.recording) {
        const RequestOption* option = find_request_option(name);
        for (const std::string& value : values) {
            const bool is_named = option->repeats == RequestOption::Repeats::each_name;
            Setting& setting = settings[is_named ? name + " " + value.substr(0, value.find('=')) : name];
            setting.option = option;
            setting.values.push_back(value);
        }
    }
    return settings;
}

size_t count_runs(const Options& options, const std::map<std::string, Setting>& settings) {
    size_t runs = options.targets.size();
    for (const auto& [name, setting] : settings) {
        const size_t times = setting.values.size();
        if (times > 1 && !options.compares()) {
            reject(say("usage.repeated",
                       "{option} is given {times} times. To see them side by side, use “warpwatch compare”.", name,
                       times));
        }
        if (times > 1 && runs > 1 && times != runs) {
            reject(say(
                "usage.uneven",
                "{option} is given {times} times, but there are {runs} runs. Give it once, or once for each run.",
                name, times, runs));
        }
        runs = std::max(runs, times);
    }
    if (runs > kMostCompared) refuse_comparison();
    return runs;
}

}  // namespace

std::string Options::launch_for(size_t run) const { return launches.empty() ? "" : for_run(launches, run); }

bool is_figure_name(const std::string& file) {
    const std::string kind = extension_of(file);
    return kind == ".png" || kind == ".svg" || kind == ".pdf" || kind == ".gif";
}

void refuse_comparison() {
    reject(
        say("usage.compare",
            "compare takes two to four runs: several targets or captures, launches of one program, or one option "
            "given several times, as in\n{examples}",
            "  warpwatch compare fma --block 32 --block 33\n"
            "  warpwatch compare prog.cu --show-launch 0 --show-launch 1"));
}

std::vector<Request> requests_from(const Options& options) {
    const std::map<std::string, Setting> settings = settings_in(options);
    if (settings.contains("--launch") && (settings.contains("--grid") || settings.contains("--block"))) {
        reject(say("usage.launch-and-shape",
                   "--launch gives the grid and the block already; leave out --grid and --block"));
    }
    std::vector<Request> requests(count_runs(options, settings), options.common);
    for (size_t run = 0; run < requests.size(); ++run) {
        Request& request = requests[run];
        request.target = for_run(options.targets, run);
        request.stdout_is_taken = options.json;
        for (const auto& entry : settings) {
            on_behalf_of(entry.first, [&] {
                const std::string& value = for_run(entry.second.values, run);
                if (value.empty()) reject(say("usage.empty-value", "its value is empty"));
                entry.second.option->apply(value, request);
            });
        }
    }
    return requests;
}

}  // namespace ww::cli
