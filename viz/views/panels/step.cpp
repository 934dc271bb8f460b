// The step view: one warp's place in the source, and its variables, after one step.
#include "views/panels/step.hpp"

#include <fmt/core.h>

#include "analysis/words.hpp"
#include "scene/guides.hpp"
#include "views/panels/step_table.hpp"
#include "views/parts/lane_styles.hpp"

namespace ww::viz {
namespace {

/// In the kernel's own file, or failing that in another.
std::optional<uint32_t> first_step_on(const Analysis& analysis, const values::History& history, uint32_t line) {
    std::optional<uint32_t> step = values::step_on_line(history, {analysis.launch.definition.file, line});
    for (uint32_t file = 0; !step && file < analysis.capture.sources.size(); ++file)
        step = values::step_on_line(history, {file, line});
    return step;
}

/// The example of a wrong result, if it has values.
const Finding* mistake_with_values(const Analysis& analysis) {
    const Launch& launch = analysis.launch;
    for (const Finding& finding : analysis.findings) {
        if (finding.severity() == Severity::wrong && finding.warp && finding.line.known() &&
            launch.values.find_block(launch.blocks[opening_at(launch, *finding.warp).block].index) != nullptr)
            return &finding;
    }
    return nullptr;
}

/// The line's first step that reaches outside an array, or else its first that reaches another thread's data.
std::optional<uint32_t> step_of_mistake(const values::History& history, SourceLine line) {
    constexpr uint32_t kMostLooks = 500;
    std::optional<uint32_t> sharing;
    uint32_t looks = 0;
    for (uint32_t step = 0; step < history.size() && looks < kMostLooks; ++step) {
        if (history.line_of(step) != line) continue;
        ++looks;
        for (const values::Record& record : history.warp.records_of(step)) {
            if (values::lanes_outside(history, record) != 0) return step;
            if (!sharing && record.kind != values::Record::Kind::assign) sharing = step;
        }
    }
    return sharing ? sharing : values::step_on_line(history, line);
}

std::optional<Opening> step_opening(const Analysis& analysis, const ViewState& state) {
    const Launch& launch = analysis.launch;
    const Finding* mistake = mistake_with_values(analysis);
    if (!state.line && mistake != nullptr) return opening_at(launch, mistake->warp.value_or(0));
    for (size_t i = 0; state.line && i < launch.values.blocks.size(); ++i) {
        const values::Block& block = launch.values.blocks[i];
        const std::optional<size_t> position = launch.find_block(block.index);
        if (!position || state.block.value_or(block.index) != block.index) continue;
        for (uint32_t warp = 0; warp < block.warps.size(); ++warp) {
            if (first_step_on(analysis, {launch.values, block, warp, launch.shape}, *state.line))
                return Opening{*position, warp};
        }
    }
    return std::nullopt;
}

Message step_title(const Subject& subject) {
    if (const auto history = history_of(subject)) return step_statement({subject, *history});
    return say("title.no-steps", "No step of warp {warp} was recorded", subject.warp);
}

/// Whose step it is, and which.
std::string step_remark(const Subject& subject, const ShownStep& shown) {
    const values::History& history = shown.history;
    List parts{List::Style::dots, {tr("warp {warp} of {block}", subject.warp, subject.block_name(subject.block))}};
    if (history.warp.steps.back().phase > 0) parts.items.emplace_back(tr("phase {number}", shown.step().phase + 1));
    if (!history.is_whole()) parts.items.emplace_back(tr("the warp's later steps were not recorded"));
    if (const auto line = subject.state.line; line && !first_step_on(subject.analysis, history, *line))
        parts.items.emplace_back(tr("this warp has no step on line {line}", *line));
    return verbatim(parts).text();
}

/// The open calls, off the right of `row`, innermost last. Those that do not fit are counted.
void draw_call_stack(Scene& scene, Rect row, const SharedStep& shown) {
    const Theme& theme = scene.theme();
    const Font font{scene.type().fine, Face::code};
    const double pad = scene.space().snug;
    const auto count = static_cast<uint32_t>(shown->calls.size());
    const double for_rest = scene.text_width(tr("{count} more", Count{count}), {font.size}) + scene.space().pad;
    for (uint32_t level = 0; level < count; ++level) {
        const values::Call& call = shown->calls[count - 1 - level];
        const std::string name = shown->function_name(call);
        const std::string text = level == 0 ? name : fmt::format("{}:{}", name, call.line.line);
        const double width = scene.text_width(text, font) + 2 * pad;
        if (width + (level + 1 < count ? for_rest : 0) > row.width) {
            if (level > 0)
                scene.text_if_fits(row, tr("{count} more", Count{count - level}),
                                   {{font.size}, theme.muted, Align::right});
            return;
        }
        const Rect chip = row.take_right(width);
        scene.box(chip, {.fill = level == 0 ? theme.running : theme.panel, .radius = 6});
        scene.text_in(chip, text, {font, level == 0 ? ink_on(theme.running) : theme.ink, Align::center});
        if (level > 0) {
            scene.on_pointer(chip, [shown, level, name, line = call.line](Point) {
                return shown->pick(tr("{function} made a call on {line}.\nClick to go to that step.", name,
                                      shown->capture.place_of(line)),
                                   std::nullopt, values::calling_step(shown->history, shown->number, level));
            });
        }
        if (level + 1 < count)
            scene.text_in(row.take_right(scene.space().pad), "›", {{font.size}, theme.muted, Align::center});
    }
    scene.text_if_fits(row.inset(pad, 0), tr("calls"), {{scene.type().label}, theme.muted, Align::right});
}

void draw_step_heading(Scene& scene, Rect& room, const Subject& subject, const SharedStep& shown) {
    const Theme& theme = scene.theme();
    // Compared runs have a verdict for their title.
    if (subject.is_compared)
        scene.text_in(room.take_top(kNoteRow, scene.space().tight), step_statement(*shown).text(),
                      {{scene.type().label, Face::bold}, theme.ink});
    Rect row = room.take_top(kHeadingHeight - scene.space().near, scene.space().tight);
    const Font font = subject.compact ? Font{scene.type().label} : Font{scene.type().heading, Face::bold};
    const std::string heading =
        tr("Step {number} of {all}", Count{shown->number + 1}, Count{shown->history.size()});
    row.take_left(scene.text_in(row, heading, {font, theme.ink}).width, scene.space().loose);
    row.take_left(scene.text_in(row, step_remark(subject, *shown), {{scene.type().label}, theme.muted}).width,
                  scene.space().part);
    if (shown->calls.size() > 1) draw_call_stack(scene, row, shown);
}

void draw_step(Scene& scene, Rect room, const Subject& subject) {
    constexpr uint32_t kFewestLines = 7;
    constexpr uint32_t kFewestCompactLines = 4;
    const std::optional<values::History> history = history_of(subject);
    if (!history)
        return draw_notice(scene, room, tr("Nothing to show"),
                           tr("The values of this block end before this warp's first step. Choose another warp."));
    const auto shown = std::make_shared<const ShownStep>(subject, *history);
    Rect key = room.take_bottom(kLegendHeight, scene.space().snug);
    draw_step_heading(scene, room, subject, shown);

    // The table comes first, the listing has what that leaves, and both grow into any that is still spare.
    const double gap = scene.space().base;
    const uint32_t lines = listing_lines(*shown);
    const double least =
        listing_heights(scene, std::min(lines, subject.compact ? kFewestCompactLines : kFewestLines)).from;
    StepTable table(scene, shown, {room.width, room.height - least - gap}, subject.state.across);
    const double left = room.height - gap - table.height();
    const Span whole = listing_heights(scene, lines);
    const double fair = (room.height - gap) * whole.from / (whole.from + table.height());
    const double listing = std::min(left, whole.clamp(fair));
    const std::vector<LaneState> states = draw_step_listing(scene, room.take_top(listing, gap), shown);

    std::vector<LegendEntry> entries;
    entries.reserve(states.size());
    for (const LaneState state : states) entries.push_back(legend_for(scene.theme(), state));
    for (LegendEntry& entry : table.draw(room)) entries.push_back(std::move(entry));
    draw_legend(scene, key, entries);
}

uint32_t step_count(const Subject& subject) {
    const auto history = history_of(subject);
    return history ? history->size() : 0;
}

uint32_t shown_step_number(const Subject& subject) {
    const auto history = history_of(subject);
    return history ? step_on_show(subject, *history) : 0;
}

uint32_t carried_step(const Subject& from, const Subject& to) {
    const auto before = history_of(from);
    const auto after = history_of(to);
    if (!before || !after) return 0;
    const uint32_t step = step_on_show(from, *before);
    return &before->warp == &after->warp ? step : values::matching_step(*before, step, *after);
}

constexpr Positions kWarpsSteps{.chosen = &ViewState::step,
                                .name = phrase("step {number} of {all}"),
                                .count = step_count,
                                .shown = shown_step_number,
                                .carried = carried_step};

}  // namespace

std::optional<values::History> history_of(const Subject& subject) {
    const values::Block* block = subject.block_values();
    if (block == nullptr || subject.warp >= block->warps.size() || block->warps[subject.warp].steps.empty())
        return std::nullopt;
    return values::History(subject.launch.values, *block, subject.warp, subject.launch.shape);
}

uint32_t step_on_show(const Subject& subject, const values::History& history) {
    const ViewState& state = subject.state;
    if (state.step) return std::min(*state.step, history.size() - 1);
    std::optional<uint32_t> step;
    if (state.line) {
        step = first_step_on(subject.analysis, history, *state.line);
    } else if (const Finding* mistake = mistake_with_values(subject.analysis)) {
        step = step_of_mistake(history, mistake->line);
    }
    return step ? *step : values::telling_step(history);
}

std::optional<uint32_t> chosen_lane(const Subject& subject) {
    return subject.state.thread == subject.thread ? std::optional(subject.thread % kWarpSize) : std::nullopt;
}

ShownStep::ShownStep(const Subject& subject, const values::History& own)
    : capture(subject.capture),
      launch(subject.launch),
      history(own),
      number(step_on_show(subject, own)),
      where(own.whereabouts(number)),
      calls(own.stack(number)),
      lane(chosen_lane(subject)),
      shapes(subject.state.shapes) {}

std::string ShownStep::function_name(const values::Call& call) const {
    const std::string& name = history.trace.scopes[call.function].function;
    return name.empty() && &call == calls.data() ? launch.kernel : name;
}

Message ShownStep::thread_in(uint32_t of_lane) const { return thread_name(launch, history.number, of_lane); }

LaneState ShownStep::state_of(uint32_t of_lane) const {
    return step().waits && has_lane(where.running, of_lane) ? LaneState::at_barrier : where.state_of(of_lane);
}

std::string ShownStep::state_in_words(uint32_t of_lane) const {
    const Message thread = thread_in(of_lane);
    if (const values::Waiters* group = where.waiters_with(of_lane)) {
        const Message place = capture.place_of(group->line);
        return group->at_barrier ? tr("{Thread} waits at the barrier on {line}.", thread, place)
                                 : tr("{Thread} is on another path. It runs {line} next.", thread, place);
    }
    switch (where.state_of(of_lane)) {
        case LaneState::running: return tr("{Thread} runs {line}.", thread, capture.place_of(line()));
        case LaneState::exited: return tr("{Thread} has exited.", thread);
        case LaneState::absent: return tr("No thread is in lane {lane}.", of_lane);
        default: return tr("No later step of {thread} was recorded.", thread);
    }
}

Pick ShownStep::pick(std::string tooltip, std::optional<uint32_t> of_lane, std::optional<uint32_t> step) const {
    Pick made{.tooltip = std::move(tooltip), .block = history.block.index, .warp = history.number, .step = step};
    if (!of_lane || !has_lane(history.present, *of_lane)) of_lane = lane;
    if (of_lane) made.thread = history.number * kWarpSize + *of_lane;
    return made;
}

extern const Panel kStepPanel{
    .title = step_title, .draw = draw_step, .opening = step_opening, .positions = &kWarpsSteps};

}  // namespace ww::viz
