#include "cli/drawing/figure_options.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/bad_choices.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/drawing/value_options.hpp"
#include "cli/thread_choice.hpp"
#include "notation/notation.hpp"
#include "views/panels/program.hpp"
#include "views/playback.hpp"
#include "views/positions.hpp"

namespace ww::cli {
namespace {

constexpr size_t kMostFrames = 999;

constexpr uint32_t kShortestSide = 200;
constexpr uint32_t kLongestSide = 16384;
constexpr uint32_t kMostPixels = 1U << 26;  ///< a bitmap of 256 MiB

size_t choice_of(std::string_view option, std::string_view value, const std::vector<std::string>& names) {
    const auto found = std::ranges::find(names, lower_case(value));
    if (found == names.end())
        reject(say("figure.not-a-choice", "{option}: '{value}' is not one of {choices}", option, value,
                   list_of(names)));
    return static_cast<size_t>(found - names.begin());
}

bool is_slide(const FigureOptions& options) { return choice_of("--style", options.style, {"full", "slide"}) == 1; }

/// A number that is not negative, and whatever follows it.
struct Quantity {
    double value = 0;
    std::string unit;
};

std::optional<Quantity> quantity_in(const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (end == text.c_str() || !(value >= 0 && value < 1e12)) return std::nullopt;
    return Quantity{value, std::string(trim(end))};
}

std::pair<std::string, std::string> ends_of(const std::string& range) {
    const size_t dots = range.find("..");
    return {range.substr(0, dots), dots == std::string::npos ? range : range.substr(dots + 2)};
}

viz::Span range_in(std::string_view option, const std::string& text) {
    const auto from = quantity_in(ends_of(text).first);
    const auto to = quantity_in(ends_of(text).second);
    if (!from || !to || !from->unit.empty() || !to->unit.empty())
        reject(say("figure.bad-range", "{option} {value}: write a range as 20..40", option, text));
    return {from->value, to->value};
}

viz::Span fractions_in(std::string_view option, const std::string& text) {
    const viz::Span range = range_in(option, text);
    if (range.length() < 1e-9 || range.to > 100)
        reject(say("figure.bad-percentages", "{option} {value}: give a rising range within 0..100", option, text));
    return {range.from / 100, range.to / 100};
}

std::optional<double> nanoseconds_in(const std::optional<Quantity>& time, const viz::TimeAxis& axis) {
    const std::map<std::string, double> units{{"ns", 1},
                                              {"us", 1e3},
                                              {"µs", 1e3},
                                              {"ms", 1e6},
                                              {"s", 1e9},
                                              {"cycles", 1 / axis.ghz},
                                              {"%", axis.length / 100}};
    if (!time || !units.contains(time->unit)) return std::nullopt;
    return std::min(time->value * units.at(time->unit), 1e15);
}

/// --time, in nanoseconds along `axis`.
viz::Span time_range_in(const std::string& text, const viz::TimeAxis& axis) {
    auto first = quantity_in(ends_of(text).first);
    const auto last = quantity_in(ends_of(text).second);
    if (first && last && first->unit.empty()) first->unit = last->unit;
    const auto from = nanoseconds_in(first, axis);
    const auto to = nanoseconds_in(last, axis);
    if (!from || !to || *to - *from < 1e-3)
        reject(say("figure.bad-time-range",
                   "--time {value}: give a rising range with its unit, such as 1.5..3us or 200..900cycles", text));
    if (*from >= axis.length)
        reject(
            say("figure.time-past-end", "--time {value}: this view ends at {end}", text, Nanoseconds{axis.length}));
    return {*from, *to};
}

void choose_threads(const Launch& launch, const FigureOptions& options, viz::ViewState& state) {
    const LaunchShape& shape = launch.shape;
    if (!options.block.empty()) state.block = index_in(shape.grid, options.block, no_such_block);
    if (!options.warp.empty()) state.warp = index_in({shape.warps_per_block()}, options.warp, no_such_warp);
    if (!options.thread.empty()) state.thread = index_in(shape.block, options.thread, no_such_thread);
    if (state.block && !launch.find_block(*state.block)) reject(block_not_recorded(options.block));
}

void check_sm(const Runs& runs, uint16_t sm) {
    // SM ids may have gaps, so the highest one seen counts too.
    size_t ids = 0;
    for (const Analysis* run : runs)
        ids = std::max({ids, size_t{run->capture.device.sm_count}, run->launch.clocks.ghz.size()});
    if (sm >= ids) reject(say("figure.no-such-sm", "there is no SM {id}: the last is {last}", sm, ids - 1));
}

void check_line(const Runs& runs, uint32_t line) {
    size_t last = 0;
    for (const Analysis* run : runs) {
        for (const SourceFile& file : run->capture.sources)
            last = std::max(last, split(file.text, '\n').size() - (file.text.ends_with('\n') ? 1 : 0));
    }
    if (line == 0 || line > last)
        reject(say("figure.no-such-line", "there is no line {line}: the last is {last}", line, last));
}

viz::Span rows_of_sms(const Schedule& schedule, const std::string& text) {
    const viz::Span ids = range_in("--sms-shown", text);
    const auto row = [&](double id) {
        return share(schedule.row_of(static_cast<uint16_t>(std::min(id, 65535.0))), schedule.sms.size());
    };
    const viz::Span rows{row(ids.from), row(ids.to + 1)};
    if (rows.length() <= 0)
        reject(say("figure.no-such-sms", "--sms-shown {value}: none of those SMs ran a block", text));
    return rows;
}

/// 0 for a frame at every change.
size_t frames_in(const std::string& text) {
    if (text == "events") return 0;
    const auto count = quantity_in(text);
    if (!count || !count->unit.empty() || count->value < 1 || count->value > kMostFrames ||
        count->value != std::floor(count->value))
        reject(say("figure.bad-frames", "--frames {value}: give a number from 1 to {most}, or 'events'", text,
                   kMostFrames));
    return static_cast<size_t>(count->value);
}

std::vector<Nanoseconds> moments_for(const Runs& runs, const FigureOptions& options, const viz::ViewState& state,
                                     size_t count) {
    viz::Span range = viz::playback_range(runs, state);
    if (const viz::TimeAxis axis = viz::time_axis(runs, state); axis.length > 0 && state.across != viz::Span{}) {
        range = viz::Span{axis.origin, axis.origin + axis.length}.part(state.across);
    } else if (!options.period.empty()) {
        range = time_range_in(options.period, {.length = range.to, .ghz = axis.ghz});
    }
    if (count > 0) return viz::even_moments(range, count);
    std::vector<Nanoseconds> moments = viz::changing_moments(runs, state, range, kMostFrames + 1);
    if (moments.size() > kMostFrames)
        reject(say("figure.too-many-events",
                   "--frames events: there are more than {most}. Narrow it with --time, or give a number.",
                   kMostFrames));
    return moments;
}

/// From the chosen one to the last.
std::vector<uint32_t> positions_for(const viz::Progress& progress, const FigureOptions& options,
                                    const viz::ViewState& state, size_t count) {
    if (!options.period.empty())
        reject(say("figure.no-times", "--time {value}: the {view} view has no times", options.period,
                   state.view.name));
    if (progress.count == 0) return {0};
    const uint32_t first = (state.*progress.positions->chosen).value_or(0);
    if (count == 0 && progress.count - first > kMostFrames)
        reject(say("figure.too-many-positions",
                   "--frames events: there are more than {most}. Start later with --show-step or --show-phase, or "
                   "give a number.",
                   kMostFrames));
    return viz::even_positions(first, progress.count, count == 0 ? kMostFrames : count);
}

}  // namespace

viz::Canvas canvas_from(const FigureOptions& options) {
    const std::map<std::string, Dim3> named{{"16:9", {1920, 1080}}, {"4:3", {1440, 1080}}, {"16:10", {1728, 1080}}};
    const bool is_ratio = options.size.find(':') != std::string::npos;
    if (is_ratio && !named.contains(options.size))
        reject(say("figure.bad-ratio", "--size {value}: give 16:9, 16:10, 4:3, or pixels such as 1920x1080",
                   options.size));
    const Dim3 size = is_ratio ? named.at(options.size) : parse_extent(options.size);
    const auto scale = quantity_in(options.scale);
    if (!scale || !(scale->unit.empty() || scale->unit == "x"))
        reject(say("figure.bad-scale", "--scale {value}: give a factor such as 2 or 0.5", options.scale));
    const viz::Size pixels{std::round(size.x * scale->value), std::round(size.y * scale->value)};
    if (size.rank() != 2 || std::min(pixels.width, pixels.height) < kShortestSide ||
        std::max(pixels.width, pixels.height) > kLongestSide || pixels.width * pixels.height > kMostPixels) {
        reject(say("figure.bad-size",
                   "{options}: give a width and a height of {least} to {most} pixels, 67 million at most in all, "
                   "such as 1920x1080",
                   "--size " + options.size + (scale->value == 1 ? "" : " --scale " + options.scale), kShortestSide,
                   Count{kLongestSide}));
    }
    const size_t theme = choice_of("--theme", options.theme, {"light", "dark", "transparent"});
    return {pixels, theme == 1 ? &viz::dark_theme() : &viz::light_theme(), options.transparent || theme == 2,
            is_slide(options)};
}

std::vector<ViewId> views_from(const FigureOptions& options) {
    const std::vector<std::string> names = viz::view_names();
    std::vector<ViewId> views;
    if (lower_case(options.view) == "all") {
        for (const viz::View& view : viz::all_views()) views.push_back(view.id);
        return views;
    }
    for (const std::string_view name : split(options.view, ','))
        views.push_back(viz::all_views()[choice_of("--view", trim(name), names)].id);
    return views;
}

void choose_program_time(const Capture& capture, const FigureOptions& options, viz::ViewState& state) {
    if (options.period.empty()) return;
    const viz::TimeAxis axis{.length = viz::end_of_program(capture).count, .ghz = capture.device.clock_ghz};
    state.across = viz::part_of_program(capture, time_range_in(options.period, axis));
}

viz::ViewState state_for(const Runs& runs, const FigureOptions& options, ViewId view) {
    viz::ViewState state{.view = view,
                         .color = static_cast<viz::ColorBy>(choice_of(
                             "--color", options.color, {viz::kColorNames.begin(), viz::kColorNames.end()})),
                         .title = options.title,
                         .slide = is_slide(options),
                         .code = options.code};
    if (!options.line.empty()) state.line = static_cast<uint32_t>(parse_count(options.line, UINT32_MAX));
    if (!options.time.empty()) state.across = fractions_in("--zoom", options.time);
    if (!options.rows.empty()) state.down = fractions_in("--zoom-rows", options.rows);
    if (!options.sm.empty()) state.sm = static_cast<uint16_t>(parse_count(options.sm, UINT16_MAX));
    if (!options.frames.empty()) frames_in(options.frames);
    for (const Analysis* run : runs) choose_threads(run->launch, options, state);
    if (!runs.empty()) {
        if (state.sm) check_sm(runs, *state.sm);
        if (state.line) check_line(runs, *state.line);
    }
    choose_values(runs, options, state);

    const viz::TimeAxis axis = runs.empty() ? viz::TimeAxis{.length = 1e15} : viz::time_axis(runs, state);
    if (!options.period.empty() && axis.length > 0) {
        const viz::Span range = time_range_in(options.period, axis);
        state.across = {range.from / axis.length, range.to / axis.length};
    }
    if (view == view_id::kProgram && !runs.empty()) choose_program_time(runs.front()->capture, options, state);
    if (!options.at.empty()) {
        const double span = runs.empty() ? 1 : runs.front()->schedule.span.count;
        const auto moment = nanoseconds_in(quantity_in(options.at), {.length = span, .ghz = axis.ghz});
        if (!moment)
            reject(say("figure.bad-moment",
                       "--at {value}: give a time such as 1.5us, or a part of the launch such as 40%", options.at));
        state.playhead = Nanoseconds{*moment};
    }
    if (!options.sms.empty() && !runs.empty() && viz::view_within(runs, view).has_sm_rows)
        state.down = rows_of_sms(runs.front()->schedule, options.sms);
    return state;
}

viz::ViewState still_for(const Runs& runs, const FigureOptions& options, ViewId view) {
    viz::ViewState state = state_for(runs, options, view);
    if (options.time.empty() && options.period.empty() && options.at.empty())
        state.across = viz::focus_of(runs, state);
    return state;
}

std::vector<viz::ViewState> frames_for(const Runs& runs, const FigureOptions& options, viz::ViewState state,
                                       size_t usual) {
    const size_t count = options.frames.empty() ? usual : frames_in(options.frames);
    std::vector<viz::ViewState> frames;
    if (const viz::Progress progress = viz::progress_of(runs, state)) {
        for (const uint32_t position : positions_for(progress, options, state, count)) {
            state.*progress.positions->chosen = position;
            frames.push_back(state);
        }
        return frames;
    }
    for (const Nanoseconds moment : moments_for(runs, options, state, count)) {
        state.playhead = moment;
        frames.push_back(state);
    }
    return frames;
}

double seconds_from(const FigureOptions& options) {
    const auto seconds = quantity_in(options.seconds);
    if (!seconds || !(seconds->unit.empty() || seconds->unit == "s") || seconds->value < 0.1 ||
        seconds->value > 600)
        reject(say("figure.bad-seconds", "--seconds {value}: give a number from 0.1 to 600", options.seconds));
    return seconds->value;
}

}  // namespace ww::cli
