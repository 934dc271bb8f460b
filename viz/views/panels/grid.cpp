// The grid view: blocks, threads, warps and lanes, and one thread's own indices.

#include <fmt/core.h>

#include "analysis/words.hpp"
#include "capture/amounts.hpp"
#include "scene/guides.hpp"
#include "views/parts/block_map.hpp"
#include "views/parts/thread_card.hpp"

namespace ww::viz {
namespace {

constexpr uint64_t kMostListedBlocks = 4;
/// The most height for a row of lanes, for one that is a whole block, and for a magnified thread.
constexpr double kTallestWarp = 64;
constexpr double kTallestListedBlock = 80;
constexpr double kTallestMagnified = 90;
/// What is set aside for the rows of one block's warps, in all and for each.
constexpr double kWarpRowsHeight = 130;
constexpr Span kWarpRowHeights{28, 72};
/// Where the map's threads are smaller, one block is drawn again beside it.
constexpr double kSmallestNumberedThread = 30;
/// The most of the height that the warps may take under the map.
constexpr double kMostStacked = 0.58;

/// The size of `extent`, and where there is room, how its third dimension is drawn.
std::vector<std::string> size_remarks(Dim3 extent, const std::string& size) {
    if (extent.rank() < 3) return {size};
    return {tr("{size}, a layer for each z", size), size};
}

std::string threads_text(Dim3 block) {
    return block.volume() == 1 ? amount::threads(1).text() : tr("{extent} threads", block);
}

std::string blocks_text(const LaunchShape& shape) {
    const std::string blocks =
        shape.grid.rank() == 1 ? amount::blocks(shape.blocks()).text() : tr("{extent} blocks", shape.grid);
    if (shape.has_clusters())
        return tr("{blocks} of {threads}; each outline is a cluster", blocks, threads_text(shape.block));
    return tr("{blocks} of {threads}", blocks, threads_text(shape.block));
}

/// A few one-warp blocks in a row each get their own row of lanes.
bool lists_every_block(const LaunchShape& shape) {
    return shape.warps_per_block() == 1 && shape.grid.rank() == 1 && shape.blocks() > 1 &&
           shape.blocks() <= kMostListedBlocks;
}

void draw_warp_rows(Scene& scene, Rect& room, const Subject& subject, const ThreadCells& cells) {
    if (lists_every_block(subject.launch.shape)) {
        draw_heading(scene, room, tr("The warps"), {tr("each block has its own: blocks never share a warp")});
        cells.draw_warps(room, kTallestListedBlock, true);
        return;
    }
    const LaunchShape& shape = subject.launch.shape;
    const Message block = subject.block_name(subject.block);
    std::vector<std::string> remarks{tr("32 threads at a time")};
    if (shape.block.rank() > 1) remarks.insert(remarks.begin(), tr("32 threads at a time, by linear index"));
    draw_heading(
        scene, room,
        shape.warps_per_block() == 1 ? tr("The warp of {block}", block) : tr("The warps of {block}", block),
        remarks);
    cells.draw_warps(room, kTallestWarp);
}

/// Lays out a 3D block in `room`, with a caption over each layer if there is a place for them all.
Tiling name_layers(Scene& scene, Rect room, Dim3 block) {
    room.take_top(kLabelRow, scene.space().hair);
    Tiling threads(block, room, 1, kTallestMagnified, 0, kLabelRow + scene.space().snug);
    Rect wider = threads.bounds();
    wider.width = std::min(room.width, 1.5 * wider.width);
    threads = threads.moved_to(wider);
    const TextStyle style{{scene.type().fine, Face::code}, scene.theme().ink};
    const bool is_wide =
        scene.text_width(fmt::format("threadIdx.z = {}", block.z), style.font) <= threads.layer(0).width;
    const bool has_gaps = threads.layer(block.z - 1).y == wider.y || threads.gap_height() >= kLabelRow;
    for (uint32_t z = 0; has_gaps && z < block.z; ++z) {
        const Rect layer = threads.layer(z);
        scene.text_if_fits(
            {layer.x + scene.space().hair, layer.y - kLabelRow - scene.space().hair, layer.width, kLabelRow},
            fmt::format("{}z = {}", is_wide ? "threadIdx." : "", z), style);
    }
    return threads;
}

void draw_magnified(Scene& scene, Rect room, const Subject& subject, const ThreadCells& cells) {
    const Dim3 block = subject.launch.shape.block;
    draw_heading(scene, room, tr("Inside {block}", subject.block_name(subject.block)),
                 size_remarks(block, threads_text(block)));
    Tiling threads = ThreadCells::tile_block(subject.launch.shape, room, kTallestMagnified);
    if (block.rank() == 3) threads = name_layers(scene, room, block);
    cells.draw_block(subject.block, threads, room);
}

void draw_grid(Scene& scene, Rect room, const Subject& subject) {
    const LaunchShape& shape = subject.launch.shape;
    if (!subject.compact) draw_thread_card(scene, room, subject, indexing_of(subject), true);
    Rect key = room.take_bottom(kLegendHeight, scene.space().wide);

    // The warps go under the map while they are few, and beside it otherwise.
    const double lines = lists_every_block(shape) ? static_cast<double>(shape.blocks()) : shape.warps_per_block();
    const double rows =
        kHeadingHeight + kLaneNumbersHeight + (shape.idle_lanes_per_block() > 0 ? kIdleNoteHeight : 0) +
        lines * kWarpRowHeights.clamp((lists_every_block(shape) ? 0.34 * room.height : kWarpRowsHeight) / lines);
    const bool stacked = rows <= room.height * kMostStacked;
    Rect warps = stacked
                     ? room.take_bottom(rows, scene.space().part)
                     : room.take_right(room.width * (shape.block.rank() == 1 ? 0.7 : 0.36), scene.space().column);
    Rect probe = room;
    probe.take_top(kHeadingHeight);
    const bool magnify =
        shape.block.rank() == 3 || (shape.block.rank() == 2 && shape.blocks() > 1 &&
                                    BlockMap(subject, probe).thread_size() < kSmallestNumberedThread);
    const Rect magnified =
        magnify ? room.take_right(room.width * (shape.block.rank() == 3 ? 0.62 : 0.52), scene.space().column)
                : Rect{};
    draw_heading(scene, room, tr("The grid"), size_remarks(shape.grid, blocks_text(shape)));
    const BlockMap map(subject, room);
    const ColorBy chosen = subject.state.color;
    const bool by_warp = chosen == ColorBy::automatic || chosen == ColorBy::warp;
    const ThreadCells cells(scene, subject, by_warp ? ColorBy::warp : chosen);
    // A block too small to show its threads has no warp to be coloured by.
    const bool own_colors = by_warp && !map.shows_threads();
    const ThreadCells map_cells(scene, subject, own_colors ? ColorBy::start : (by_warp ? ColorBy::warp : chosen));
    map.draw(scene, map_cells);
    if (magnify) draw_magnified(scene, magnified, subject, cells);
    draw_warp_rows(scene, warps, subject, cells);
    if (own_colors)
        draw_ramp_legend(scene, key, tr("block started at 0"), to_string(subject.analysis.schedule.last_start));
    cells.draw_key(key);
}

Message grid_title(const Subject& subject) {
    const LaunchShape& shape = subject.launch.shape;
    if (shape.idle_lanes_per_block() > 0) return warp_filling(shape);
    if (shape.has_clusters()) {
        return say_n("title.clusters", "{blocks} form {count} cluster of {size}, whose blocks run together",
                     "{blocks} form {count} clusters of {size}, whose blocks run together",
                     amount::blocks(shape.blocks()), shape.clusters().volume(), shape.cluster);
    }
    return say_n("title.full-warps", "{threads} run as {blocks} of {count} full warp",
                 "{threads} run as {blocks} of {count} full warps", amount::threads(shape.threads()),
                 amount::blocks(shape.blocks()), shape.warps_per_block());
}

}  // namespace

extern const Panel kGridPanel{.title = grid_title, .draw = draw_grid};

}  // namespace ww::viz
