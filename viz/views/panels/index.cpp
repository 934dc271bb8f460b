// The index view: which thread handles which element of a buffer.

#include <algorithm>
#include <tuple>

#include "analysis/words.hpp"
#include "capture/amounts.hpp"
#include "scene/guides.hpp"
#include "views/parts/absences.hpp"
#include "views/parts/access_choice.hpp"
#include "views/parts/index_pictures.hpp"
#include "views/parts/names.hpp"
#include "views/parts/thread_card.hpp"

namespace ww::viz {
namespace {

/// The subject's own, unless it was not chosen and never comes to that line: then the last that does.
size_t block_to_show(const Subject& subject, const AccessAt& access) {
    const Launch& launch = subject.launch;
    const uint32_t warps = launch.shape.warps_per_block();
    const auto uses_it = [&](size_t block) {
        bool found = false;
        for (size_t warp = block * warps; warp < (block + 1) * warps && !found; ++warp) {
            for_each_access(launch, warp, [&](const AccessAt& at) {
                found |= launch.sites[at.site].where == launch.sites[access.site].where;
            });
        }
        return found;
    };
    if (subject.state.block || subject.hazard != nullptr || uses_it(subject.block)) return subject.block;
    for (size_t block = launch.blocks.size(); block-- > 0;) {
        if (uses_it(block)) return block;
    }
    return subject.block;
}

/// One at the matrix's edge may have only part of a tile.
size_t block_with_whole_tile(const IndexPicture& picture) {
    const Launch& launch = picture.subject.launch;
    const IndexMap& map = *picture.map;
    return std::ranges::max(map.detailed_blocks, {}, [&](uint32_t block) {
        const size_t touches = map.touches_of(block).size();
        return std::tuple(touches > 0 && launch.values.find_block(launch.blocks[block].index) != nullptr, touches,
                          block == picture.block(), block);
    });
}

/// The first that leaves the buffer, or else the last that uses it.
uint32_t thread_to_show(const IndexPicture& picture) {
    const Subject& subject = picture.subject;
    const bool has_warp = subject.state.warp.has_value();
    const std::span<const Touch> touches = has_warp ? picture.of_warp() : picture.of_block();
    if (subject.state.thread || touches.empty()) return subject.thread;
    const auto overrun =
        std::ranges::find_if(touches, [&](const Touch& touch) { return !picture.map->holds(touch.element); });
    return overrun != touches.end() ? overrun->thread : touches.back().thread;
}

std::optional<values::Matrix> matrix_for(const Subject& subject, const Region& region) {
    const auto given = subject.state.shapes.find(region.name);
    if (given == subject.state.shapes.end())
        return values::infer_matrix(subject.capture, subject.launch, region.name);
    // A buffer that is longer than the shape has more rows, so that none of its elements is hidden.
    const uint64_t columns = std::max<uint64_t>(given->second.columns, 1);
    const uint64_t rows =
        ceil_div(region.bytes / values::element_bytes(subject.capture, subject.launch, region), columns);
    return rows <= 1 ? std::nullopt : std::optional(values::Matrix{rows, columns});
}

/// A block that has one long row to itself has no tile to draw, and its row is best wrapped as a flat buffer is.
bool has_long_rows_for_blocks(const Subject& subject, const values::Matrix& matrix, const Region& region) {
    const LaunchShape& shape = subject.launch.shape;
    return shape.grid.rank() == 1 && shape.block.rank() == 1 && matrix.rows == shape.blocks() &&
           matrix.columns > shape.threads_per_block() && !subject.state.shapes.contains(region.name);
}

std::optional<IndexPicture> picture_for(const Subject& subject) {
    const auto access = choose_access(subject, MemorySpace::global, true);
    const Region* region = access ? region_at(subject.launch, *access, MemorySpace::global) : nullptr;
    if (!access || region == nullptr) return std::nullopt;
    IndexPicture picture{subject};
    picture.subject.block = block_to_show(subject, *access);
    const Operation operation = subject.launch.sites[access->site].access.operation;
    auto matrix = matrix_for(subject, *region);
    if (matrix && has_long_rows_for_blocks(subject, *matrix, *region)) matrix.reset();
    std::shared_ptr<const IndexMap>& map = subject.analysis.last_index_map;
    if (!map || map->region != region || map->operation != operation || map->matrix != matrix ||
        map->around != picture.subject.block)
        map = std::make_shared<const IndexMap>(
            map_indices(subject.capture, subject.launch, *region, operation, matrix, picture.subject.block));
    picture.map = map;
    if (picture.map->working_threads == 0 || picture.map->length == 0) return std::nullopt;
    if (picture.map->matrix && !suits_cells(picture) && !subject.state.block && !subject.state.sm &&
        subject.hazard == nullptr)
        picture.subject.block = block_with_whole_tile(picture);
    picture.subject.thread = thread_to_show(picture);
    return picture;
}

/// The cells alone, if they show all of it and there is nothing to say of the blocks.
void draw_flat_buffer(Scene& scene, Rect room, const IndexPicture& picture) {
    const IndexMap& map = *picture.map;
    const Interval all = elements_for_cells(picture, room);
    const bool is_plain =
        map.shared_by_blocks == 0 && (map.most_per_thread <= 1 || picture.subject.launch.blocks.size() == 1);
    if (all.from > 0 || all.to < map.length || (!is_plain && !picture.subject.compact)) {
        constexpr double kLeastForCells = 130;
        Rect rest = room;
        rest.take_top(index_spans_height(picture));
        const bool has_cells = rest.height >= kLeastForCells;
        draw_index_spans(scene, room, picture, has_cells ? elements_for_cells(picture, rest) : Interval{});
        if (!has_cells) return;
    }
    draw_index_grid(scene, room, picture);
}

/// The lines that compute the index and use it, and the guard.
void cite_indexing(Scene& scene, const IndexPicture& picture) {
    const Subject& subject = picture.subject;
    if (const auto access = choose_access(subject, MemorySpace::global, true))
        scene.cite(subject.launch.sites[access->site].where, scene.theme().running);
    if (const auto guard = guard_line(subject)) scene.cite(*guard, scene.theme().emphasis);
    for (const values::Link& link : indexing_of(subject, target_of(subject, *picture.map)).chain)
        scene.cite(link.equation.moment.place.line, scene.theme().running);
}

void draw_index(Scene& scene, Rect room, const Subject& subject) {
    const std::optional<IndexPicture> picture = picture_for(subject);
    if (!picture) {
        draw_no_access(scene, room, subject, MemorySpace::global);
        return;
    }
    const IndexMap& map = *picture->map;
    if (subject.state.code) cite_indexing(scene, *picture);
    if (!subject.compact)
        draw_thread_card(scene, room, picture->subject, indexing_of(picture->subject, target_of(subject, map)),
                         false);
    Rect key = room.take_bottom(kLegendHeight, scene.space().loose);
    const bool has_tiles = map.matrix && !suits_cells(*picture);
    if (has_tiles) {
        draw_index_tiles(scene, room, *picture);
    } else if (map.matrix) {
        draw_index_grid(scene, room, *picture);
    } else if (suits_arrows(*picture)) {
        draw_index_arrows(scene, room, *picture);
    } else {
        draw_flat_buffer(scene, room, *picture);
    }
    std::vector<LegendEntry> entries;
    const Theme& theme = scene.theme();
    for (const Mark mark :
         {Mark::overrun, Mark::shared, Mark::unused, Mark::owned, Mark::turned_away, Mark::unknown}) {
        if (!picture->marks->contains(mark)) continue;
        const std::string shades = has_tiles ? tr("a shade for each block, warp or thread")
                                   : picture->is_by_warp()
                                       ? tr("a shade for each block above, and for each warp below")
                                       : tr("a shade for each block");
        entries.push_back({picture->style_of(theme, mark, theme.nth(0)),
                           mark == Mark::owned ? shades : picture->meaning_of(mark)});
    }
    draw_legend(scene, key, entries);
}

/// Of writes that collide or leave gaps; empty if they do neither.
Message coverage_title(const IndexMap& map) {
    const std::string& buffer = map.region->name;
    const Count length{static_cast<uint64_t>(map.length)};
    if (map.operation != Operation::store) return {};
    if (map.shared == 0) {
        return map.unused() == 0
                   ? Message()
                   : say_n("title.unwritten", "No thread writes {count} of the {length} elements of {buffer}[]",
                           "No thread writes {count} of the {length} elements of {buffer}[]", map.unused(), length,
                           buffer);
    }
    Message collisions =
        map.shared_by_blocks == map.shared
            ? say("title.blocks-collide", "Several blocks write the same {elements} of {buffer}[]",
                  amount::elements(map.shared), buffer)
            : say("title.threads-collide", "Several threads write the same {elements} of {buffer}[]",
                  amount::elements(map.shared), buffer);
    if (map.unused() == 0) return collisions;
    return say_n("title.and-unwritten", "{statement}, and {count} of its {length} is never written",
                 "{statement}, and {count} of its {length} are never written", collisions, map.unused(), length);
}

Message tiles_title(const IndexPicture& picture) {
    const IndexMap& map = *picture.map;
    const auto size = [&](std::span<const Touch> touches) {
        return map.matrix ? size_of(tile_of(map, touches)) : amount::elements(touches.size());
    };
    const Message block = size(picture.of_block());
    const Message warp = size(picture.of_warp());
    const Message thread = size(picture.of_thread());
    const std::string& buffer = map.region->name;
    return for_operation(
        map.operation,
        say("title.tiles-read", "A block reads {block} of {buffer}[], a warp {warp}, and a thread {thread}", block,
            buffer, warp, thread),
        say("title.tiles-written", "A block writes {block} of {buffer}[], a warp {warp}, and a thread {thread}",
            block, buffer, warp, thread),
        say("title.tiles-updated", "A block updates {block} of {buffer}[], a warp {warp}, and a thread {thread}",
            block, buffer, warp, thread));
}

Message per_thread_title(const IndexPicture& picture) {
    const IndexMap& map = *picture.map;
    const std::string& buffer = map.region->name;
    const uint64_t threads = picture.subject.launch.shape.threads();
    if (map.shared > 0 || threads == 1 || (map.covers_launch && map.working_threads + map.turned_away < threads)) {
        const Message what = amount::elements(map.used);
        return for_operation(
            map.operation,
            say_n("title.some-read", "{count} thread reads {elements} of {buffer}[]",
                  "{count} threads read {elements} of {buffer}[]", map.working_threads, what, buffer),
            say_n("title.some-write", "{count} thread writes {elements} of {buffer}[]",
                  "{count} threads write {elements} of {buffer}[]", map.working_threads, what, buffer),
            say_n("title.some-update", "{count} thread updates {elements} of {buffer}[]",
                  "{count} threads update {elements} of {buffer}[]", map.working_threads, what, buffer));
    }
    const Message elements = map.most_per_thread == 1 ? say("view.one-element", "one element")
                                                      : say_n("view.up-to-elements", "up to {count} element",
                                                              "up to {count} elements", map.most_per_thread);
    return for_operation(
        map.operation, say("title.each-reads", "Each thread reads {elements} of {buffer}[]", elements, buffer),
        say("title.each-writes", "Each thread writes {elements} of {buffer}[]", elements, buffer),
        say("title.each-updates", "Each thread updates {elements} of {buffer}[]", elements, buffer));
}

Message map_title(const IndexPicture& picture) {
    const IndexMap& map = *picture.map;
    if (Message coverage = coverage_title(map); !coverage.empty()) return coverage;
    const bool has_tiles = ((map.matrix && !suits_cells(picture)) ||
                            (picture.is_by_warp() && picture.subject.launch.shape.blocks() > 1)) &&
                           picture.of_thread().size() > 1;
    Message each = has_tiles ? tiles_title(picture) : per_thread_title(picture);
    if (map.unused() > 0)
        return say_n("title.and-untouched", "{statement}, and {count} element is left out",
                     "{statement}, and {count} elements are left out", each, map.unused());
    if (has_tiles) return each;
    if (map.shared > 0) return say("title.shared-elements", "{statement}, and threads share elements", each);
    if (map.turned_away > 0 && map.covers_launch) {
        return say("title.guard-count", "{statement}, and the guard turns {away} of {threads} away", each,
                   Count{map.turned_away}, Count{picture.subject.launch.shape.threads()});
    }
    if (map.turned_away > 0) return say("title.guard", "{statement}, unless the guard turns it away", each);
    if (map.swaps_axes)
        return say("title.swapped-axes", "{statement}, and threadIdx.x runs down the columns", each);
    return each;
}

Message index_title(const Subject& subject) {
    const std::optional<IndexPicture> picture = picture_for(subject);
    if (!picture) return no_access_title(subject, MemorySpace::global);
    return as_far_as_known(picture->map->covers_launch, map_title(*picture));
}

}  // namespace

extern const Panel kIndexPanel{.title = index_title, .draw = draw_index};

}  // namespace ww::viz
