// The phases view: which of a block's threads write to memory between each two barriers, warp by warp.

#include <algorithm>
#include <map>

#include "capture/amounts.hpp"
#include "scene/guides.hpp"
#include "views/parts/absences.hpp"
#include "views/parts/lane_styles.hpp"
#include "views/parts/names.hpp"
#include "views/parts/picks.hpp"
#include "views/parts/playhead.hpp"

namespace ww::viz {
namespace {

constexpr size_t kMostPhaseRows = 16;

/// Who writes, in the first phases in which any thread does.
struct Writers {
    explicit Writers(const Subject& subject) {
        const values::Block& block = *subject.block_values();
        const uint32_t count = subject.launch.shape.warps_per_block();
        is_whole = block.stopped.empty();
        for (size_t number = 0; number < std::min<size_t>(count, block.warps.size()); ++number) {
            const values::Warp& warp = block.warps[number];
            is_whole &= !warp.truncated && warp.gaps.empty();
            for (size_t step = 0; step < warp.steps.size(); ++step) {
                for (const values::Record& record : warp.records_of(step)) {
                    if (!record.writes() || warp.steps[step].gap != values::kNone) continue;
                    phases.try_emplace(warp.steps[step].phase, count).first->second[number] |= record.lanes;
                    ++lines[subject.launch.values.places[record.place].line];
                }
            }
        }
        is_whole &= phases.size() <= kMostPhaseRows;
        while (phases.size() > kMostPhaseRows) phases.erase(std::prev(phases.end()));
        for (const auto& [phase, lanes] : phases) {
            for (size_t warp = 0; warp < lanes.size(); ++warp) {
                turns += lanes[warp] != 0 ? 1 : 0;
                partial +=
                    lanes[warp] != 0 && lanes[warp] != subject.launch.shape.lanes_of(static_cast<uint32_t>(warp))
                        ? 1
                        : 0;
            }
        }
    }

    std::map<uint32_t, std::vector<LaneMask>> phases;
    std::map<SourceLine, uint64_t> lines;
    uint64_t turns = 0;    ///< warps that write, added up over the phases
    uint64_t partial = 0;  ///< those of them in which some threads do not
    bool is_whole = true;
};

Message title_for(const Subject& subject, const Writers& writers) {
    const Message block = subject.block_name(subject.block);
    if (writers.phases.empty())
        return as_far_as_known(writers.is_whole,
                               say("title.no-writes", "No thread of {block} writes to memory", block));
    return as_far_as_known(
        writers.is_whole,
        say_n("title.warp-turns", "Warps write in {count} turn, {partial} of them with idle lanes",
              "Warps write in {count} turns, {partial} of them with idle lanes", writers.turns,
              Count{writers.partial}));
}

Message phases_title(const Subject& subject) { return title_for(subject, Writers(subject)); }

void draw_writing_warp(Scene& scene, const Rect& cell, LaneMask writing, LaneMask present) {
    const Theme& theme = scene.theme();
    const double width = cell.width / kWarpSize;
    scene.box({cell.x, cell.y, width * lane_count(present), cell.height},
              {.fill = writing == 0 ? theme.exited : theme.other_path});
    for_each_lane_run(writing, [&](uint32_t first, uint32_t count) {
        scene.box({cell.x + first * width, cell.y, count * width, cell.height}, {.fill = theme.running});
    });
}

void draw_phases(Scene& scene, Rect room, const Subject& subject) {
    constexpr double kTallestPhase = 240;
    constexpr double kPhaseNames = 100;
    const Theme& theme = scene.theme();
    const Writers writers(subject);
    if (writers.phases.empty())
        return draw_notice(scene, room, tr("Nothing to show"), title_for(subject, writers).text());
    scene.cite(std::ranges::max_element(writers.lines, {}, [](const auto& entry) { return entry.second; })->first,
               theme.running);
    for (const auto& [line, count] : writers.lines) scene.cite(line, theme.running);
    Rect key = room.take_bottom(kLegendHeight, scene.space().base);
    std::vector<LegendEntry> entries{{{.fill = theme.running}, tr("a thread that writes")}};
    if (writers.partial > 0) entries.push_back({{.fill = theme.other_path}, tr("idle, in a warp that does")});
    if (writers.turns < writers.phases.size() * subject.launch.shape.warps_per_block())
        entries.push_back({{.fill = theme.exited}, tr("a warp that does not")});
    entries.push_back({{}, tr("a barrier ends each phase")});
    draw_legend(scene, key, entries);
    if (subject.is_compared)
        scene.text_in(room.take_top(kNoteRow, scene.space().snug), title_for(subject, writers).text(),
                      {{scene.type().heading, Face::bold}, theme.ink});

    Rect names = room.take_left(kPhaseNames);
    const Rect header = room.take_top(kLabelRow, scene.space().hair);
    names.take_top(kLabelRow, scene.space().hair);
    const uint32_t warps = subject.launch.shape.warps_per_block();
    const double width = room.width / warps;
    LabelRow labels(header);
    for (uint32_t warp = 0; warp < warps; ++warp)
        labels.place(scene, room.x + (warp + 0.5) * width, warp_label(warp), {{scene.type().fine}, theme.muted});
    const double height = std::min(room.height / static_cast<double>(writers.phases.size()), kTallestPhase);
    for (const auto& [phase, lanes] : writers.phases) {
        const Rect row = room.take_top(height).inset(0, std::min(height / 10, 6.0));
        scene.text_if_fits(names.take_top(height), tr("phase {number}", phase + 1),
                           {{scene.type().label}, theme.ink});
        for (uint32_t warp = 0; warp < warps; ++warp) {
            const Rect cell =
                Rect{row.x + warp * width, row.y, width, row.height}.inset(std::min(width / 16, 4.0), 0);
            draw_writing_warp(scene, cell, lanes[warp], subject.launch.shape.lanes_of(warp));
            if ((subject.state.warp || subject.state.thread) && warp == subject.warp) draw_selection(scene, cell);
            scene.on_pointer(cell,
                             [subject, warp](Point /*point*/) { return pick_warp(subject, subject.block, warp); });
        }
        if (subject.state.phase && phase > *subject.state.phase)
            scene.box(row, {.fill = theme.background.faded(1 - static_cast<float>(kNotYetTint))});
    }
}

std::optional<Opening> first_with_values(const Analysis& /*analysis*/, const ViewState& /*state*/) {
    return Opening{0};
}

uint32_t written_phases(const Subject& subject) {
    const Writers writers(subject);
    return writers.phases.empty() ? 0 : writers.phases.rbegin()->first + 1;
}

constexpr Positions kWrittenPhases{
    .chosen = &ViewState::phase, .name = phrase("phase {number} of {all}"), .count = written_phases};

}  // namespace

extern const Panel kPhasesPanel{
    .title = phases_title, .draw = draw_phases, .opening = first_with_values, .positions = &kWrittenPhases};

}  // namespace ww::viz
