// What each look in the data view means, and its legend.

#include <utility>

#include "analysis/values/flow_words.hpp"
#include "scene/guides.hpp"
#include "views/parts/data_cells.hpp"

namespace ww::viz {

DataPen::Look DataPen::look_of(const Band& band, const Strip& strip, int64_t position) const {
    const values::Flow& flow = board.flow;
    const values::Cell cell = flow.cell_of(board.track_of(strip).array, position);
    const auto found = strip.uses.find(position);
    const CellUse use = found == strip.uses.end() ? CellUse() : found->second;
    if (use.marks.has(values::Mark::outside)) return Look::outside;
    if (use.marks.has(values::Mark::clash)) return Look::clash;
    if (use.marks.is_luck()) return Look::luck;
    if (use.marks.has(values::Mark::unwritten)) return Look::unwritten;
    if (use.marks.has(values::Mark::left_over)) return Look::left_over;
    const std::optional<uint32_t> version = flow.version_at(cell, band.stage);
    if (board.version && version && board.ancestry[*version] &&
        (use.is_focus_read || use.is_focus_write ||
         (version == board.version && !flow.versions[*version].has_writer())))
        return Look::focus_write;
    if (use.is_focus_read && !use.is_kin_write) return Look::focus_read;
    if (use.is_focus_write || use.is_kin_write) return Look::focus_write;
    if (use.is_kin_read) return Look::focus_read;
    if (board.study->story.halo.contains(cell) && !board.is_to_come(band.stage)) return Look::halo;
    if (use.writes > 0 && !board.is_to_come(band.stage)) return Look::written;
    if (use.is_read && use.writes == 0 && !board.is_to_come(band.stage + 1)) return Look::read;
    if (!version && flow.last_gap(cell.array, band.stage) > 0) return Look::unknown;
    const bool is_written = version && flow.versions[*version].known_bytes != 0;
    const bool starts_empty =
        flow.is_variable(cell.array) || flow.arrays()[cell.array].space == values::Array::Space::shared;
    return !is_written && (starts_empty || !values::is_inside(flow.memory, cell)) ? Look::empty : Look::plain;
}

BoxStyle DataPen::style_of(Look look) const {
    const Theme& theme = scene.theme();
    switch (look) {
        case Look::outside: return {.fill = theme.emphasis, .texture = Texture::diagonal};
        case Look::unwritten:
            return {.fill = mix(theme.background, theme.emphasis, 0.16),
                    .stroke = theme.emphasis,
                    .stroke_width = 2.5,
                    .dashed = true};
        case Look::luck: return {.fill = theme.other_path, .texture = Texture::vertical};
        case Look::left_over:
            return {.fill = theme.other_path, .stroke = theme.ink, .stroke_width = 2, .dashed = true};
        case Look::clash: return {.fill = theme.other_path, .texture = Texture::diagonal};
        case Look::focus_write: return {.fill = theme.running};
        case Look::focus_read: return {.fill = theme.series[2]};
        case Look::halo: return {.fill = theme.series[5], .stroke = theme.series[4], .stroke_width = 2.5};
        case Look::written: return {.fill = theme.series[1]};
        case Look::read: return {.fill = theme.series[3]};
        case Look::unknown:
            return {.fill = theme.panel, .stroke = theme.rule, .stroke_width = 1, .texture = Texture::dots};
        case Look::empty: return {.stroke = theme.rule, .dashed = true};
        case Look::plain: return {.fill = theme.panel, .stroke = theme.rule, .stroke_width = 1};
        default: return {};
    }
}

std::string DataPen::label_of(Look look) const {
    const Message thread = values::thread_name(board.flow, board.thread);
    switch (look) {
        case Look::outside: return tr("outside the array");
        case Look::unwritten: return tr("read, but never written");
        case Look::luck: return tr("written and read with no barrier between");
        case Look::left_over: return tr("left over from an earlier iteration");
        case Look::clash: return tr("written by several threads");
        case Look::focus_write:
            if (board.version) return tr("the chosen cell, and what went into it");
            return board.follows_row ? tr("written by one row of threads") : tr("written by {thread}", thread);
        case Look::focus_read: return board.follows_row ? tr("read by that row") : tr("read by {thread}", thread);
        case Look::halo: return tr("halo");
        case Look::written: return tr("just written");
        case Look::read: return tr("read next");
        case Look::unknown: return tr("not recorded");
        case Look::empty: return tr("not yet written");
        case Look::plain: return tr("not used here");
        case Look::barrier: return tr("barrier");
        case Look::no_barrier: return tr("no barrier");
        case Look::address: return tr("gives an index");
        case Look::node: return tr("thread");
    }
    return "";
}

BoxStyle DataPen::style_of(const Band& band, const Strip& strip, int64_t position) {
    return style_of(*used_.insert(look_of(band, strip, position)).first);
}

Line DataPen::line_of(Look look) const {
    const Theme& theme = scene.theme();
    if (look == Look::address) return {.color = theme.muted, .width = 2, .dashed = true};
    return look == Look::barrier ? Line{.color = theme.barrier, .width = 2.5}
                                 : Line{.color = theme.other_path, .width = 4, .dashed = true};
}

bool DataPen::draw_barrier(uint32_t stage, Point from, Point to) {
    const bool is_there = board.follows_barrier(stage);
    if (!is_there && !board.lacks_barrier(stage)) return false;
    Line line = line_of(*used_.insert(is_there ? Look::barrier : Look::no_barrier).first);
    line.points = {from, to};
    scene.add(std::move(line));
    return true;
}

void DataPen::draw_key(Rect room) const {
    constexpr double kSwatch = 30;
    constexpr double kAroundLabel = 70;
    const Theme& theme = scene.theme();
    Rect row = room.take_top(kLegendHeight, scene.space().thin);
    for (const Look look : used_) {
        const std::string label = label_of(look);
        if (!scene.pooled_legend() &&
            scene.text_width(label, {scene.type().label}) + kAroundLabel - kSwatch > row.width) {
            if (room.height < kLegendHeight) continue;
            row = room.take_top(kLegendHeight, scene.space().thin);
        }
        if (look == Look::node) {
            const BoxStyle ring{.stroke = theme.muted, .stroke_width = 2, .radius = kNodeHeight};
            draw_legend(scene, row, {{ring, label}});
        } else if (look >= Look::barrier && !scene.pooled_legend()) {
            const Rect swatch = row.take_left(kSwatch, scene.space().near);
            Line line = line_of(look);
            line.points = {{swatch.x, swatch.center().y}, {swatch.right(), swatch.center().y}};
            scene.add(std::move(line));
            row.take_left(scene.text_in(row, label, {{scene.type().label}, theme.ink}).width, kSwatch);
        } else {
            draw_legend(
                scene, row,
                {{look >= Look::barrier ? BoxStyle{.stroke = line_of(look).color, .dashed = line_of(look).dashed}
                                        : style_of(look),
                  label}});
        }
    }
}

}  // namespace ww::viz
