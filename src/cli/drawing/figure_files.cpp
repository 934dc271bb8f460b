#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "cli/drawing/figure_options.hpp"
#include "cli/drawing/missing_fonts.hpp"
#include "paint/formats.hpp"
#include "views/failure_figure.hpp"
#include "views/panels/program.hpp"
#include "views/playback.hpp"
#include "views/sweep_chart.hpp"

namespace ww::cli {
namespace {

void report_written(const Path& file) { log::info(say("figure.wrote", "wrote {file}", file)); }

List views_with_time_axis() {
    List names{.style = List::Style::any};
    for (const viz::View& view : viz::all_views()) {
        if (view.clock != viz::Clock::none || view.id == view_id::kProgram) names.items.emplace_back(view.id.name);
    }
    return names;
}

using Layout = std::function<viz::Scene(size_t page, const viz::TextMetrics& metrics)>;

/// One PDF or GIF of all the pages, or otherwise a file for each, with its entry in `names` added to its name.
void write_pages(const Path& file, const std::vector<std::string>& names, const Layout& lay_out,
                 const FigureOptions& options) {
    const viz::Typesetter typesetter;
    bool checked = false;
    const viz::SceneSource page = [&](size_t number) {
        viz::Scene scene = lay_out(number, typesetter);
        if (!std::exchange(checked, true)) warn_of_missing_fonts(scene, typesetter);
        return scene;
    };
    const std::string kind = extension_of(file);
    if (kind == ".pdf" || kind == ".gif") {
        write_file(file, kind == ".pdf" ? viz::encode_pdf(names.size(), page, typesetter)
                                        : viz::encode_gif(names.size(), page, typesetter, seconds_from(options)));
        report_written(file);
        return;
    }
    for (size_t number = 0; number < names.size(); ++number) {
        const viz::Scene scene = page(number);
        write_file(with_suffix(file, names[number]), kind == ".svg"
                                                         ? viz::encode_svg(scene, typesetter)
                                                         : viz::encode_png(viz::rasterize(scene, typesetter)));
    }
    if (names.size() == 1) return report_written(with_suffix(file, names[0]));
    log::info(say("figure.wrote-several", "wrote {first} to {last}", with_suffix(file, names.front()),
                  with_suffix(file, names.back())));
}

}  // namespace

void check_figure_options(const FigureOptions& options, const std::string& file) {
    canvas_from(options);
    seconds_from(options);
    const std::vector<ViewId> views = views_from(options);
    state_for({}, options, views.front());
    const bool is_animated = !options.frames.empty() || extension_of(file) == ".gif";
    if (views.size() > 1 && is_animated)
        reject(say("figure.animation-of-views", "an animation is of one view, not of {views}", options.view));
    if (file.empty() && (views.size() > 1 || is_animated))
        reject(say("figure.needs-file", "{option} needs a file to write, such as --figure slides.pdf",
                   is_animated ? "--frames" : "--view " + options.view));
    if (file.empty()) return;
    if (!is_figure_name(file))
        reject(say("figure.bad-extension",
                   "cannot write {file}: a figure's name must end in .png, .svg, .pdf or .gif", file));
    check_writable(file);
}

void write_figure(const Runs& runs, const FigureOptions& options, const Path& file) {
    constexpr size_t kGifFrames = 80;
    const std::vector<ViewId> views = views_from(options);
    std::vector<viz::ViewState> states;
    std::vector<std::string> names;
    if (!options.frames.empty() || extension_of(file) == ".gif") {
        states = frames_for(runs, options, state_for(runs, options, views.front()), kGifFrames);
        for (size_t frame = 1; frame <= states.size(); ++frame)
            names.push_back(fmt::format("-{:0{}}", frame, states.size() > 99 ? 3 : 2));
    } else {
        for (const ViewId view : views) {
            states.push_back(still_for(runs, options, view));
            names.push_back(views.size() > 1 ? fmt::format("-{}", view.name) : "");
        }
        if (views.size() == 1 && views[0] != view_id::kProgram && !options.period.empty() &&
            viz::time_axis(runs, states[0]).length == 0)
            reject(say("figure.no-time-axis", "--time needs an animation, or a view with a time axis: {views}",
                       views_with_time_axis()));
    }
    const viz::Canvas canvas = canvas_from(options);
    write_pages(
        file, names,
        [&](size_t page, const viz::TextMetrics& metrics) {
            return viz::make_figure(runs, states[page], canvas, metrics);
        },
        options);
}

bool write_without_launch(const Capture& capture, const FigureOptions& options, const Path& file) {
    const std::vector<ViewId> views = views_from(options);
    const bool wants_overview = std::ranges::count(views, view_id::kOverview) > 0;
    if (!capture.launches.empty() || (!wants_overview && std::ranges::count(views, view_id::kProgram) == 0))
        return false;
    const Findings findings = find_failed_launches(capture);
    const bool has_failed = wants_overview && !findings.empty() && findings[0].severity() == Severity::wrong;
    if (!has_failed && capture.timeline.activities.empty()) return false;
    viz::ViewState state = state_for({}, options, view_id::kProgram);
    if (!has_failed) choose_program_time(capture, options, state);
    write_pages(
        file, {""},
        [&](size_t /*page*/, const viz::TextMetrics& metrics) {
            return has_failed
                       ? viz::make_failure_figure(capture, findings, options.title, canvas_from(options), metrics)
                       : viz::make_program_figure(capture, nullptr, state, canvas_from(options), metrics);
        },
        options);
    return true;
}

void write_chart(const Sweep& sweep, const FigureOptions& options, const Path& file) {
    write_pages(
        file, {""},
        [&](size_t /*page*/, const viz::TextMetrics& metrics) {
            return viz::make_sweep_chart(sweep, options.title, canvas_from(options), metrics);
        },
        options);
}

bool can_draw() { return true; }

std::vector<std::string> view_names() { return viz::view_names(); }

std::vector<std::string> fonts_to_install() { return viz::missing_fonts(); }

}  // namespace ww::cli
