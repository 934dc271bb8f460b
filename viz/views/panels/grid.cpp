// The grid view: blocks, threads, warps and lanes, and one thread's own indices.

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

/// Before those remarks, the first of them with what the digits in the cells are.
std::vector<std::string> with_index_named(std::vector<std::string> remarks) {
    remarks.insert(remarks.begin(), tr("{size}; each thread shows its threadIdx", remarks.back()));
    return remarks;
}

/// A slide of blocks that are smaller than a warp is about grids and blocks, which come before warps do.
bool is_about_blocks(const Subject& subject) {
    const LaunchShape& shape = subject.launch.shape;
    constexpr uint64_t kMostBlocks = 16;
    return subject.state.slide && !subject.is_compared && shape.threads_per_block() < kWarpSize &&
           shape.blocks() > 1 && shape.blocks() <= kMostBlocks;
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

/// Lays out a 3D block in `room`, with a caption over each layer.
Tiling tile_layers(Scene& scene, Rect room, Dim3 block) {
    room.take_top(kLabelRow, scene.space().hair);
    Tiling threads(block, room, 1, kTallestMagnified, 0, kLabelRow + scene.space().snug);
    Rect wider = threads.bounds();
    wider.width = std::min(room.width, 1.5 * wider.width);
    threads = threads.moved_to(wider);
    name_layers(scene, threads, block.z, "threadIdx.", room);
    return threads;
}

void draw_magnified(Scene& scene, Rect room, const Subject& subject, const ThreadCells& cells) {
    const Dim3 block = subject.launch.shape.block;
    draw_heading(scene, room, tr("Inside {block}", subject.block_name(subject.block)),
                 with_index_named(size_remarks(block, threads_text(block))));
    Tiling threads = ThreadCells::tile_block(subject.launch.shape, room, kTallestMagnified);
    if (block.rank() == 3) threads = tile_layers(scene, room, block);
    cells.draw_block(subject.block, threads, room);
}

void draw_block_rows(Scene& scene, Rect room, const Subject& subject, const ThreadCells& cells) {
    const Theme& theme = scene.theme();
    const TextStyle style{{scene.type().long_title, Face::code}, theme.ink};
    const double height = room.height / static_cast<double>(subject.launch.blocks.size());
    for (size_t block = 0; block < subject.launch.blocks.size(); ++block) {
        Rect card = room.take_top(height).inset(0, scene.space().tight);
        scene.box(card, {.fill = theme.panel, .stroke = theme.rule, .radius = 12});
        card = card.inset(scene.space().pad, scene.space().snug);
        const std::string name = "blockIdx.x = " + std::to_string(block);
        scene.text_in(card.take_left(scene.text_width(name, style.font), scene.space().column), name, style);
        cells.draw_block(block, ThreadCells::tile_block(subject.launch.shape, card, card.height).moved_to(card),
                         card);
    }
}

void draw_blocks_alone(Scene& scene, Rect room, const Subject& subject) {
    const ThreadCells cells(scene, subject, ColorBy::warp);
    cells.draw_key(room.take_bottom(guard_line(subject) ? kLegendHeight : 0, scene.space().tight), false);
    scene.box(room, {.stroke = scene.theme().muted, .stroke_width = 2.5, .radius = 16});
    room = room.inset(scene.space().wide);
    draw_heading(scene, room, tr("The grid"), {blocks_text(subject.launch.shape)});
    const LaunchShape& shape = subject.launch.shape;
    if (shape.grid.rank() == 1 && shape.block.rank() == 1 && subject.launch.has_every_block() &&
        shape.blocks() <= kMostListedBlocks)
        return draw_block_rows(scene, room, subject, cells);
    room.take_top((room.height - BlockMap(subject, room).height()) / 2);
    BlockMap(subject, room).draw(scene, cells);
}

/// A slide of a 2D or 3D block has that block, and the warps that it is cut into.
void draw_block_alone(Scene& scene, Rect room, const Subject& subject) {
    constexpr double kMostForWarps = 0.45;
    const LaunchShape& shape = subject.launch.shape;
    const ThreadCells cells(scene, subject, ColorBy::warp);
    cells.draw_key(room.take_bottom(kLegendHeight, scene.space().base));
    const double rows =
        kHeadingHeight + kLaneNumbersHeight + (shape.idle_lanes_per_block() > 0 ? kIdleNoteHeight : 0) +
        shape.warps_per_block() * kWarpRowHeights.clamp(0.7 * kWarpRowsHeight / shape.warps_per_block());
    Rect warps = rows <= room.height * kMostForWarps ? room.take_bottom(rows, scene.space().part)
                                                     : room.take_right(room.width / 2, scene.space().column);
    draw_magnified(scene, room, subject, cells);
    draw_warp_rows(scene, warps, subject, cells);
}

void draw_grid(Scene& scene, Rect room, const Subject& subject) {
    const LaunchShape& shape = subject.launch.shape;
    const bool is_by_warp = subject.state.color == ColorBy::automatic || subject.state.color == ColorBy::warp;
    if (is_by_warp && is_about_blocks(subject)) return draw_blocks_alone(scene, room, subject);
    if (is_by_warp && subject.state.slide && shape.block.rank() > 1 && !shape.has_clusters())
        return draw_block_alone(scene, room, subject);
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
    Rect heading = room.take_top(kHeadingHeight);
    const BlockMap map(subject, room);
    const std::vector<std::string> sizes = size_remarks(shape.grid, blocks_text(shape));
    draw_heading(scene, heading, tr("The grid"),
                 map.thread_size() >= kSmallestNumberedThread ? with_index_named(sizes) : sizes);
    const ColorBy chosen = subject.state.color;
    const ThreadCells cells(scene, subject, is_by_warp ? ColorBy::warp : chosen);
    // A block too small to show its threads has no warp to be coloured by.
    const bool own_colors = is_by_warp && !map.shows_threads();
    const ThreadCells map_cells(scene, subject,
                                own_colors ? ColorBy::start : (is_by_warp ? ColorBy::warp : chosen));
    map.draw(scene, map_cells);
    if (magnify) draw_magnified(scene, magnified, subject, cells);
    draw_warp_rows(scene, warps, subject, cells);
    if (own_colors)
        draw_ramp_legend(scene, key, tr("block started at 0"), to_string(subject.analysis.schedule.last_start));
    cells.draw_key(key);
}

Message grid_title(const Subject& subject) {
    const LaunchShape& shape = subject.launch.shape;
    if (is_about_blocks(subject))
        return say("title.grid-of-blocks",
                   "A grid of {blocks}, each of {threads}: threadIdx starts from 0 in every block",
                   amount::blocks(shape.blocks()), amount::threads(shape.threads_per_block()));
    if (subject.state.slide && shape.block.rank() > 1 && !shape.has_clusters())
        return shape.block.rank() == 2
                   ? say("title.cut-2d", "A block of {size} is counted x first, then y, and cut into {warps}",
                         shape.block, amount::warps(shape.warps_per_block()))
                   : say("title.cut-3d",
                         "A block of {size} is counted x first, then y, then z, and cut into {warps}", shape.block,
                         amount::warps(shape.warps_per_block()));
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
