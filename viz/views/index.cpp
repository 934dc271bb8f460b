// The index view: which thread handles which element of a buffer.

#include <algorithm>
#include <cmath>

#include "analysis/index_map.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "views/index_grid.hpp"
#include "views/request_parts.hpp"

namespace ww::viz {
namespace {

using Kind = IndexMap::Cell::Kind;

/// The last block that uses the buffer is where a guard bites.
size_t block_to_show(const Subject& subject, const AccessAt& access) {
    const Launch& launch = subject.launch;
    if (subject.state.block || subject.hazard != nullptr) return subject.block;
    for (size_t warp = launch.warps.size(); warp-- > 0;) {
        bool uses_it = false;
        for_each_access(launch, warp, [&](const AccessAt& at) {
            uses_it |= launch.sites[at.site].where == launch.sites[access.site].where;
        });
        if (uses_it) return warp / launch.shape.warps_per_block();
    }
    return subject.block;
}

/// A few threads in a row, each with an arrow down to its element.
void draw_arrows(Scene& scene, Rect room, const Subject& subject, const IndexMap& map) {
    const Theme& theme = scene.theme();
    const uint32_t per_block = subject.launch.shape.threads_per_block();
    const int64_t first = std::min<int64_t>(0, map.cells.begin()->first.column);
    const int64_t end = std::max(map.length, map.cells.rbegin()->first.column + 1);
    const auto count =
        static_cast<double>(std::max<int64_t>(end - first, static_cast<int64_t>(subject.launch.shape.threads())));
    const double width = std::min(room.width / count, 420.0);
    room = room.inset((room.width - width * count) / 2, 0);
    const double height = std::min(room.height * 0.22, std::max(width, 90.0));
    const Font font{std::clamp(std::floor(width * 0.36), kSmallestText, 44.0), Face::bold};
    room = room.inset(0, std::max(0.0, room.height - 2 * height - 440) / 2);
    const Rect names = room.take_top(56);
    const Rect threads = room.take_top(height);
    const Rect caption = room.take_bottom(56);
    const Rect elements = room.take_bottom(height);
    const auto cell_in = [&](const Rect& row, double number) {
        return Rect{row.x + number * width, row.y, width, row.height}.inset(std::min(4.0, width / 16), 0);
    };

    std::map<uint64_t, Kind> fates;
    for (int64_t element = first; element < end; ++element) {
        const Rect rect = cell_in(elements, static_cast<double>(element - first));
        const auto found = map.cells.find({0, element});
        const IndexMap::Cell* cell = found == map.cells.end() ? nullptr : &found->second;
        BoxStyle style = cell != nullptr && cell->kind == Kind::turned_away
                             ? style_of(theme, LaneState::absent)
                             : element_style(theme, subject.launch, map, cell);
        style.radius = 8;
        style.fill = draw_element(scene, subject, cell, rect, style);
        scene.text_if_fits(rect, std::to_string(element),
                           {font, style.fill.alpha > 0 ? ink_on(style.fill) : theme.muted, Align::center});
        if (cell == nullptr) continue;
        const uint64_t thread = cell->block * per_block + cell->thread;
        fates.try_emplace(thread, cell->kind);
        scene.on_pointer(rect, [pick = pick_element(subject, map, found->first)](Point /*point*/) { return pick; });
        const Point from{cell_in(threads, static_cast<double>(thread)).center().x, threads.bottom() + 6};
        if (cell->kind != Kind::turned_away) {
            scene.add(Line{{from, {rect.center().x, rect.y - 6}},
                           cell->kind == Kind::overrun ? theme.emphasis : theme.muted,
                           3,
                           false,
                           true});
            continue;
        }
        const Point stop{from.x, from.y + room.height * 0.4};
        scene.add(Line{{from, stop}, theme.emphasis, 3, true});
        scene.line({stop.x - width * 0.3, stop.y}, {stop.x + width * 0.3, stop.y}, theme.emphasis, 6);
    }
    for (uint64_t thread = 0; thread < subject.launch.shape.threads(); ++thread) {
        const IndexMap::Cell cell{
            fates.contains(thread) && fates[thread] == Kind::turned_away ? Kind::turned_away : Kind::handled,
            thread / per_block, static_cast<uint32_t>(thread % per_block)};
        BoxStyle style = element_style(theme, subject.launch, map, &cell);
        style.radius = 8;
        const Rect rect = cell_in(threads, static_cast<double>(thread));
        style.fill = draw_element(scene, subject, &cell, rect, style);
        scene.text_if_fits(rect, std::to_string(thread % per_block), {font, ink_on(style.fill), Align::center});
        if (thread % per_block != 0) continue;
        const Rect block{rect.x, names.y, per_block * width - 8, 34};
        draw_bracket(scene, {block.x, block.right()}, names.bottom() - 16, 9, theme.muted);
        const TextStyle bold{{26, Face::bold}, theme.ink, Align::center};
        if (!scene.text_if_fits(block, "threads of " + subject.block_name(cell.block), bold))
            scene.text_if_fits(block, subject.block_name(cell.block), bold);
    }
    const Rect array{elements.x - static_cast<double>(first) * width, caption.y + 22,
                     static_cast<double>(map.length) * width, 34};
    draw_bracket(scene, {array.x + 4, array.right() - 4}, caption.y + 16, -9, theme.muted);
    scene.text_if_fits(array, fmt::format("the {} of {}[]", counted(map.length, "element"), map.region->name),
                       {{26, Face::bold}, theme.ink, Align::center});
}

std::optional<std::pair<IndexMap, size_t>> map_for(const Subject& subject) {
    const auto access = choose_access(subject, MemorySpace::global, true);
    if (!access) return std::nullopt;
    const size_t block = block_to_show(subject, *access);
    IndexMap map = map_indices(subject.launch, *access, block);
    if (map.cells.empty()) return std::nullopt;
    return std::pair(std::move(map), block);
}

void draw_index(Scene& scene, Rect room, const Subject& subject) {
    auto found = map_for(subject);
    if (!found) {
        draw_no_access(scene, room, subject, MemorySpace::global);
        return;
    }
    const auto map = std::make_shared<const IndexMap>(std::move(found->first));
    const Theme& theme = scene.theme();
    const auto has = [&](Kind kind) {
        return std::ranges::any_of(map->cells, [&](const auto& entry) { return entry.second.kind == kind; });
    };
    const auto entry = [&](Kind kind, const std::string& text) {
        const IndexMap::Cell cell{kind};
        return LegendEntry{element_style(theme, subject.launch, *map, &cell), text};
    };
    std::vector<LegendEntry> entries{entry(Kind::handled, "a shade for each block")};
    if (has(Kind::turned_away)) entries.push_back(entry(Kind::turned_away, "turned away by the guard"));
    if (has(Kind::overrun)) entries.push_back(entry(Kind::overrun, "out of bounds"));
    Rect key = room.take_bottom(kLegendHeight, 14);

    constexpr int64_t kMostArrows = 40;
    const bool is_tiny = map->width == 0 && map->covers_launch && subject.launch.shape.threads() <= kMostArrows &&
                         map->length <= kMostArrows && map->cells.begin()->first.column > -8 &&
                         map->cells.rbegin()->first.column < kMostArrows;
    if (is_tiny) {
        draw_arrows(scene, room, subject, *map);
    } else if (draw_index_grid(scene, room, subject, map, found->second)) {
        entries.push_back({element_style(theme, subject.launch, *map, nullptr),
                           map->covers_launch ? "no thread" : "not recorded"});
    }
    draw_legend(scene, key, entries);
}

std::string index_title(const Subject& subject) {
    const auto found = map_for(subject);
    if (!found) return no_access_title(subject, MemorySpace::global);
    const IndexMap& map = found->first;
    const bool overlaps = std::ranges::any_of(map.cells, [](const auto& entry) { return entry.second.is_shared; });
    const std::string each =
        fmt::format("Each thread {} {} of {}[]", verb_for(map.operation),
                    map.most_per_thread == 1 ? "one element" : "up to " + counted(map.most_per_thread, "element"),
                    map.region->name);
    if (map.turned_away > 0 && map.covers_launch) {
        return fmt::format("{}, and the guard turns {} of {} away", each, grouped(map.turned_away),
                           grouped(subject.launch.shape.threads()));
    }
    if (map.turned_away > 0) return each + ", unless the guard turns it away";
    if (map.swaps_axes) return each + ", and x runs down the columns";
    return each + (overlaps ? ", and threads share elements" : "");
}

}  // namespace

const Panel kIndexPanel{index_title, nullptr, draw_index};

}  // namespace ww::viz
