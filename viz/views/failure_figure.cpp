#include "views/failure_figure.hpp"

#include <algorithm>

#include "analysis/provenance.hpp"
#include "capture/amounts.hpp"
#include "scene/guides.hpp"
#include "views/parts/finding_cards.hpp"
#include "views/parts/frame.hpp"
#include "views/parts/listing.hpp"
#include "views/parts/tiling.hpp"

namespace ww::viz {
namespace {

/// One block among the grid's, or one thread among the block's. Returns the height that it took.
double draw_one_among(Scene& scene, const Rect& room, Dim3 extent, Dim3 index, uint32_t wrap) {
    constexpr uint64_t kMostCells = 1024;
    constexpr double kTallestCell = 56;
    const Theme& theme = scene.theme();
    const uint64_t chosen = extent.linear(index);
    if (extent.volume() > kMostCells) {
        const Rect bar{room.x, room.y, room.width, kTallestCell};
        const double mark = scene.space().tight;
        scene.box(bar, {.fill = theme.rule, .radius = 4});
        scene.box({bar.x + (bar.width - mark) * share(chosen, extent.volume() - 1), bar.y, mark, bar.height},
                  {.fill = theme.emphasis});
        return bar.height;
    }
    const Tiling cells(extent, room, 1, kTallestCell, std::min(wrap, extent.x));
    for (uint64_t cell = 0; cell < extent.volume(); ++cell) {
        const Rect rect = cells.cell(cell).inset(std::min(cells.cell_size().width / 12, scene.space().hair));
        scene.box(rect, {.fill = cell == chosen ? theme.emphasis : theme.rule, .radius = rect.width / 8});
    }
    return cells.bounds().height;
}

void draw_culprit(Scene& scene, Rect& room, const Capture& capture, const Culprit& culprit) {
    constexpr double kTallest = 190;
    constexpr uint64_t kFewBlocks = 64;
    const LaunchShape& shape = culprit.shape;
    Rect threads{room.x, room.y, room.width, kHeadingHeight + kTallest};
    Rect blocks = threads.take_left(room.width * 0.25, scene.space().column);
    draw_heading(scene, blocks, tr("block {block}", index_text(culprit.block, shape.grid)),
                 {tr("of {blocks}", amount::blocks(shape.blocks()))});
    const std::string among = tr("of {threads}", amount::threads(shape.threads_per_block()));
    draw_heading(
        scene, threads, tr("thread {thread}", index_text(culprit.thread, shape.block)),
        {capture.origin == Origin::measured ? tr("{among}, in a simulated run; others may do the same", among)
                                            : tr("{among}; others may do the same", among),
         among});
    const double height = std::max(draw_one_among(scene, blocks, shape.grid, culprit.block,
                                                  shape.blocks() <= kFewBlocks ? kWarpSize / 2 : kWarpSize),
                                   draw_one_among(scene, threads, shape.block, culprit.thread, kWarpSize));
    room.take_top(threads.y - room.y + height, scene.space().section);
}

void draw_marked_source(Scene& scene, const Rect& room, const Capture& capture, const Finding& finding) {
    if (capture.text_of(finding.line).empty() && capture.text_of(finding.other_line).empty())
        return draw_notice(scene, room, tr("No source"), tr("The capture does not have the line of this finding."));
    scene.cite(finding.line, scene.theme().emphasis);
    scene.cite(finding.other_line, scene.theme().muted);
    draw_listing(scene, room, capture,
                 lines_around(capture, capture.text_of(finding.line).empty() ? finding.other_line : finding.line),
                 scene.take_citations());
}

}  // namespace

Scene make_failure_figure(const Capture& capture, const Findings& findings, const std::string& title,
                          const Canvas& canvas, const TextMetrics& metrics) {
    const Finding& leading = findings.front();
    Scene scene = blank_scene(canvas, metrics);
    const Message headline = leading.headline.empty() ? leading.message : leading.headline;
    Rect room = draw_frame(scene, {.title = title.empty() ? headline.text() : title,
                                   .launch = leading.launch,
                                   .footer = {origin_of(capture).text()}});
    std::vector<const Launch*> launches(capture.launches.size());
    std::ranges::transform(capture.launches, launches.begin(), [](const Launch& launch) { return &launch; });
    Findings mistakes = findings;
    std::erase_if(mistakes, [](const Finding& finding) { return finding.severity() != Severity::wrong; });
    if (!canvas.is_slide) {
        draw_coverage(scene, room, scrutinize(capture, launches));
        draw_finding_cards(scene, room.take_right(room.width * 0.27, scene.space().column), mistakes, leading, "");
    }
    if (leading.culprit) draw_culprit(scene, room, capture, *leading.culprit);
    draw_marked_source(scene, room, capture, leading);
    return scene;
}

}  // namespace ww::viz
