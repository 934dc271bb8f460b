#include "window/command.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/catalogue.hpp"
#include "base/text.hpp"
#include "capture/value_text.hpp"
#include "views/playback.hpp"

namespace ww::viz {
namespace {

/// `options` go before a program's own arguments.
std::string command_line(const std::string& verb, Words words, const Words& options) {
    words.insert(std::ranges::find(words, "--"), options.begin(), options.end());
    return fmt::format("warpwatch {} {}", verb, shell_line(std::move(words)));
}

Words figure_options(const ViewState& state, const values::Trace& trace, bool is_dark, bool has_focus) {
    Words words{"--view", std::string(state.view.name)};
    const auto add = [&](const char* option, const std::string& value, bool wanted) {
        if (wanted) words.insert(words.end(), {option, value});
    };
    const auto add_number = [&](const char* option, const auto& number) {
        add(option, std::to_string(number.value_or(0)), number.has_value());
    };
    const auto percents = [](Span span) { return fmt::format("{:.9g}..{:.9g}", 100 * span.from, 100 * span.to); };
    add_number("--show-block", state.block);
    add_number("--show-warp", state.warp);
    add_number("--show-thread", state.thread);
    add_number("--show-sm", state.sm);
    add_number("--show-line", state.line);
    add("--show-buffer", state.buffer, !state.buffer.empty());
    for (const auto& [name, shape] : state.shapes)
        add("--shape", fmt::format("{}={}x{}", name, shape.rows, shape.columns), true);
    add("--show-step", std::to_string(state.step.value_or(0) + 1), state.step.has_value());
    add("--show-phase", std::to_string(state.phase.value_or(0) + 1), state.phase.has_value());
    if (const auto cell = state.cell ? values::cell_at(trace, *state.cell) : std::nullopt)
        add("--show-cell", values::name_of(trace, *cell), true);
    add("--zoom", percents(state.across), state.across != Span{} || has_focus);
    add("--zoom-rows", percents(state.down), state.down != Span{});
    add("--at", fmt::format("{:.12g}ns", state.playhead.value_or(Nanoseconds{}).count), state.playhead.has_value());
    add("--color", std::string(kColorNames[static_cast<size_t>(state.color)]), state.color != ColorBy::automatic);
    add("--theme", "dark", is_dark);
    add("--title", state.title, !state.title.empty());
    add("--style", "slide", state.slide);
    if (state.code) words.emplace_back("--code");
    add("--lang", std::string(readers_language().tag), &readers_language() != &language_of_locale());
    return words;
}

std::string command_for_one(const LaunchForm& form, Words options) {
    options.insert(options.end(), {form.is_capture() ? "-o" : "--png", "figure.png"});
    return command_line(form.is_capture() ? "render" : "run", form.arguments(), options);
}

}  // namespace

std::string command_to_draw_timeline(const LaunchForm& form, const ViewState& state, bool is_dark) {
    const ViewState used{.view = state.view, .across = state.across, .title = state.title, .slide = state.slide};
    return command_for_one(form, figure_options(used, {}, is_dark, false));
}

std::string command_to_draw(const std::vector<std::pair<LaunchForm, const Analysis*>>& launches,
                            const ViewState& state, bool is_dark) {
    std::vector<const Analysis*> runs(launches.size());
    std::ranges::transform(launches, runs.begin(), [](const auto& launch) { return launch.second; });
    Words options = figure_options(state, runs.back()->launch.values, is_dark, focus_of(runs, state) != Span{});
    if (std::ranges::any_of(launches, [](const auto& launch) { return launch.second->index > 0; })) {
        for (const auto& [form, analysis] : launches)
            options.insert(options.end(), {"--show-launch", std::to_string(analysis->index)});
    }
    if (launches.size() == 1) return command_for_one(launches[0].first, options);

    options.insert(options.end(), {"--png", "figure.png"});
    Words steps;
    Words captures;
    for (const auto& [form, analysis] : launches) {
        captures.push_back(form.is_capture()
                               ? form.arguments()[0]
                               : fmt::format("run-{}.wwcap", static_cast<char>('a' + captures.size())));
        if (!form.is_capture()) steps.push_back(command_line("run", form.arguments(), {"-o", captures.back()}));
    }
    steps.push_back(command_line("compare", captures, options));
    return join(steps, " && ");
}

}  // namespace ww::viz
