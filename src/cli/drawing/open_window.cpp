#include "base/locations.hpp"
#include "cli/drawing/figure_options.hpp"
#include "cli/drawing/live.hpp"
#include "window/window.hpp"

namespace ww::cli {

bool can_open_window() { return viz::has_display(); }

void open_window(const std::vector<WindowRun>& runs, size_t launch, const FigureOptions& options) {
    Runs page;
    std::vector<viz::Run> made;
    for (const WindowRun& run : runs) {
        if (!run.launches.empty()) page.push_back(run.launches.at(launch));
        made.push_back({.form = form_for(run.request), .capture = run.capture, .launches = run.launches});
        made.back().form.known_capture = run.is_capture;
    }
    viz::ViewState state = state_for(page, options, views_from(options).front());
    if (page.empty() && !runs.empty()) choose_program_time(*runs[0].capture, options, state);
    viz::Workbench bench(window_services(executable_path()), state, *canvas_from(options).theme, viz::wake_window);
    viz::run_window(bench, [&] {
        if (made.empty()) {
            // Two waves on a small GPU whose schedulers are just kept busy, so that a 33rd thread doubles the time.
            bench.form = {
                .target = "fma", .block = "32", .n = "2048", .others = {"--sms", "2", "--blocks-per-sm", "16"}};
            bench.rerun();
        } else {
            bench.adopt(made, launch, made.size() > 1);
        }
    });
}

}  // namespace ww::cli
