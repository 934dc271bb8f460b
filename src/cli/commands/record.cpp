// `run` and `compare`.
#include <algorithm>
#include <future>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/log.hpp"
#include "base/protected_files.hpp"
#include "base/signals.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"
#include "cli/commands/commands.hpp"
#include "cli/fail_on.hpp"
#include "cli/inputs.hpp"
#include "cli/launch_choice.hpp"
#include "cli/output.hpp"
#include "cli/report.hpp"
#include "cli/value_remarks.hpp"
#include "cli/watch.hpp"
#include "record/recorder.hpp"
#include "target/target.hpp"

namespace ww::cli {
namespace {

/// -o names a capture, unless the name is a figure's.
Options with_outputs_sorted(Options options) {
    for (const std::string& output : std::exchange(options.outputs, {})) {
        if (is_figure_name(output) && !options.png.empty()) {
            reject(say("usage.two-figures", "one figure can be saved at a time, not both {first} and {second}",
                       options.png, output));
        }
        (is_figure_name(output) ? options.png : options.outputs.emplace_back()) = output;
    }
    return options;
}

bool is_already_recorded(const Request& request, const Options& options) {
    // `run` takes only those that come with warpwatch, whose names stand beside the gallery's in the lessons.
    return extension_of(request.target) == ".wwcap" &&
           (options.compares() || Path(request.target).parent_path() == data_directory() / "captures");
}

/// Before recording, so that nothing is recorded in vain.
void check_outputs(const Options& options) {
    check_figure_options(options.figure, options.png);
    std::set<Path> places;
    for (const std::string& output : options.outputs) {
        // A slip such as "-o kernel.cu" must not cost the user a file.
        if (extension_of(output) != ".wwcap" && is_regular_file(Path(output))) {
            reject(say("output.not-a-capture",
                       "{file} exists and is not named .wwcap, so it is left alone. Choose another name.", output));
        }
        check_writable(output);
        if (!is_other(status(Path(output))) && !places.insert(weakly_canonical(absolute(Path(output)))).second)
            reject(say("output.twice", "two runs cannot both be saved in {file}", output));
    }
}

void check_requests(const std::vector<Request>& requests, const Options& options) {
    if (!options.outputs.empty() && options.outputs.size() != requests.size())
        reject(say("usage.output-for-each", "there are {runs} runs; give -o once for each", requests.size()));
    const auto is_capture = [&](const Request& request) { return is_already_recorded(request, options); };
    if (!options.recording.empty() && std::ranges::all_of(requests, is_capture)) {
        reject(say("usage.captures-are-made", "{option} changes a recording, but these captures are already made",
                   options.recording.begin()->first));
    }
    if (options.compares() && requests.size() == 1 && !is_capture(requests[0]) &&
        !open_target(requests[0]).makes_its_own_launches())
        refuse_comparison();
}

void warn_of_dropped_events(const Capture& capture) {
    uint64_t dropped = 0;
    for (const Launch& launch : capture.launches)
        dropped += launch.wants_larger_buffer() ? launch.dropped_events : 0;
    if (dropped == 0) return;
    log::warn(say_n(
        "run.events-dropped",
        "the buffer filled up, and {count} event was dropped. Raise --buffer, or choose a lighter --probes.",
        "the buffer filled up, and {count} events were dropped. Raise --buffer, or choose a lighter --probes.",
        dropped));
}

/// Records each run, or for `compare` opens it if it is a capture already, and saves it.
std::vector<const Capture*> obtain_captures(const std::vector<Request>& requests, const Options& options,
                                            Loaded& loaded) {
    std::vector<const Capture*> captures;
    for (const Request& request : requests) {
        const Capture& capture = loaded.add(is_already_recorded(request, options)
                                                ? open_capture(request.target)
                                                : record(request, SimulationWatch(!options.json).settings()));
        if (!options.outputs.empty()) {
            // Saving leaves a core free.
            std::future<const Analysis*> analysis;
            if (capture.launches.size() == 1) analysis = std::async([&] { return loaded.analyse(capture, 0); });
            save_capture(capture, options.outputs[captures.size()]);
            log_written(options.outputs[captures.size()]);
            if (analysis.valid()) analysis.get();
        }
        warn_of_dropped_events(capture);
        warn_of_differences(capture);
        captures.push_back(&capture);
    }
    return captures;
}

bool names_no_result(const Options& options) {
    return options.png.empty() && options.outputs.empty() && !options.json;
}

bool opens_window(const Options& options) {
    return names_no_result(options) && !options.no_window && can_open_window();
}

/// A hang-up or a closed pipe waits until the files are written. A window would keep it waiting for ever.
DeferredSignals until_saved(const Options& options) {
    return opens_window(options) ? DeferredSignals({}) : DeferredSignals({SIGHUP, SIGPIPE});
}

/// A figure in the named file; with no file named, in the window, or failing that in a file of our own naming.
void show(const std::vector<WindowRun>& shown, size_t launch, const Options& options) {
    Runs runs;
    for (const WindowRun& run : shown) {
        if (!run.launches.empty()) runs.push_back(run.launches[launch]);
    }
    std::string file = options.png;
    if (file.empty() && (!names_no_result(options) || !can_draw())) return;
    if (opens_window(options) && lost_reader_signal() == 0) {
        try {
            open_window(shown, launch, options.figure);
            return;
        } catch (const InputError&) {
            throw;
        } catch (const Error& error) {
            log::warn(error.message());
        }
    }
    if (file.empty())
        file = "warpwatch-" + (runs.size() > 1 ? "compare" : lower_case(options.figure.view)) + ".png";
    if (!runs.empty()) return write_figure(runs, options.figure, file);
    write_without_launch(*shown[0].capture, options.figure, file);
}

/// A launch from each capture, or several from the only one.
Runs compared_launches(const std::vector<const Capture*>& captures, const Options& options, Loaded& loaded) {
    const bool takes_all = captures.size() == 1 && options.launches.empty();
    const size_t count =
        takes_all ? captures[0]->launches.size() : std::max(captures.size(), options.launches.size());
    if (count < 2 || count > kMostCompared) refuse_comparison();
    if (captures.size() > 1 && options.launches.size() > 1 && options.launches.size() != captures.size()) {
        reject(say("usage.launch-for-each", "there are {runs} runs; give --show-launch once, or once for each",
                   captures.size()));
    }
    Runs runs;
    for (size_t i = 0; i < count; ++i) {
        const Capture& capture = *for_run(captures, i);
        runs.push_back(loaded.analyse(capture, takes_all ? i : choose_launch(capture, options.launch_for(i))));
    }
    return runs;
}

std::vector<Request> requests_to_judge(const Options& options, const FailOn& gate) {
    std::vector<Request> requests = requests_from(options);
    for (Request& request : requests) {
        gate.demand_evidence(request);
        // A sample of the blocks would not say who wrote a wrong element.
        if (!request.expectations.empty()) request.probes.level = request.probes.deepest();
    }
    return requests;
}

int report_stopped(const StoppedKernel& stopped, const Options& options, const FailOn& gate) {
    const Capture& capture = *stopped.capture;
    if (options.json) print(report_json(capture, {}));
    Message advice;
    for (const Finding& finding : find_failed_launches(capture))
        advice = finding.incident == nullptr ? finding.advice : advice;
    log::error(sentences({stopped.message(), advice}));
    if (!options.outputs.empty()) save_capture(capture, options.outputs[0]);
    if (!options.png.empty()) write_without_launch(capture, options.figure, options.png);
    return gate.judge({&capture}, {}, false).status == kFoundChosenKind ? kFoundChosenKind : kCouldNot;
}

/// A program's own failure comes before --fail-on, unless it was we who stopped the program.
bool passes_through(int programs_status, const FailOn& gate) {
    return programs_status != 0 && !(gate.is_set() && was_interrupted());
}

}  // namespace

int execute_run(const Options& typed) {
    Options options = with_outputs_sorted(typed);
    options.common.sources.insert(options.common.sources.begin(), typed.targets.begin() + 1, typed.targets.end());
    options.targets.resize(1);
    const FailOn gate(options.fail_on);
    const std::vector<Request> requests = requests_to_judge(options, gate);
    check_requests(requests, options);
    const ProtectedInputs inputs(files_read_by(requests));
    check_outputs(options);
    const DeferredSignals deferred = until_saved(options);

    Loaded loaded;
    const Capture* recorded = nullptr;
    try {
        recorded = obtain_captures(requests, options, loaded).front();
    } catch (const StoppedKernel& stopped) {
        return report_stopped(stopped, options, gate);
    }
    const Capture& capture = *recorded;
    const Runs reported = loaded.analyse_chosen(capture, options.launches);
    if (options.json) {
        print(report_json(capture, reported));
    } else if (!options.no_summary && (!capture.is_program || log::threshold() <= log::Level::info)) {
        print(summary_text(capture, reported), capture.is_program ? stderr : stdout);
    }
    const bool wants_figure = !options.png.empty() && !write_without_launch(capture, options.figure, options.png);
    if (!capture.launches.empty() || (wants_figure && capture.exit_status == 0)) {
        show({{requests.front(), &capture, loaded.analyse_all(capture)}},
             loaded.choose_shown(capture, options.launch_for(0)), options);
    } else if (options.png.empty() && has_only_timeline(capture)) {
        show({{requests.front(), &capture, {}}}, 0, options);
    }
    if (passes_through(capture.exit_status, gate)) return capture.exit_status;
    const int status = gate.status({&capture}, reported);
    return std::max(status, requests.front().expectations.empty() ? kDone : status_of_expectations(capture));
}

int execute_compare(const Options& typed) {
    const Options options = with_outputs_sorted(typed);
    const FailOn gate(options.fail_on);
    const std::vector<Request> requests = requests_to_judge(options, gate);
    check_requests(requests, options);
    const ProtectedInputs inputs(files_read_by(requests));
    check_outputs(options);
    const DeferredSignals deferred = until_saved(options);

    Loaded loaded;
    const std::vector<const Capture*> captures = obtain_captures(requests, options, loaded);
    const Runs runs = compared_launches(captures, options, loaded);
    std::optional<int> programs_status;
    for (size_t i = 0; i < captures.size(); ++i) {
        if (captures[i]->is_program && !is_already_recorded(requests[i], options))
            programs_status = std::max<int>(programs_status.value_or(0), captures[i]->exit_status);
    }
    print(options.json ? comparison_json(runs) : comparison_text(runs),
          programs_status && !options.json ? stderr : stdout);
    std::vector<WindowRun> shown(runs.size());
    for (size_t i = 0; i < runs.size(); ++i) shown[i] = {for_run(requests, i), &runs[i]->capture, {runs[i]}};
    show(shown, 0, options);
    const int status = programs_status.value_or(0);
    return passes_through(status, gate) ? status : gate.status(captures, runs);
}

}  // namespace ww::cli
