#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "scene/guides.hpp"
#include "views/parts/index_pictures.hpp"
#include "views/parts/tiling.hpp"

namespace ww::viz {
namespace {

constexpr double kTallestElement = 130;
constexpr double kLowestElement = 30;  ///< of a flat buffer's rows, which can be fewer instead
constexpr double kBoldElement = 30;    ///< a taller one has wider gaps and borders
constexpr double kBlockNames = 150;    ///< the room for them beside the rows
constexpr double kNarrowGrid = 700;    ///< too narrow for long rows, or for the blocks' names beside them

/// Rows and columns of cells. A flat buffer is cut into rows of `wrap` elements.
struct Sheet {
    IndexPicture picture;
    Interval rows;
    Interval columns;
    int64_t wrap = 0;
    Rect bounds;

    Size cell() const {
        return {bounds.width / static_cast<double>(columns.length()),
                bounds.height / static_cast<double>(rows.length())};
    }
    IndexMap::Place place_at(int64_t row, int64_t column) const {
        return wrap > 0 ? IndexMap::Place{0, row * wrap + column} : IndexMap::Place{row, column};
    }
    MarkedElement at(int64_t row, int64_t column) const {
        return rows.contains(row) && columns.contains(column) ? picture.at(place_at(row, column)) : MarkedElement{};
    }
    Rect rect_of(int64_t row, int64_t column) const {
        const Size size = cell();
        return {bounds.x + static_cast<double>(column - columns.from) * size.width,
                bounds.y + static_cast<double>(row - rows.from) * size.height, size.width, size.height};
    }
    /// Going by warps, neighbours that are one thread's make one cell. It has no width for any but the first of
    /// them.
    Rect place_of_run(int64_t row, int64_t column) const {
        Rect rect = rect_of(row, column);
        if (!picture.is_by_warp()) return rect;
        const MarkedElement own = at(row, column);
        const auto is_same = [&](int64_t other) {
            const auto [mark, by] = at(row, other);
            return mark == own.mark && by && own.by && by->block == own.by->block && by->thread == own.by->thread;
        };
        if (is_same(column - 1)) return {};
        while (is_same(++column)) rect.width += cell().width;
        return rect;
    }
    template <class Visit>
    void for_each_cell(Visit&& visit) const {
        for (int64_t row = rows.from; row < rows.to; ++row) {
            for (int64_t column = columns.from; column < columns.to; ++column) visit(row, column, at(row, column));
        }
    }

    Font font(const Scene& scene) const {
        return {std::clamp(std::floor(std::min(cell().height * 0.45, cell().width * 0.3)), scene.type().fine,
                           scene.type().notice)};
    }
    /// Whatever tells the threads apart.
    std::string label(const Touch& touch) const {
        const Launch& launch = picture.subject.launch;
        if (launch.shape.threads() == 1) return std::to_string(touch.element);
        if (picture.is_by_warp()) return std::to_string(touch.thread % kWarpSize);
        return launch.shape.threads_per_block() == 1
                   ? compact_index(launch.shape.grid, launch.blocks[touch.block].index)
                   : compact_index(launch.shape.block, touch.thread);
    }
    Color shade_of(const Theme& theme, const Touch& touch) const {
        constexpr double kOtherBlocks = 0.25;
        if (!picture.is_by_warp()) return picture.shade_of(theme, touch);
        const Color shade = theme.nth(touch.thread / kWarpSize % (theme.series.size() - 1));
        return touch.block == picture.block() ? shade : mix(theme.background, shade, kOtherBlocks);
    }
    bool is_labelled(const Scene& scene) const {
        const Launch& launch = picture.subject.launch;
        const Touch last{static_cast<uint32_t>(launch.blocks.size() - 1), launch.shape.threads_per_block() - 1,
                         picture.map->length - 1};
        return cell().height >= scene.type().fine + 1 &&
               scene.text_width(label(last), font(scene)) + scene.space().thin <= cell().width;
    }
};

void draw_sheet_cells(Scene& scene, const Sheet& sheet) {
    const IndexPicture& picture = sheet.picture;
    const Theme& theme = scene.theme();
    const double height = sheet.cell().height;
    // A gap of less than a pixel would show between some cells and not others.
    const double gap = std::max(height > kBoldElement ? 1 : 0.5, std::min(0.5 / scene.density(), height / 10));
    const bool is_labelled = sheet.is_labelled(scene);
    std::map<int64_t, size_t> users;
    if (picture.map->shared > 0 && picture.knows_every_thread()) {
        for (const Touch& touch : picture.map->touches) ++users[touch.element];
    }
    sheet.for_each_cell([&](int64_t row, int64_t column, const MarkedElement& element) {
        const auto& [mark, by] = element;
        if (mark == Mark::nothing) return;
        const Rect place = sheet.place_of_run(row, column);
        if (place.width == 0) return;
        const Rect rect = place.inset(mark == Mark::unused ? gap + 1 : gap);
        const BoxStyle style = picture.style_of(theme, mark, by ? sheet.shade_of(theme, *by) : Color{});
        scene.box(rect, style);
        if (!by || !is_labelled || (mark == Mark::shared && users.empty())) return;
        scene.text_if_fits(place, mark == Mark::shared ? tr("×{threads}", users[by->element]) : sheet.label(*by),
                           {sheet.font(scene), ink_on(style.fill), Align::center});
    });
    scene.on_pointer(sheet.bounds, [sheet](Point point) {
        return sheet.picture.pick(sheet.place_at(
            sheet.rows.from + static_cast<int64_t>((point.y - sheet.bounds.y) / sheet.cell().height),
            sheet.columns.from + static_cast<int64_t>((point.x - sheet.bounds.x) / sheet.cell().width)));
    });
}

/// Around what is one block's alone, and around the chosen thread's elements.
void draw_sheet_borders(Scene& scene, const Sheet& sheet) {
    const auto block_of = [](const MarkedElement& element) {
        return element.by && element.mark != Mark::shared ? element.by->block : UINT32_MAX;
    };
    const Color ink = scene.theme().ink;
    const double width = sheet.cell().height > kBoldElement ? 3 : 2;
    sheet.for_each_cell([&](int64_t row, int64_t column, const MarkedElement& element) {
        const uint32_t block = block_of(element);
        if (block == UINT32_MAX) return;
        const Rect rect = sheet.rect_of(row, column);
        const auto beside = [&](int down, int across) { return block_of(sheet.at(row + down, column + across)); };
        if (beside(-1, 0) != block) scene.line({rect.x, rect.y}, {rect.right(), rect.y}, ink, width);
        if (beside(0, -1) != block) scene.line({rect.x, rect.y}, {rect.x, rect.bottom()}, ink, width);
        if (beside(1, 0) == UINT32_MAX)
            scene.line({rect.x, rect.bottom()}, {rect.right(), rect.bottom()}, ink, width);
        if (beside(0, 1) == UINT32_MAX)
            scene.line({rect.right(), rect.y}, {rect.right(), rect.bottom()}, ink, width);
    });
    const IndexPicture& picture = sheet.picture;
    const Subject& subject = picture.subject;
    const std::span<const Touch> own = picture.of_thread();
    if ((subject.compact && !subject.state.thread) || subject.launch.shape.threads() == 1) return;
    sheet.for_each_cell([&](int64_t row, int64_t column, const MarkedElement& element) {
        if (!element.by) return;
        const Touch touch{picture.block(), subject.thread, element.by->element};
        const bool is_own =
            element.mark == Mark::turned_away ? *element.by == touch : std::ranges::binary_search(own, touch);
        if (const Rect run = sheet.place_of_run(row, column); is_own && run.width > 0)
            draw_focus(scene, run.inset(1));
    });
}

/// Element numbers or rows down the left, and columns along the top.
void draw_sheet_axes(Scene& scene, const Sheet& sheet) {
    const TextStyle style{{scene.type().fine}, scene.theme().muted, Align::right};
    constexpr double kRowName = 22;
    constexpr double kSparseRowNames = 60;  // where not every row can have one
    constexpr double kColumnName = 50;
    const Rect& bounds = sheet.bounds;
    const Size cell = sheet.cell();
    const int64_t rows_apart = naming_stride(cell.height, cell.height < kRowName ? kSparseRowNames : kRowName);
    for (int64_t row = sheet.rows.from; row < sheet.rows.to; ++row) {
        if (row % rows_apart == 0)
            scene.text({bounds.x - scene.space().near, sheet.rect_of(row, 0).center().y},
                       sheet.wrap > 0 ? fmt::format("[{}]", row * sheet.wrap) : tr("row {row}", row), style);
    }
    LabelRow labels({bounds.x - scene.space().near, bounds.y - kRowName - scene.space().thin,
                     bounds.width + 2 * scene.space().near, kRowName});
    for (int64_t column = sheet.columns.from; column < sheet.columns.to; ++column) {
        if (column % naming_stride(cell.width, kColumnName) == 0)
            labels.place(scene, sheet.rect_of(0, column).center().x,
                         fmt::format("{}{}", sheet.wrap > 0 ? "+" : "", column), style);
    }
}

/// Beside the row in which each block begins, or each piece of one of the chosen block's warps.
void name_sheet_blocks(Scene& scene, const Sheet& sheet) {
    const IndexPicture& picture = sheet.picture;
    std::set<uint32_t> named;
    int64_t last_row = INT64_MIN;
    uint32_t last_warp = UINT32_MAX;
    sheet.for_each_cell([&](int64_t row, int64_t column, const MarkedElement& element) {
        if (!element.by || element.mark == Mark::shared) return;
        const bool is_warp = picture.is_by_warp() && element.by->block == picture.block();
        const uint32_t warp = element.by->thread / kWarpSize;
        const bool begins =
            is_warp ? std::exchange(last_warp, warp) != warp : named.insert(element.by->block).second;
        if (!begins || std::exchange(last_row, row) == row) return;
        const Rect rect = sheet.rect_of(row, column);
        scene.text_if_fits({sheet.bounds.right() + scene.space().base, rect.y, kBlockNames, rect.height},
                           is_warp ? tr("warp {warp}", warp) : picture.subject.block_name(element.by->block).text(),
                           {{scene.type().fine, Face::bold}, scene.theme().ink});
    });
}

int64_t wrap_for(const IndexPicture& picture, const Rect& room) {
    constexpr int64_t kMostInShortRows = 128;
    const int64_t wrap = room.width < kNarrowGrid || picture.map->length <= kMostInShortRows ? 16 : 32;
    // A block of about a row's length gets exactly one row.
    const int64_t block = picture.subject.launch.shape.threads_per_block();
    // Longer rows give more of a block room.
    constexpr size_t kMostInUsualRows = 384;
    constexpr double kWideGrid = 1500;
    if (picture.is_by_warp() && picture.of_block().size() > kMostInUsualRows && room.width >= kWideGrid)
        return 2 * wrap;
    return block > wrap / 2 && block < 3 * wrap / 2 ? block : wrap;
}

std::vector<std::string> with_label_remark(std::vector<std::string> remarks, const IndexPicture& picture,
                                           bool is_labelled) {
    const LaunchShape& shape = picture.subject.launch.shape;
    std::string labels =
        picture.is_by_warp() ? tr("each shows its thread's lane") : tr("each shows its thread's threadIdx");
    if (shape.threads_per_block() == 1)
        labels = shape.blocks() == 1 ? tr("each shows its own index") : tr("each shows its thread's blockIdx");
    if (is_labelled) remarks.insert(remarks.begin(), Value(List{List::Style::dots, {remarks[0], labels}}).text());
    return remarks;
}

void draw_layers(Scene& scene, Rect room, const IndexPicture& picture, int64_t rows) {
    const IndexMap& map = *picture.map;
    Rect heading = room.take_top(kHeadingHeight, kLabelRow + scene.space().thin);
    const auto layers = static_cast<uint32_t>(ceil_div(map.rows(), rows));
    constexpr double kAspect = 1.7;  // as wide as "3,3,3" needs
    const Tiling tiling({static_cast<uint32_t>(map.columns()), static_cast<uint32_t>(rows), layers}, room, kAspect,
                        kTallestElement);
    const Tiling stretched = tiling.moved_to(
        {room.x, room.y - kLabelRow, std::min(room.width, 1.5 * tiling.bounds().width), room.height + kLabelRow});
    bool is_labelled = false;
    for (uint32_t layer = 0; layer < layers; ++layer) {
        Rect bounds = stretched.layer(layer);
        scene.text_if_fits(bounds.take_top(kLabelRow, scene.space().thin), tr("layer {layer}", layer),
                           {{scene.type().label, Face::bold}, scene.theme().ink});
        const Sheet sheet{picture, {layer * rows, (layer + 1) * rows}, {0, map.columns()}, 0, bounds};
        is_labelled = sheet.is_labelled(scene);
        draw_sheet_cells(scene, sheet);
        draw_sheet_borders(scene, sheet);
    }
    draw_heading(scene, heading, map.region->name, with_label_remark(picture.size_remarks(), picture, is_labelled));
}

}  // namespace

std::pair<Interval, Interval> extent_with_margins(const IndexMap& map) {
    constexpr int64_t kMargin = 32;
    Interval rows{0, map.rows()};
    Interval columns{0, map.columns()};
    const auto include = [&](IndexMap::Place place) {
        if (place.row < -kMargin || place.row >= 2 * map.rows() + kMargin || place.column < -kMargin ||
            place.column >= 2 * map.columns() + kMargin)
            return;
        rows.include(place.row);
        columns.include(place.column);
    };
    for (const auto& [place, idle] : map.outside) include(place);
    for (const int64_t element : {map.reached.from, map.reached.to - 1}) {
        if (!map.holds(element)) include(map.place_of(element));
    }
    return {rows, columns};
}

Interval elements_for_cells(const IndexPicture& picture, const Rect& room) {
    const IndexMap& map = *picture.map;
    const int64_t wrap = wrap_for(picture, room);
    const auto row_of = [&](int64_t element) { return element / wrap - (element % wrap < 0 ? 1 : 0); };
    const auto rows_of = [&](Interval elements) {
        return Interval{row_of(elements.from), row_of(elements.to - 1) + 1};
    };
    const auto most =
        static_cast<int64_t>(std::max((room.height - kHeadingHeight - kLabelRow) / kLowestElement, 1.0));
    Interval focus = rows_of(tile_of(map, picture.of_block()).columns);
    const std::span<const Touch> own = picture.of_thread();
    if (focus.length() > most && !own.empty()) {
        const auto overrun =
            std::ranges::find_if(own, [&](const Touch& touch) { return !map.holds(touch.element); });
        const int64_t element = (overrun != own.end() ? *overrun : own[0]).element;
        focus = rows_of({element, element + 1});
    }
    Interval all = rows_of(extent_with_margins(map).second);
    all.include(focus.from);
    all.include(focus.to - 1);
    // Between sampled blocks there is nothing to see.
    const bool is_sparse = !picture.subject.launch.event_sample.is_everything() && focus.length() > 1;
    const Interval rows = all.around(focus, is_sparse ? std::min(most, focus.length()) : most);
    return {rows.from * wrap, rows.to * wrap};
}

bool suits_cells(const IndexPicture& picture) {
    constexpr int64_t kMostRows = 24;
    constexpr int64_t kMostColumns = 40;
    constexpr int64_t kMostInVolume = 1100;
    const IndexMap& map = *picture.map;
    if (map.matrix && map.matrix->layer_rows > 0) return map.rows() * map.columns() <= kMostInVolume;
    const auto [rows, columns] = extent_with_margins(map);
    return rows.length() <= kMostRows && columns.length() <= kMostColumns;
}

void draw_index_grid(Scene& scene, Rect room, const IndexPicture& picture) {
    const IndexMap& map = *picture.map;
    if (map.matrix && map.matrix->layer_rows > 0) {
        draw_layers(scene, room, picture, static_cast<int64_t>(map.matrix->layer_rows));
        return;
    }
    Sheet sheet{picture};

    std::vector<std::string> remarks = picture.size_remarks();
    if (map.matrix) {
        std::tie(sheet.rows, sheet.columns) = extent_with_margins(map);
    } else {
        const Interval elements = elements_for_cells(picture, room);
        sheet.wrap = wrap_for(picture, room);
        sheet.rows = {elements.from / sheet.wrap, elements.to / sheet.wrap};
        sheet.columns = {0, sheet.wrap};
        if (elements.from > 0 || elements.to < map.length) remarks = {tr("the part in the frame above, magnified")};
    }
    const bool names_beside = sheet.wrap > 0 && room.width >= kNarrowGrid;
    Rect heading = room.take_top(kHeadingHeight, kLabelRow);
    constexpr int64_t kMostInFiveDigits = 99'999;
    constexpr double kLongRowNames = 130;
    room.take_left(std::max(std::abs(sheet.rows.from), sheet.rows.to) * sheet.wrap > kMostInFiveDigits
                       ? kLongRowNames
                       : kRowNames);
    room.take_right(names_beside ? kBlockNames + scene.space().base : scene.space().thin);
    const auto across = static_cast<double>(sheet.columns.length());
    const auto down = static_cast<double>(sheet.rows.length());
    const double height = std::min({room.height / down, 1.2 * room.width / across, kTallestElement});
    const double width = std::min(room.width / across, 2.6 * height);
    sheet.bounds = {room.x + (room.width - width * across) / 2, room.y, width * across, height * down};
    draw_heading(scene, heading, map.region->name, with_label_remark(remarks, picture, sheet.is_labelled(scene)));
    draw_sheet_cells(scene, sheet);
    draw_sheet_borders(scene, sheet);
    draw_sheet_axes(scene, sheet);
    if (names_beside) name_sheet_blocks(scene, sheet);
}

}  // namespace ww::viz
