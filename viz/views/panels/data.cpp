// The data view: one block's arrays as cells, phase by phase, with arrows from what was read to what was written.

#include <algorithm>

#include "scene/guides.hpp"

#include "views/parts/data_layouts.hpp"
#include "views/parts/data_notes.hpp"

namespace ww::viz {
namespace {

Message data_title(const Subject& subject) {
    const auto study = values::study_of(subject.analysis, *subject.block_values());
    const values::Story& story = study->story;
    const Message block = subject.block_name(subject.block);
    if (study->flow.is_whole() || story.read || story.write)
        return say("title.in-block", "{finding} ({block})", story.finding, block);
    return say("title.in-part-of-block", "{finding} ({block}, in what was recorded)", story.finding, block);
}

void draw_data(Scene& scene, Rect room, const Subject& subject) {
    constexpr double kCardHeight = 60;
    constexpr double kWidestTwoRowKey = 1500;
    DataBoard board(subject);
    if (board.stages.empty()) {
        draw_notice(scene, room, tr("Nothing to show"),
                    board.flow.is_whole()
                        ? tr("This block uses no global, shared or constant memory, and no shuffle.")
                        : tr("There may be accesses in what was not recorded."));
        return;
    }
    for (const uint32_t stage : board.stages) {
        for (const SourceLine line : board.flow.stages[stage].lines) scene.cite(line, scene.theme().running);
    }
    if (subject.is_compared || (subject.compact && !subject.state.slide))
        scene.text_in(room.take_top(kNoteRow, scene.space().thin), data_title(subject).text(),
                      {{scene.type().label, Face::bold}, scene.theme().ink});
    const bool has_marks = board.study->story.read || board.study->story.write;
    const Rect key = room.take_bottom(has_marks || (room.width < kWidestTwoRowKey && !subject.compact)
                                          ? 2 * kLegendHeight + scene.space().thin
                                          : kLegendHeight,
                                      scene.space().base);
    // A click puts words in place of the code, and nothing moves.
    if (!subject.compact || board.cell)
        draw_data_card(scene, room.take_bottom(kCardHeight, scene.space().loose), board);
    DataPen pen(scene, board);
    const bool has_matrix = std::ranges::any_of(
        board.study->tracks, [&](const values::Track& track) { return board.row_length(track) > 0; });
    (has_matrix ? draw_data_matrices : draw_data_rows)(pen, board, room);
    pen.draw_key(key);
}

/// A block that went wrong, or else the first of those that use memory most, which has a halo on every side.
std::optional<Opening> busiest_block(const Analysis& analysis, const ViewState& state) {
    const Launch& launch = analysis.launch;
    if (state.block) return std::nullopt;
    for (const Finding& finding : analysis.findings) {
        if (finding.severity() != Severity::wrong || !finding.warp) continue;
        const size_t block = opening_at(launch, *finding.warp).block;
        if (launch.values.find_block(launch.blocks[block].index) != nullptr) return Opening{block};
    }
    std::optional<Opening> busiest;
    uint64_t most = 0;
    for (const values::Block& block : launch.values.blocks) {
        uint64_t accesses = 1;
        for (const values::Warp& warp : block.warps) {
            for (const values::Record& record : warp.records)
                accesses += record.is_access() ? lane_count(record.lanes) : 0;
        }
        const std::optional<size_t> position = launch.find_block(block.index);
        if (!position || accesses <= most) continue;
        most = accesses;
        busiest = Opening{*position};
    }
    return busiest;
}

uint32_t phase_count(const Subject& subject) {
    return values::study_of(subject.analysis, *subject.block_values())->flow.phases;
}

constexpr Positions kPhases{
    .chosen = &ViewState::phase, .name = phrase("phase {number} of {all}"), .count = phase_count};

}  // namespace

extern const Panel kDataPanel{
    .title = data_title, .draw = draw_data, .opening = busiest_block, .positions = &kPhases};

}  // namespace ww::viz
