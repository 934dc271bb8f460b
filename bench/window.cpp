// How fast the window answers: opening a capture of 2^24 threads, panning and zooming it, and a nudge to 33
// threads.
// usage: bench_window [VIEW]

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <semaphore>

#include "base/locations.hpp"
#include "capture/file.hpp"
#include "cli/drawing/live.hpp"
#include "record/recorder.hpp"

namespace ww {
namespace {

double milliseconds_of(const std::function<void()>& action) {
    const auto began = std::chrono::steady_clock::now();
    action();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count();
}

double percentile_95(std::vector<double> times) {
    std::ranges::sort(times);
    return times[times.size() * 95 / 100];
}

/// The worst zoom level's 95th percentile. Each frame is built and painted afresh at 1920×1080.
void time_frames(viz::Viewer& viewer, ViewId view) {
    constexpr int kFrames = 60;
    viewer.show(view);
    viewer.perform(viz::Action::clear);
    double worst = 0;
    int worst_level = 0;
    int levels = 0;
    for (viz::ViewState before; levels == 0 || viewer.state() != before; ++levels) {
        std::vector<double> times(kFrames);
        for (int frame = 0; frame < kFrames; ++frame) {
            times[frame] = milliseconds_of([&] {
                const viz::ViewState last = viewer.state();
                viewer.drag(frame < kFrames / 2 ? viz::Point{23, 11} : viz::Point{-23, -11});
                viewer.zoom(frame % 2 == 0 ? 1.02 : 1 / 1.02);
                // A view that does not zoom is played instead.
                if (viewer.state() == last) viewer.seek_part((frame + 0.5) / kFrames);
                viewer.frame();
            });
        }
        if (percentile_95(times) > worst) worst_level = levels;
        worst = std::max(worst, percentile_95(times));
        for (int i = 0; i < 2; ++i) {
            before = viewer.state();
            viewer.zoom(1.25);
        }
    }
    fmt::print("  {:<10} {:5.1f} ms at the worst of {} zoom levels (number {})\n", view.name, worst, levels,
               worst_level);
}

void time_large_capture(const std::string& block, std::string_view only) {
    const ScratchDirectory scratch;
    save_capture(record({.target = "vector_add", .launch = {.block = block, .n = "2^24"}, .backend = Backend::sim}),
                 scratch / "large.wwcap");
    viz::Run run;
    viz::Viewer viewer({}, viz::light_theme());
    const double opening = milliseconds_of([&] {
        run = viz::make_run({}, load_capture(scratch / "large.wwcap"));
        viewer.show_pages({run.launches}, 0);
        viewer.frame();
    });
    fmt::print("2^24 threads in blocks of {}: from file to first picture in {:.0f} ms\n", block, opening);
    for (const viz::View& view : viz::all_views()) {
        if (only.empty() || view.id.name == only) time_frames(viewer, view.id);
    }
}

/// With values, as by default.
void time_nudge(ViewId view) {
    std::counting_semaphore<> finished(0);
    viz::Workbench bench(cli::window_services(executable_path().parent_path() / "warpwatch"), {},
                         viz::light_theme(), [&] { finished.release(); });
    bench.form = {.target = "vector_add", .block = "32", .n = "1024", .backend = "sim"};
    const auto picture_after = [&](const char* key) {
        return milliseconds_of([&] {
            bench.press(key);
            finished.acquire();
            bench.poll();
            bench.viewer().frame();
        });
    };
    picture_after("R");
    bench.viewer().show(view);
    std::vector<double> times(40);
    for (size_t i = 0; i < times.size(); ++i) times[i] = picture_after(i % 2 == 0 ? "+" : "-");
    fmt::print("32 to 33 threads, n = 1024, in {}: from key to picture in {:.0f} ms\n", view.name,
               percentile_95(times));
}

}  // namespace
}  // namespace ww

int main(int argc, char** argv) try {
    using namespace ww::view_id;
    const std::string_view only = argc > 1 ? argv[1] : "";
    for (const ww::ViewId view : {kOverview, kGrid, kIndex, kStep, kData}) {
        if (only.empty() || view.name == only) ww::time_nudge(view);
    }
    for (const char* block : {"256", "32"}) ww::time_large_capture(block, only);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
