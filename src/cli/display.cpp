#include "cli/display.hpp"

#include "base/error.hpp"

#if WARPWATCH_VIZ

#include <algorithm>

#include <map>
#include "base/text.hpp"

#include "base/locations.hpp"
#include "cli/live.hpp"
#include "record/notation.hpp"
#include "window/window.hpp"

namespace ww::cli {
namespace {

template <size_t N>
size_t choice_of(std::string_view option, const std::string& value, const std::array<std::string_view, N>& names) {
    const auto* found = std::ranges::find(names, lower_case(value));
    if (found == names.end())
        reject("{}: '{}' is not one of {}", option, value, join({names.begin(), names.end()}, ", "));
    return static_cast<size_t>(found - names.begin());
}

viz::Canvas canvas_from(const FigureOptions& options) {
    const Dim3 size = parse_extent(options.size);
    if (size.rank() != 2 || std::min(size.x, size.y) < 200 || std::max(size.x, size.y) > 16384 ||
        size.volume() > 1U << 26) {
        reject(
            "--size {}: give a width and a height of 200 to 16,384 pixels, 67 million at most in all, such as "
            "1920x1080",
            options.size);
    }
    const bool dark = choice_of<2>("--theme", options.theme, {"light", "dark"}) == 1;
    return {{static_cast<double>(size.x), static_cast<double>(size.y)},
            dark ? &viz::dark_theme() : &viz::light_theme()};
}

viz::Span range_in(std::string_view option, const std::string& text) {
    const size_t dots = text.find("..");
    const auto number = [&](const std::string& part) {
        char* end = nullptr;
        const double value = std::strtod(part.c_str(), &end);
        if (part.empty() || *end != '\0' || !(value >= 0 && value < 1e9))
            reject("{} {}: write a range as 20..40", option, text);
        return value;
    };
    return {number(text.substr(0, dots)), number(dots == std::string::npos ? text : text.substr(dots + 2))};
}

viz::Span fractions_in(std::string_view option, const std::string& text) {
    const viz::Span range = range_in(option, text);
    if (range.length() < 1e-9 || range.to > 100) reject("{} {}: give a rising range within 0..100", option, text);
    return {range.from / 100, range.to / 100};
}

/// A time with its unit, or a percentage of `span`.
Nanoseconds moment_in(const std::string& text, Nanoseconds span) {
    const std::map<std::string, double> units{{"ns", 1},   {"us", 1e3}, {"µs", 1e3},
                                              {"ms", 1e6}, {"s", 1e9},  {"%", span.count / 100}};
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    const auto unit = units.find(std::string(trim(end)));
    if (end == text.c_str() || unit == units.end() || !(value >= 0 && value < 1e12))
        reject("--at {}: give a time such as 1.5us, or a part of the launch such as 40%", text);
    return {std::min(value * unit->second, 1e15)};
}

/// A linear index, or one number for each axis of `extent`.
uint64_t index_in(Dim3 extent, const std::string& text, std::string_view noun) {
    Dim3 index = parse_extent(text);
    const auto axes =
        static_cast<int>(std::ranges::count_if(text, [](char letter) { return letter == ',' || letter == 'x'; })) +
        1;
    if (axes == 2) index.z = 0;
    if (axes == 1 ? index.x >= extent.volume() : !extent.contains(index)) {
        reject("there is no {} {}: the last is {}", noun, text,
               index_text(extent.index_of(extent.volume() - 1), extent));
    }
    return axes == 1 ? index.x : extent.linear(index);
}

viz::ViewState general_state(const FigureOptions& options) {
    viz::ViewState state{.view = static_cast<viz::View>(choice_of("--view", options.view, viz::kViewNames)),
                         .color = static_cast<viz::ColorBy>(choice_of("--color", options.color, viz::kColorNames)),
                         .buffer = options.buffer,
                         .title = options.title};
    if (!options.line.empty()) state.line = static_cast<uint32_t>(parse_count(options.line, UINT32_MAX));
    if (!options.time.empty()) state.across = fractions_in("--zoom", options.time);
    if (!options.rows.empty()) state.down = fractions_in("--zoom-rows", options.rows);
    if (!options.sm.empty()) state.sm = static_cast<uint16_t>(parse_count(options.sm, UINT16_MAX));
    if (!options.at.empty()) state.playhead = moment_in(options.at, {1});
    return state;
}

viz::ViewState state_for(const Runs& runs, const FigureOptions& options) {
    viz::ViewState state = general_state(options);
    for (const Analysis* run : runs) {
        const LaunchShape& shape = run->launch.shape;
        if (!options.block.empty()) state.block = index_in(shape.grid, options.block, "block");
        if (!options.warp.empty()) state.warp = index_in({shape.warps_per_block()}, options.warp, "warp");
        if (!options.thread.empty()) state.thread = index_in(shape.block, options.thread, "thread");
        if (state.block && !run->launch.find_block(*state.block))
            reject("block {} was not recorded", options.block);
    }
    if (runs.empty()) return state;
    if (!options.at.empty()) state.playhead = moment_in(options.at, runs.front()->schedule.span);
    if (!options.sms.empty()) {
        const Schedule& schedule = runs.front()->schedule;
        const viz::Span ids = range_in("--sms-shown", options.sms);
        const auto row = [&](double id) {
            return share(schedule.row_of(static_cast<uint16_t>(std::min(id, 65535.0))), schedule.sms.size());
        };
        state.down = {row(ids.from), row(ids.to + 1)};
        if (state.down.length() <= 0) reject("--sms-shown {}: none of those SMs ran a block", options.sms);
    }
    return state;
}

}  // namespace

bool can_draw() { return true; }

bool can_open_window() { return viz::has_display(); }

void check_figure_options(const FigureOptions& options, const std::string& file) {
    canvas_from(options);
    general_state(options);
    if (file.empty()) return;
    if (extension_of(file) != ".png") reject("cannot write {}: a figure's name must end in .png", file);
    check_writable(file);
}

void write_figure(const Runs& runs, const FigureOptions& options, const Path& file) {
    const viz::ViewState state = state_for(runs, options);
    write_file(file, viz::encode_png(viz::rasterize(viz::make_figure(runs, state, canvas_from(options)))));
}

void open_window(const std::vector<WindowRun>& runs, size_t launch, const FigureOptions& options) {
    Runs page;
    std::vector<viz::Run> made;
    for (const WindowRun& run : runs) {
        page.push_back(run.launches.at(launch));
        made.push_back({.form = form_for(run.request), .launches = run.launches});
        made.back().form.known_capture = run.is_capture;
    }
    viz::Workbench bench(window_services(executable_path()), state_for(page, options), *canvas_from(options).theme,
                         viz::wake_window);
    viz::run_window(bench, [&] {
        if (made.empty()) {
            bench.form = {.target = "vector_add", .block = "32", .n = "128"};
            bench.rerun();
        } else {
            bench.adopt(made, launch, made.size() > 1);
        }
    });
}

std::vector<std::string> fonts_to_install() { return viz::missing_fonts(); }

}  // namespace ww::cli

#else

namespace ww::cli {
namespace {

[[noreturn]] void cannot_draw() {
    fail(
        "this warpwatch was built without graphics. Save a capture with -o FILE.wwcap, and draw it with a full "
        "build.");
}

}  // namespace

bool can_draw() { return false; }
bool can_open_window() { return false; }
void check_figure_options(const FigureOptions& /*options*/, const std::string& file) {
    if (!file.empty()) cannot_draw();
}
void write_figure(const Runs& /*runs*/, const FigureOptions& /*options*/, const Path& /*file*/) { cannot_draw(); }
void open_window(const std::vector<WindowRun>& /*runs*/, size_t /*launch*/, const FigureOptions& /*options*/) {
    cannot_draw();
}
std::vector<std::string> fonts_to_install() { return {}; }

}  // namespace ww::cli

#endif
