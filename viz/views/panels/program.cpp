// The program view: the host, the streams and the SMs on one clock.
#include "views/panels/program.hpp"

#include <ranges>
#include <utility>

#include "analysis/provenance.hpp"
#include "scene/guides.hpp"
#include "views/parts/frame.hpp"
#include "views/parts/playhead.hpp"
#include "views/parts/program_rows.hpp"

namespace ww::viz {
namespace {

using SharedProgram = std::shared_ptr<const ProgramSchedule>;

SharedProgram program_of(const Analysis& run) {
    if (!run.program) run.program = std::make_shared<ProgramSchedule>(run.capture);
    return run.program;
}

struct NamedRows {
    std::string name;
    std::span<const ProgramSchedule::Row> rows;
    bool is_stream = false;

    double weight() const { return static_cast<double>(std::max<size_t>(rows.size(), 1)) * (is_stream ? 1 : 0.55); }
};

std::vector<NamedRows> rows_above_sms(const ProgramSchedule& program) {
    constexpr size_t kMostHostRows = 3;
    const auto outermost = [&](const std::vector<ProgramSchedule::Row>& rows) {
        return std::span(rows).first(std::min(rows.size(), kMostHostRows));
    };
    std::vector<NamedRows> all;
    if (!program.ranges.empty()) all.push_back({"NVTX", outermost(program.ranges)});
    if (!program.waits.empty()) all.push_back({tr("host"), outermost(program.waits)});
    for (size_t stream = 0; stream < program.streams.size(); ++stream) {
        if (!program.streams[stream].empty())
            all.push_back({stream_name(program.timeline, stream), program.streams[stream], true});
    }
    return all;
}

/// Brackets over what the title speaks of.
void mark_overlap(Scene& scene, const Rect& band, const ProgramRows& rows, const Overlap& overlap) {
    constexpr size_t kMostMarked = 64;
    const bool is_of_kernels = total_of(overlap.together) > total_of(overlap.hidden);
    std::vector<Overlap::Period> periods = is_of_kernels ? overlap.together : overlap.hidden;
    std::ranges::stable_sort(periods, std::greater(), &Overlap::Period::length);
    bool is_named = false;
    for (const Overlap::Period& period : periods | std::views::take(kMostMarked)) {
        const Span all = rows.pixels_of(period.start, period.end);
        const Span pixels{std::max(all.from, band.x), std::min(all.to, band.right())};
        if (pixels.length() < scene.space().thin) continue;
        draw_bracket(scene, pixels, band.y + kNoteRow + scene.space().thin, scene.space().tight,
                     scene.theme().emphasis);
        if (!std::exchange(is_named, true))
            LabelRow({band.x, band.y, band.width, kNoteRow})
                .place(scene, pixels.at(0.5), is_of_kernels ? tr("kernels at once") : tr("copying behind a kernel"),
                       {{scene.type().body, Face::bold}, scene.theme().emphasis});
    }
}

/// The kernels on one line, and the rest on another.
void draw_program_legend(Scene& scene, Rect room, std::vector<LegendEntry> entries, size_t kernels) {
    Rect first = room.take_top(kLegendHeight);
    const std::vector<LegendEntry> others(entries.begin() + static_cast<ptrdiff_t>(kernels), entries.end());
    entries.resize(kernels);
    // The longest names are cut short until all fit.
    constexpr double kBesideName = 72;
    const Font font{scene.type().label};
    std::vector<LegendEntry*> shortest_first;
    shortest_first.reserve(entries.size());
    for (LegendEntry& entry : entries) shortest_first.push_back(&entry);
    std::ranges::sort(shortest_first, {}, [](const LegendEntry* entry) { return entry->text.size(); });
    double left = first.width;
    for (LegendEntry* entry : shortest_first) {
        entry->text = scene.metrics().fit(entry->text, font, left / static_cast<double>(kernels--) - kBesideName);
        left -= scene.text_width(entry->text, font) + kBesideName;
    }
    draw_legend(scene, first, entries);
    draw_legend(scene, room, others);
}

/// Returns whether any work is seen to wait in its stream.
bool draw_named_rows(Scene& scene, Rect& room, const ProgramRows& rows, const std::vector<NamedRows>& groups,
                     double unit, const Activity* chosen) {
    const Theme& theme = scene.theme();
    bool has_queueing = false;
    double named_until = 0;
    for (const NamedRows& group : groups) {
        Rect band = room.take_top(unit * group.weight());
        const double gap = std::min(scene.space().thin, band.height / 8);
        if (group.is_stream) scene.box(band.inset(0, gap / 2), {.fill = theme.rule.faded(0.2F)});
        if (band.center().y - kLabelRow / 2 >= named_until) {
            scene.text({band.x - scene.space().near, band.center().y}, group.name,
                       {{scene.type().label}, group.is_stream ? theme.ink : theme.muted, Align::right});
            named_until = band.center().y + kLabelRow / 2;
        }
        const double height = band.height / static_cast<double>(group.rows.size());
        for (const ProgramSchedule::Row& activities : group.rows) {
            const Rect row = band.take_top(height).inset(0, std::min(gap, height / 8));
            if (group.is_stream) has_queueing |= rows.draw_queueing(row, activities);
            rows.draw_activities(row, activities, chosen);
        }
    }
    return has_queueing;
}

void draw_program(Scene& scene, Rect room, const SharedProgram& shared, const Analysis* run,
                  const ViewState& state) {
    constexpr double kTallestStream = 104;
    constexpr double kTallestSmRow = 130;
    constexpr double kFewestVisibleNanoseconds = 20;
    constexpr double kFewestVisibleSms = 16;
    const ProgramSchedule& program = *shared;
    const Theme& theme = scene.theme();
    if (program.end.count == 0)
        return draw_notice(scene, room, tr("No timeline"),
                           tr("This capture does not say when its launches ran. Record the program again."));
    const Rect key = room.take_bottom(2 * kLegendHeight, scene.space().tight);
    const std::vector<NamedRows> groups = rows_above_sms(program);
    double names = kWideRowNames;
    double weight = 0;
    for (const NamedRows& group : groups) {
        names = std::max(names, scene.text_width(group.name, {scene.type().label}) + scene.space().near);
        weight += group.weight();
    }
    room.take_left(names);
    room.take_bottom(kAxisHeight);
    const Overlap& overlap = program.overlap;
    const Rect band =
        room.take_top(overlap.together.empty() && overlap.hidden.empty() ? 0 : kNoteRow + scene.space().loose);

    const FoldedAxis axis(program);
    const Span places = Span{0, axis.length()}.part(state.across);
    const ActivityColors colors(program.timeline, theme);
    const ProgramRows rows(scene, shared, axis, colors, {places, {room.x, room.right()}});
    const double unit = std::min(kTallestStream, room.height * (program.sms.empty() ? 0.9 : 0.55) / weight);
    const auto sms = static_cast<double>(program.sms.size());
    Rect below = room;
    room.height = std::min(room.height, unit * weight + 2 * scene.space().part + kTallestSmRow * sms);
    const Rect plot = room;
    below.take_top(plot.height);
    below.y += kAxisHeight;
    below = below.inset(0, scene.space().base);
    if (program.sms.empty() && below.height > 2 * kTallestStream)
        draw_notice(scene, below, tr("No blocks to show"),
                    tr("None of these launches was probed, so it is not known which SMs they had."));
    axis.draw(scene, plot, places, program.capture.origin == Origin::measured ? tr("time") : tr("modelled time"));
    mark_overlap(scene, band, rows, overlap);
    const Activity* const open = run != nullptr ? program.timeline.find(run->index) : nullptr;
    const bool has_queueing =
        draw_named_rows(scene, room, rows, groups, unit, state.block || state.playhead ? open : nullptr);
    room.take_top(scene.space().part);
    const bool has_unknown = !program.sms.empty() && rows.draw_sms(room, state.down);
    axis.mark_folds(scene, plot, places);
    if (open != nullptr && state.playhead) {
        const double x = rows.pixels_of(open->start + *state.playhead, open->end).from;
        draw_playhead(scene, plot, Span{plot.x, plot.right()}.clamp(x));
    }
    scene.add_viewport({plot, std::max(1.0, axis.length() / kFewestVisibleNanoseconds),
                        std::max(1.0, sms / kFewestVisibleSms), 1, axis.is_straight(places) ? places.length() : 0});

    std::vector<LegendEntry> entries = colors.legend();
    if (has_unknown) entries.push_back({{.fill = theme.exited}, tr("blocks not recorded")});
    if (const uint32_t all = program.capture.device.sm_count; !program.sms.empty() && program.sms.size() < all)
        entries.push_back({{}, tr("{used} of {all} SMs shown", program.sms.size(), all)});
    if (has_queueing) entries.push_back({{}, tr("dashes: asked for, not yet started")});
    if (!axis.is_straight(places)) entries.push_back({{}, tr("zigzag: idle time, drawn short")});
    draw_program_legend(scene, key, std::move(entries), colors.kernels());
}

Message title_of(const ProgramSchedule& program) {
    return program.end.count == 0 ? say("title.no-timeline", "The program's timeline was not recorded")
                                  : summary_of(program.overlap);
}

Message program_title(const Subject& subject) { return title_of(*program_of(subject.analysis)); }

void draw_program_panel(Scene& scene, Rect room, const Subject& subject) {
    draw_program(scene, room, program_of(subject.analysis), &subject.analysis, subject.state);
}

}  // namespace

Scene make_program_figure(const Capture& capture, const Analysis* run, const ViewState& state, const Canvas& canvas,
                          const TextMetrics& metrics) {
    const SharedProgram program = run != nullptr ? program_of(*run) : std::make_shared<ProgramSchedule>(capture);
    Scene scene = blank_scene(canvas, metrics);
    const Rect room =
        draw_frame(scene, {.title = state.title.empty() ? title_of(*program).text() : state.title,
                           .remark = canvas.is_slide ? "" : explanation_of(program->overlap).text(),
                           .footer = {(canvas.is_slide ? origin_of(capture) : provenance(*program)).text()}});
    draw_program(scene, room, program, run, state);
    return scene;
}

Nanoseconds end_of_program(const Capture& capture) { return ProgramSchedule(capture).end; }

Span part_of_program(const Capture& capture, Span time) {
    const FoldedAxis axis{ProgramSchedule(capture)};
    return {axis.place_of({time.from}) / axis.length(), axis.place_of({time.to}) / axis.length()};
}

extern const Panel kProgramPanel{.title = program_title, .draw = draw_program_panel};

}  // namespace ww::viz
