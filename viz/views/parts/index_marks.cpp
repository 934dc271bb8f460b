#include "views/parts/index_marks.hpp"

#include <fmt/core.h>

#include "analysis/words.hpp"
#include "base/text.hpp"
#include "capture/amounts.hpp"
#include "views/parts/lane_styles.hpp"
#include "views/parts/names.hpp"
#include "views/parts/playhead.hpp"

namespace ww::viz {

std::span<const Touch> IndexPicture::of_warp() const {
    const uint32_t first = subject.thread / kWarpSize * kWarpSize;
    return map->touches_of(block(), first, first + kWarpSize);
}

bool IndexPicture::knows_every_thread() const {
    return map->covers_launch && map->detailed_blocks.size() == subject.launch.blocks.size();
}

bool IndexPicture::is_by_warp() const {
    return !map->matrix && map->most_per_thread > 1 && map->shared == 0 &&
           subject.launch.shape.warps_per_block() > 1;
}

MarkedElement IndexPicture::at(IndexMap::Place place) const {
    const std::optional<int64_t> element = map->element_at(place);
    if (element) {
        if (const Owners::Owner* owner = map->owners.find(*element)) {
            const Touch touch{owner->block, owner->thread, *element};
            return {!map->holds(*element) ? Mark::overrun : (owner->is_shared ? Mark::shared : Mark::owned), touch};
        }
        if (map->holds(*element)) return {map->covers_launch ? Mark::unused : Mark::unknown};
    }
    const auto idle = map->outside.find(place);
    return idle == map->outside.end() ? MarkedElement{} : MarkedElement{Mark::turned_away, idle->second};
}

BoxStyle IndexPicture::style_of(const Theme& theme, Mark mark, Color shade) const {
    constexpr double kUnusedTint = 0.2;
    marks->insert(mark);
    switch (mark) {
        case Mark::nothing: return {};
        case Mark::unknown: return viz::style_of(theme, LaneState::unknown);
        case Mark::turned_away: return viz::style_of(theme, LaneState::exited);
        case Mark::owned: return {.fill = shade};
        case Mark::unused:
            return {.fill = mix(theme.background, theme.emphasis, kUnusedTint),
                    .stroke = theme.emphasis,
                    .dashed = true};
        case Mark::shared:
            // Only plain stores lose anything by sharing.
            return {.fill = map->operation == Operation::store ? theme.other_path : theme.series.back(),
                    .texture = Texture::diagonal};
        default: return {.fill = theme.emphasis};
    }
}

Color IndexPicture::shade_of(const Theme& theme, const Touch& touch) const {
    constexpr double kUnselectedTint = 0.35;
    const Launch& launch = subject.launch;
    const ViewState& state = subject.state;
    const Dim3 index = launch.shape.grid.index_of(launch.blocks[touch.block].index);
    constexpr uint32_t kShades = 5;  // the last of the series is for shared elements
    const Color shade = theme.nth(
        launch.shape.grid.rank() == 1 ? index.x % kShades : (index.x + index.y + index.z) % 2 + index.y % 2 * 2);
    const uint32_t warp = touch.thread / kWarpSize;
    const auto now = playhead_on(subject, touch.block);
    const bool is_to_come = now && *now < launch.warps_of(touch.block)[warp].end;
    const bool is_elsewhere =
        state.block ? touch.block != subject.block : state.sm && *state.sm != launch.blocks[touch.block].sm;
    return is_to_come || is_elsewhere ? mix(theme.background, shade, is_to_come ? kNotYetTint : kUnselectedTint)
                                      : shade;
}

Pick IndexPicture::pick(IndexMap::Place place) const {
    constexpr size_t kMostNamed = 4;
    const auto [mark, by] = at(place);
    const std::optional<int64_t> element = map->element_at(place);
    std::vector<std::string> lines;
    if (element && mark != Mark::turned_away) {
        const std::string name = fmt::format("{}[{}]", map->region->name, *element);
        lines.push_back(map->matrix ? tr("{element}: row {row}, column {column}", name, place.row, place.column)
                                    : name);
    }
    if (mark != Mark::owned && mark != Mark::nothing) lines.push_back(meaning_of(mark));
    if (!by) return {join(lines, "\n")};
    Touch chosen = *by;
    size_t named = 1;
    lines.push_back(thread_of_block(subject.launch, by->block, by->thread).text());
    for (const Touch& touch : mark == Mark::shared ? std::span(map->touches) : std::span<const Touch>()) {
        if (touch.element != by->element || touch == *by) continue;
        if (touch.block == block() && chosen.block != block()) chosen = touch;
        if (named++ < kMostNamed)
            lines.push_back(thread_of_block(subject.launch, touch.block, touch.thread).text());
    }
    if (mark == Mark::shared && (named == 1 || named > kMostNamed)) lines.push_back(tr("and others"));
    return {join(lines, "\n"), subject.launch.blocks[chosen.block].index, chosen.thread / kWarpSize, chosen.thread};
}

std::string IndexPicture::meaning_of(Mark mark) const {
    switch (mark) {
        case Mark::unknown: return tr("not known");
        case Mark::turned_away: return tr("turned away by the guard");
        case Mark::overrun: return tr("out of bounds");
        case Mark::unused: return map->operation == Operation::load ? tr("never read") : tr("never written");
        case Mark::shared:
            return for_operation(map->operation, tr("read by several threads"), tr("written by several threads"),
                                 tr("updated by several threads"));
        default: return {};
    }
}

std::vector<std::string> IndexPicture::length_remarks() const {
    const Message length = amount::elements(map->length);
    const std::vector<values::Array>& arrays = subject.launch.values.arrays;
    const auto array = std::ranges::find(arrays, map->region->name, &values::Array::name);
    if (array == arrays.end() || array->bytes_before == 0) return {length.text()};
    const uint64_t first = array->bytes_before / array->element_bytes;
    return {tr("{length}, counted from the start of the allocation: the kernel's {name}[0] is element {first}",
               length, array->name, first),
            tr("{length}; {name}[0] is element {first}", length, array->name, first)};
}

std::vector<std::string> IndexPicture::size_remarks() const {
    const std::optional<values::Matrix>& shape = map->matrix;
    if (!shape) return length_remarks();
    const values::Matrix& matrix = *shape;
    const uint64_t rows = matrix.layer_rows > 0 ? matrix.layer_rows : matrix.rows;
    std::string size =
        tr_n("{count} row of {width}", "{count} rows of {width}", rows, amount::elements(matrix.columns));
    if (matrix.layer_rows > 0)
        size = tr_n("{count} layer of {rows}", "{count} layers of {rows}", ceil_div(matrix.rows, rows), size);
    const Message remark = values::shape_remark(matrix, map->region->name);
    if (remark.empty()) return {size};
    return {Value(List{List::Style::dots, {size, remark}}).text(), tr("{size} (inferred)", size),
            tr("{rows}×{columns} (inferred)", matrix.rows, matrix.columns)};
}

std::string compact_index(Dim3 extent, uint64_t linear) {
    std::string text = index_text(extent.index_of(linear), extent);
    std::erase_if(text, [](char letter) { return letter == ' ' || letter == '(' || letter == ')'; });
    return text;
}

void draw_focus(Scene& scene, const Rect& rect) {
    constexpr double kStroke = 4;
    const Rect around = rect.inset(-scene.space().hair);
    scene.box(around.inset(-1), {.stroke = scene.theme().background, .stroke_width = kStroke + 2.5, .radius = 5});
    scene.box(around, {.stroke = scene.theme().emphasis, .stroke_width = kStroke, .radius = 4});
}

}  // namespace ww::viz
