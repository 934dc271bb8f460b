#include "views/failure_figure.hpp"

#include <algorithm>
#include <set>

#include "analysis/provenance.hpp"
#include "base/text.hpp"
#include "capture/amounts.hpp"
#include "scene/guides.hpp"
#include "views/parts/finding_cards.hpp"
#include "views/parts/frame.hpp"
#include "views/parts/source_text.hpp"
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

/// At most `rows` lines: the marked ones, and those nearest to them, of which more come before than after.
std::set<SourceLine> lines_near(const Capture& capture, const std::set<SourceLine>& marked, size_t rows) {
    std::set<SourceLine> lines = marked;
    for (const SourceLine mark : marked) {
        const std::vector<std::string_view> file = split(capture.sources[mark.file].text, '\n');
        const size_t most = std::min(rows, lines.size() + rows / marked.size() - 1);
        // A function ends at a brace in the first column.
        const auto ends_function = [&](uint32_t line) { return file[line - 1].starts_with('}'); };
        uint32_t first = mark.line;
        uint32_t last = mark.line;
        for (uint32_t turn = 0; turn < 3 * rows && lines.size() < most; ++turn) {
            if (turn % 3 != 2 && first > 1 && !ends_function(first - 1)) lines.insert({mark.file, --first});
            if (turn % 3 == 2 && last < file.size() && !ends_function(last)) lines.insert({mark.file, ++last});
        }
        for (; first < mark.line && trim(file[first - 1]).empty(); ++first) lines.erase({mark.file, first});
    }
    return lines;
}

void draw_marked_source(Scene& scene, Rect room, const Capture& capture, const Finding& finding) {
    constexpr double kLeading = 1.6;
    const Theme& theme = scene.theme();
    std::set<SourceLine> marked{finding.line, finding.other_line};
    std::erase_if(marked, [&](SourceLine line) { return capture.text_of(line).empty(); });
    if (marked.empty())
        return draw_notice(scene, room, tr("No source"), tr("The capture does not have the line of this finding."));
    draw_heading(scene, room,
                 capture.sources[(marked.contains(finding.line) ? finding.line : *marked.begin()).file].name);
    const double margin = scene.space().part;
    Font font{scene.type().heading, Face::code};
    const double row_height = font.size * kLeading;
    const std::set<SourceLine> lines =
        lines_near(capture, marked, static_cast<size_t>(std::max((room.height - 2 * margin) / row_height, 2.0)));
    const auto text_on = [&](SourceLine line) {
        return with_tabs_expanded(split(capture.sources[line.file].text, '\n')[line.line - 1]);
    };
    const double numbers = scene.text_width(std::to_string(lines.rbegin()->line), font) + margin;
    for (const SourceLine line : lines) {
        const double least = marked.contains(line) ? scene.type().fine : scene.type().label;
        while (font.size > least && scene.text_width(text_on(line), font) > room.width - numbers - 2 * margin)
            font.size -= scene.type().step;
    }
    Rect listing = room.take_top(row_height * static_cast<double>(lines.size()) + 2 * margin);
    scene.box(listing, {.fill = theme.panel, .radius = 10});
    listing = listing.inset(0, margin);
    SourceLine above = *lines.begin();
    for (const SourceLine line : lines) {
        Rect row = listing.take_top(row_height);
        if (line.file != above.file || line.line > above.line + 1)
            scene.add(Line{{{row.x, row.y}, {row.right(), row.y}}, theme.muted, 1, true});
        above = line;
        const Color mark = line == finding.line ? theme.emphasis : theme.muted;
        if (marked.contains(line)) {
            scene.box(row, {.fill = mix(theme.panel, mark, 0.16)});
            scene.box({row.x, row.y, scene.space().tight, row.height}, {.fill = mark});
        }
        scene.text_in(row.take_left(numbers, margin), std::to_string(line.line), {font, mark, Align::right});
        row.take_right(margin);
        const std::string text = text_on(line);
        const std::string_view code = trim(text);
        row.take_left(
            std::min(static_cast<double>(text.size() - code.size()) * scene.text_width("0", font), row.width / 3));
        scene.text_in(row, std::string(code), {font, marked.contains(line) ? theme.ink : theme.muted});
    }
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
    draw_coverage(scene, room, scrutinize(capture, launches));
    Findings mistakes = findings;
    std::erase_if(mistakes, [](const Finding& finding) { return finding.severity() != Severity::wrong; });
    draw_finding_cards(scene, room.take_right(room.width * 0.27, scene.space().column), mistakes, leading, "");
    if (leading.culprit) draw_culprit(scene, room, capture, *leading.culprit);
    draw_marked_source(scene, room, capture, leading);
    return scene;
}

}  // namespace ww::viz
