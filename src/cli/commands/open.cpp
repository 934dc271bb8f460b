// The commands that show what is already recorded, and the window with nothing in it yet.
#include "base/error.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"
#include "cli/commands/commands.hpp"
#include "cli/fail_on.hpp"
#include "cli/launch_choice.hpp"
#include "cli/output.hpp"
#include "cli/report.hpp"

namespace ww::cli {

int execute_window(const Options& options) {
    if (can_draw() && !can_open_window()) {
        fail(say("display.none",
                 "there is no display to open a window on. “warpwatch run TARGET --png FILE” and “warpwatch render "
                 "CAPTURE -o FILE.png” need none. See “warpwatch --help”."));
    }
    open_window({}, 0, options.figure);
    return kDone;
}

int execute_view(const Options& options) {
    check_figure_options(options.figure, "");
    const std::string& file = options.targets.front();
    Loaded loaded;
    const Capture& capture = loaded.add(load_capture(file));
    const size_t chosen = has_only_timeline(capture) ? 0 : loaded.choose_shown(capture, options.launch_for(0));
    if (can_draw() && !can_open_window()) {
        fail(say("display.none-for-capture",
                 "there is no display to open a window on. Try “warpwatch render {file} -o figure.png”.",
                 shell_quoted(file)));
    }
    open_window({{{.target = file}, &capture, loaded.analyse_all(capture), true}}, chosen, options.figure);
    return kDone;
}

int execute_render(const Options& options) {
    check_figure_options(options.figure, options.png);
    Loaded loaded;
    const Capture& capture = loaded.add(load_capture(options.targets.front()));
    if (write_without_launch(capture, options.figure, options.png)) return kDone;
    write_figure({loaded.analyse(capture, loaded.choose_shown(capture, options.launch_for(0)))}, options.figure,
                 options.png);
    return kDone;
}

int execute_report(const Options& options) {
    const FailOn gate(options.fail_on);
    Loaded loaded;
    const Capture& capture = loaded.add(load_capture(options.targets.front()));
    if (!options.figure.block.empty() || !options.figure.thread.empty()) {
        const Analysis* run = loaded.analyse(capture, loaded.choose_shown(capture, options.launch_for(0)));
        const ThreadWithValues thread = thread_with_values(run->launch, options.figure);
        print(options.json ? report_json(capture, {run}, &thread) : thread_text(*run, thread));
        return gate.status({&capture}, loaded.analyse_chosen(capture, options.launches));
    }
    const Runs launches = loaded.analyse_chosen(capture, options.launches);
    print(options.json ? report_json(capture, launches) : report_text(capture, launches));
    return gate.status({&capture}, launches);
}

}  // namespace ww::cli
