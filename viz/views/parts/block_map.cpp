#include "views/parts/block_map.hpp"

#include <fmt/core.h>

#include <cmath>

#include "scene/guides.hpp"
#include "views/parts/clusters.hpp"
#include "views/parts/names.hpp"
#include "views/parts/picks.hpp"
#include "views/parts/playhead.hpp"

namespace ww::viz {
namespace {

constexpr double kCaption = 34;
constexpr double kLargestThread = 320;
constexpr double kSmallestThread = 7;
constexpr Size kCardPadding{14, 12};
/// A card whose threads are at least this large is made wide enough for its block's name and its SM's.
constexpr double kNamedThread = 20;
constexpr double kNamedCard = 200;
/// A card wider than this has its caption at the size of a heading.
constexpr double kWideCard = 330;
/// More threads than a frame has shapes for cannot each have a cell.
constexpr uint64_t kMostThreadCells = 20'000;
/// A block smaller than this is only pixels of an image.
constexpr double kSmallestBlock = 9;
constexpr double kLargestSquare = 200;
constexpr double kThinnestGrid = 60;

/// Over a card's threads: its block's name, and those of a 3D block's layers.
double caption_height(const LaunchShape& shape) {
    return kCaption + (shape.block.z > 1 ? kLabelRow - kCardPadding.height / 2 : 0);
}

/// Few blocks are cards, shaped like their threads plus a caption. Many are plain rectangles.
Tiling tile_grid(const LaunchShape& shape, Rect room) {
    const double gap = shape.grid.z > 1 ? kLabelRow : 0;
    room.take_top(gap);
    const Rect threads = ThreadCells::tile_block(shape, {0, 0, 2000, 1000}, 1).bounds();
    for (double side = kLargestThread; side >= kSmallestThread && shape.threads() <= kMostThreadCells;
         side -= 1) {  // NOLINT(cert-flp30-c)
        const Size card{
            std::max(threads.width * side + 2 * kCardPadding.width, side >= kNamedThread ? kNamedCard : 0.0),
            threads.height * side + caption_height(shape) + 2 * kCardPadding.height};
        const Tiling cards(shape.grid, room, card.width / card.height, card.height, 0, gap);
        if (cards.cell_size().height < card.height - 0.01) continue;
        // Where the height runs out first, the cards take some of the width that is left.
        Rect bounds = cards.bounds();
        if (shape.block.rank() > 1) bounds.width = std::min(room.width, 2 * bounds.width);
        return cards.moved_to(bounds);
    }
    // In the shape of their threads, the blocks of a square image make a square.
    const double aspect = shape.grid.rank() > 1 && shape.block.rank() > 1 ? share(shape.block.x, shape.block.y) : 1;
    const Tiling squares(shape.grid, room, aspect, kLargestSquare, 0, gap);
    // A very long, thin grid is stretched until it can be seen.
    Rect bounds = squares.bounds();
    bounds.width = std::max(bounds.width, std::min(room.width, kThinnestGrid));
    bounds.height = std::max(bounds.height, std::min(room.height, kThinnestGrid));
    return squares.moved_to(bounds);
}

/// The sides of the cell at `place` that its cluster ends at.
void draw_cluster_edges(Scene& scene, const LaunchShape& shape, const Tiling& blocks, Dim3 place) {
    const Dim3 cells{blocks.columns(), blocks.rows(), shape.grid.z};
    const Rect rect = blocks.cell(cells.linear(place));
    const auto draw = [&](Dim3 next, Point from, Point to) {
        if (!cells.contains(next) || cells.linear(next) >= shape.blocks() ||
            shape.cluster_of(cells.linear(next)) != shape.cluster_of(cells.linear(place)))
            scene.line(from, to, scene.theme().ink, std::min(3.0, rect.height / 8));
    };
    draw({place.x - 1, place.y, place.z}, {rect.x, rect.y}, {rect.x, rect.bottom()});
    draw({place.x + 1, place.y, place.z}, {rect.right(), rect.y}, {rect.right(), rect.bottom()});
    draw({place.x, place.y - 1, place.z}, {rect.x, rect.y}, {rect.right(), rect.y});
    draw({place.x, place.y + 1, place.z}, {rect.x, rect.bottom()}, {rect.right(), rect.bottom()});
}

}  // namespace

BlockMap::BlockMap(const Subject& subject, const Rect& room)
    : subject_(subject),
      room_(room),
      blocks_(tile_grid(subject.launch.shape, room)),
      thread_size_(threads_in(blocks_.cell(0)).cell_size().height) {
    Rect centred = blocks_.bounds();
    centred.x += (room.width - centred.width) / 2;
    blocks_ = blocks_.moved_to(centred);
}

Tiling BlockMap::threads_in(const Rect& block) const {
    Rect inside = block.inset(kCardPadding.width, kCardPadding.height);
    inside.take_top(caption_height(subject_.launch.shape));
    const Tiling cells = ThreadCells::tile_block(subject_.launch.shape, inside, INFINITY);
    Rect centred = cells.bounds();
    if (subject_.launch.shape.block.rank() > 1) centred.width = std::min(inside.width, 2.2 * centred.width);
    centred.x += (inside.width - centred.width) / 2;
    return cells.moved_to(centred);
}

Tiling BlockMap::zoomed() const {
    const Scale x{Span{room_.x, room_.right()}.part(subject_.state.across), {room_.x, room_.right()}};
    const Scale y{Span{room_.y, room_.y + height()}.part(subject_.state.down), {room_.y, room_.y + height()}};
    const Rect& whole = blocks_.bounds();
    return blocks_.moved_to(
        {x(whole.x), y(whole.y), x(whole.right()) - x(whole.x), y(whole.bottom()) - y(whole.y)});
}

bool BlockMap::shows_threads() const {
    return threads_in(zoomed().cell(0)).cell_size().height >= kSmallestThread - 0.01;
}

void BlockMap::draw_as_image(Scene& scene, const ThreadCells& cells, const Tiling& blocks) const {
    const Rect rect = blocks.bounds().clipped_to({room_.x, room_.y, room_.width, height()});
    // No finer than it takes to tell neighbouring blocks apart.
    const auto samples = [&](double length, double cell) {
        return static_cast<int>(std::ceil(length * std::min(scene.density(), 2 / cell)));
    };
    Image image{
        rect, samples(rect.width, blocks.cell_size().width), samples(rect.height, blocks.cell_size().height), {}};
    const Launch& launch = subject_.launch;
    const auto index_at = [&](int column, int row) {
        return blocks.cell_at({rect.x + (column + 0.5) * rect.width / image.columns,
                               rect.y + (row + 0.5) * rect.height / image.rows});
    };
    // In a flat grid, a row's cells follow from its first.
    const bool is_flat = launch.shape.grid.z == 1;
    std::vector<uint64_t> across(image.columns);
    for (int column = 0; is_flat && column < image.columns; ++column)
        across[column] = index_at(column, 0).value_or(UINT32_MAX) - index_at(0, 0).value_or(0);

    const uint64_t count = launch.shape.blocks();
    const bool has_all = launch.has_every_block();
    const uint32_t missing = scene.theme().panel.pixel();
    image.pixels.resize(static_cast<size_t>(image.rows) * image.columns);
    for (int row = 0; row < image.rows; ++row) {
        const uint64_t first = index_at(0, row).value_or(count);
        uint32_t* pixels = image.pixels.data() + static_cast<size_t>(row) * image.columns;
        for (int column = 0; column < image.columns; ++column) {
            const uint64_t index = is_flat ? first + across[column] : index_at(column, row).value_or(count);
            if (index >= count) continue;
            const std::optional<size_t> block = has_all ? index : launch.find_block(index);
            pixels[column] = block ? cells.pixel_of(*block) : missing;
        }
    }
    scene.add(std::move(image));
}

void BlockMap::draw_block(Scene& scene, const ThreadCells& cells, size_t block, const Rect& rect) const {
    const Theme& theme = scene.theme();
    const Rect visible{room_.x, room_.y, room_.width, height()};
    const Launch& launch = subject_.launch;
    const std::string index = index_text(launch.shape.grid.index_of(launch.blocks[block].index), launch.shape.grid);
    if (!shows_threads()) {
        const Color fill = cells.color_of(block, 0);
        scene.box(rect.inset(std::min(rect.height / 14, 2.0)), {.fill = fill});
        const std::string widest =
            index_text(launch.shape.grid.index_of(launch.shape.blocks() - 1), launch.shape.grid);
        if (visible.encloses(rect) && rect.height > scene.type().fine + scene.space().snug &&
            scene.text_width(widest, {scene.type().fine}) + scene.space().near < rect.width) {
            scene.text(rect.center(), index, {{scene.type().fine}, ink_on(fill), Align::center});
        }
        return;
    }
    BoxStyle card{.fill = theme.panel, .stroke = theme.rule, .radius = 10};
    if (launch.shape.has_clusters())
        card = {mix(theme.background, cluster_color(theme, launch, block), 0.22), theme.rule, card.stroke_width,
                card.radius};
    scene.box(rect.inset(5), card);
    if (subject_.state.block && block == subject_.block) draw_selection(scene, rect.inset(scene.space().tight));
    Rect caption = rect.inset(scene.space().wide, scene.space().base).take_top(kCaption - scene.space().thin);
    const double size = rect.width > kWideCard ? scene.type().heading : scene.type().fine;
    if (visible.encloses(caption)) {
        const bool is_slide = subject_.state.slide;
        const std::string name =
            is_slide ? fmt::format("blockIdx{} = {}", launch.shape.grid.rank() == 1 ? ".x" : "", index)
                     : subject_.block_name(block).text();
        const TextStyle bold{{size, Face::bold}, theme.ink};
        if (!is_slide && scene.text_width(name + " " + widest_sm_ + " ", bold.font) < caption.width)
            scene.text_in(caption, sm_label(launch.blocks[block].sm), {{size}, theme.muted, Align::right});
        if (!scene.text_if_fits(caption, name, bold)) scene.text_if_fits(caption, index, bold);
    }
    cells.draw_block(block, threads_in(rect), visible);
    if (visible.encloses(caption)) name_layers(scene, threads_in(rect), launch.shape.block.z, "", visible);
}

void BlockMap::draw(Scene& scene, const ThreadCells& cells) const {
    const Tiling blocks = zoomed();
    const Rect visible{room_.x, room_.y, room_.width, height()};
    const Launch& launch = subject_.launch;
    const double most_zoom = std::max(1.0, 0.9 * std::min(visible.width / blocks_.cell_size().width,
                                                          visible.height / blocks_.cell_size().height));
    Viewport viewport{visible, most_zoom, most_zoom};
    if (subject_.state.block) {
        const Rect cell = blocks_.cell(launch.blocks[subject_.block].index);
        const double side = std::max(cell.width / visible.width, cell.height / visible.height);
        viewport.selection = {(cell.center().x - visible.x) / visible.width - side / 2,
                              (cell.center().y - visible.y) / visible.height - side / 2, side, side};
    }
    scene.add_viewport(viewport);
    scene.on_pointer(visible, [subject = subject_, blocks](Point point) -> std::optional<Pick> {
        const auto index = blocks.cell_at(point);
        if (!index) return std::nullopt;
        const auto block = subject.launch.find_block(*index);
        return block ? pick_block(subject, *block) : Pick{.tooltip = tr("this block was not recorded")};
    });
    scene.add(Clip{visible.inset(-scene.space().tight)});
    const Size cell = blocks.cell_size();
    if (std::min(cell.width, cell.height) < kSmallestBlock) {
        draw_as_image(scene, cells, blocks);
    } else {
        for (uint32_t z = 0; z < launch.shape.grid.z; ++z) {
            const Rect layer = blocks.layer(z);
            const Rect part = layer.clipped_to(visible);
            const auto first = [](double offset, double size) { return static_cast<uint32_t>(offset / size); };
            const auto end = [](double offset, double size, uint32_t most) {
                return std::min(most, static_cast<uint32_t>(offset / size + 0.999));
            };
            for (uint32_t y = first(part.y - layer.y, cell.height);
                 layer.overlaps(visible) && y < end(part.bottom() - layer.y, cell.height, blocks.rows()); ++y) {
                for (uint32_t x = first(part.x - layer.x, cell.width);
                     x < end(part.right() - layer.x, cell.width, blocks.columns()); ++x) {
                    const uint64_t index = Dim3{blocks.columns(), blocks.rows()}.linear({x, y, z});
                    if (const auto block = launch.find_block(index)) {
                        draw_block(scene, cells, *block, blocks.cell(index));
                        if (launch.shape.has_clusters()) draw_cluster_edges(scene, launch.shape, blocks, {x, y, z});
                    }
                }
            }
        }
    }
    if (!shows_threads()) {
        const Rect chosen = blocks.cell(launch.blocks[subject_.block].index);
        scene.box(chosen.inset(chosen.height < kSmallestBlock ? -5 : -2),
                  {.stroke = scene.theme().emphasis, .stroke_width = 3});
    }
    name_layers(scene, blocks, launch.shape.grid.z, "blockIdx.", visible.inset(kLabelRow));
    scene.add(Clip{});
}

void name_layers(Scene& scene, const Tiling& cells, uint32_t layers, std::string_view prefix, const Rect& visible) {
    constexpr uint32_t kMostNamed = 64;
    const TextStyle style{{scene.type().fine, Face::code}, scene.theme().ink};
    const bool has_gaps =
        cells.layer(layers - 1).y == cells.bounds().y || cells.gap_height() >= style.font.size + scene.space().hair;
    if (layers == 1 || layers > kMostNamed || !has_gaps) return;
    const bool is_wide =
        scene.text_width(fmt::format("{}z = {}", prefix, layers), style.font) <= cells.layer(0).width;
    for (uint32_t z = 0; z < layers; ++z) {
        const Rect layer = cells.layer(z);
        const double height = layer.y == cells.bounds().y ? kLabelRow : std::min(kLabelRow, cells.gap_height());
        const Rect room{layer.x + scene.space().hair, layer.y - height, layer.width, height};
        if (visible.inset(-kLabelRow - scene.space().thin).encloses(room) &&
            !scene.text_if_fits(room, fmt::format("{}z = {}", is_wide ? prefix : "", z), style))
            scene.text_if_fits(room, fmt::format("z={}", z), style);
    }
}

}  // namespace ww::viz
