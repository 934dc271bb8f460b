#include "cli/commands.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <deque>

#include "analysis/provenance.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"
#include "cli/doctor.hpp"
#include "cli/report.hpp"
#include "cli/watch.hpp"
#include "record/gallery.hpp"
#include "record/recorder.hpp"

namespace ww::cli {
namespace {

void print(const std::string& text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        fail("cannot write the result: {}", std::strerror(errno));
    }
}

/// Captures and their analyses, at addresses that stay put.
class Loaded {
public:
    /// The analyses of the capture's launches.
    Runs add(Capture capture) {
        const Capture& kept = captures_.emplace_back(std::move(capture));
        Runs runs;
        for (size_t i = 0; i < kept.launches.size(); ++i) runs.push_back(&analyses_.emplace_back(kept, i));
        return runs;
    }

private:
    std::deque<Capture> captures_;
    std::deque<Analysis> analyses_;
};

const Analysis* first_launch(const Runs& launches) {
    if (launches.empty()) reject("the capture holds no launch");
    return launches.front();
}

std::vector<Runs> one_page_each(const Runs& launches) {
    std::vector<Runs> pages;
    for (const Analysis* launch : launches) pages.push_back({launch});
    return pages;
}

void check_outputs(const Options& options) {
    check_figure_options(options.figure, options.png);
    for (const std::string& output : options.outputs) {
        if (extension_of(output) == ".png")
            reject("-o saves the capture. For a figure, use --png {}.", shell_quoted(output));
        // A slip such as "-o kernel.cu" must not cost the user a file.
        if (extension_of(output) != ".wwcap" && is_regular_file(Path(output))) {
            reject("{} exists and is not named .wwcap, so it is left alone. Choose another name.", output);
        }
        check_writable(output);
    }
}

/// A figure in the named file; with no file named, in the window, or failing that in a file of our own naming.
void show(const Runs& runs, const Options& options) {
    std::string file = options.png;
    if (file.empty() && (!options.outputs.empty() || options.json || !can_draw())) return;
    if (file.empty() && !options.no_window && can_open_window()) {
        try {
            open_window({runs}, 0, options.figure);
            return;
        } catch (const InputError&) {
            throw;
        } catch (const Error& error) {
            log::warn("{}", error.what());
        }
    }
    if (file.empty())
        file = fmt::format("warpwatch-{}.png", runs.size() > 1 ? "compare" : lower_case(options.figure.view));
    write_figure(runs, options.figure, file);
    log::info("wrote {}", file);
}

void run_or_compare(const Options& options) {
    const std::vector<Request> requests = requests_from(options);
    if (!options.outputs.empty() && options.outputs.size() != requests.size()) {
        reject("there are {} runs; give -o once for each", requests.size());
    }
    check_outputs(options);
    Loaded loaded;
    Runs runs;
    for (const Request& request : requests) {
        const bool is_capture = options.command == "compare" && extension_of(request.target) == ".wwcap";
        if (is_capture && !options.recording.empty() &&
            std::ranges::all_of(requests, [](const Request& r) { return extension_of(r.target) == ".wwcap"; })) {
            reject("{} changes a recording, but these captures are already made", options.recording.begin()->first);
        }
        Capture capture =
            is_capture ? load_capture(request.target) : record(request, SimulationWatch(!options.json).settings());
        if (!options.outputs.empty()) {
            save_capture(capture, options.outputs[runs.size()]);
            log::info("wrote {}", options.outputs[runs.size()]);
        }
        runs.push_back(first_launch(loaded.add(std::move(capture))));
        if (const uint64_t dropped = runs.back()->launch.dropped_events; dropped > 0) {
            log::warn("the buffer filled up, and {} dropped. Raise --buffer, or choose a lighter --probes.",
                      counted(dropped, "event was", "events were"));
        }
    }
    if (runs.size() == 1) {
        print(options.json ? report_json(runs) : report_text(runs));
    } else {
        print(options.json ? comparison_json(runs) : comparison_text(runs));
    }
    show(runs, options);
}

void use_capture(const Options& options) {
    if (options.command != "report") check_figure_options(options.figure, options.png);
    Loaded loaded;
    const Runs launches = loaded.add(load_capture(options.targets.front()));
    if (options.command == "report") {
        print(options.json ? report_json(launches) : report_text(launches));
        return;
    }
    const Analysis* first = first_launch(launches);
    if (options.command == "render") {
        write_figure({first}, options.figure, options.png);
        return;
    }
    if (can_draw() && !can_open_window()) {
        fail("there is no display to open a window on. Try `warpwatch render {} -o figure.png`.",
             shell_quoted(options.targets.front()));
    }
    open_window(one_page_each(launches), 0, options.figure);
}

std::string gallery_list() {
    std::string text;
    for (const std::string& name : gallery::names())
        text += fmt::format("{:<20} {}\n", name, open_target({.target = name}).header.lesson);
    return text;
}

void execute(const Options& options) {
    if (options.command == "list") {
        print(gallery_list());
    } else if (options.command == "doctor") {
        print(doctor_report());
    } else if (options.command == "run" || options.command == "compare") {
        run_or_compare(options);
    } else {
        use_capture(options);
    }
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
    try {
        if (const auto options = parse_command_line(argc, argv)) execute(*options);
        return 0;
    } catch (const InputError& error) {
        log::write(log::Level::error, error.what());
        return 2;
    } catch (const std::bad_alloc&) {
        log::write(log::Level::error, "this machine is out of memory. Try a smaller --n, or a lighter --probes.");
    } catch (const std::exception& error) {
        log::write(log::Level::error, error.what());
    }
    return 1;
}

}  // namespace ww::cli
