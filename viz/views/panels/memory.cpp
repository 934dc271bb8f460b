// The memory view: one warp's request to global memory, as lanes joined to sectors and lines.

#include <algorithm>

#include "analysis/words.hpp"

#include "scene/guides.hpp"
#include "views/parts/absences.hpp"
#include "views/parts/access_choice.hpp"
#include "views/parts/shown_request.hpp"
#include "views/parts/tile_rows.hpp"
#include "views/parts/traffic_table.hpp"

namespace ww::viz {
namespace {

/// With more, a line's 32 words would be too narrow to tell apart.
constexpr size_t kMostLyingLines = 6;
/// A smaller word would be all outline.
constexpr double kSmallestOutlined = 9;
constexpr double kBetweenLyingLines = 28;
constexpr double kLineBracketReach = -7;
constexpr double kSideNames = 96;  ///< for "memory"

/// The 128-byte lines that a request touches. A few lie end to end; many stand side by side.
class LineStrip {
public:
    LineStrip(const MemoryRequest& request, const Rect& room)
        : lines_(units_touched(request, kLineBytes)), room_(room) {}

    const std::vector<uint64_t>& lines() const { return lines_; }
    bool is_upright() const { return lines_.size() > kMostLyingLines; }

    /// Where `bytes` bytes from `address` are drawn.
    Rect rect_of(uint64_t address, uint32_t bytes) const {
        const auto number = static_cast<double>(
            std::ranges::lower_bound(lines_, address / kLineBytes * kLineBytes) - lines_.begin());
        const auto count = static_cast<double>(lines_.size());
        const double gap =
            is_upright() ? std::min(kBetweenLyingLines / 2, room_.width / count * 0.2) : kBetweenLyingLines;
        const double width = (room_.width + gap) / count - gap;
        const Rect line{room_.x + number * (width + gap), room_.y, width, room_.height};
        const double from = share(address % kLineBytes, kLineBytes);
        const double part = share(bytes, kLineBytes);
        if (is_upright()) return {line.x, line.y + from * line.height, line.width, part * line.height};
        return {line.x + from * line.width, line.y, part * line.width, line.height};
    }

private:
    std::vector<uint64_t> lines_;
    Rect room_;
};

/// It could not take fewer sectors, so what it does not use of them is no waste.
bool is_best_case(const ShownRequest& shown) { return shown.cost.units == shown.cost.fewest_units; }

BoxStyle unused_style(const Theme& theme, const ShownRequest& shown) {
    return is_best_case(shown) ? BoxStyle{.fill = theme.rule} : wasted_style(theme);
}

void draw_sectors(Scene& scene, const ShownRequest& shown, const LineStrip& strip) {
    const Theme& theme = scene.theme();
    const MemoryRequest& request = shown.request;
    const std::vector<uint64_t> moved = units_touched(request, kSectorBytes);
    for (const uint64_t sector : moved) scene.box(strip.rect_of(sector, kSectorBytes), unused_style(theme, shown));
    const std::vector<uint64_t> used = units_touched(request, request.bytes);
    const Rect size = strip.rect_of(used[0], request.bytes);
    const auto number = [&](uint64_t address) {
        return std::to_string(static_cast<int64_t>(address - shown.region->base) / request.bytes);
    };
    const bool is_numbered =
        shown.region != nullptr &&
        scene.text_width(number(used.back()), {scene.type().fine}) + scene.space().tight <= size.width;
    for (const uint64_t address : used) {
        const Rect rect = strip.rect_of(address, request.bytes);
        scene.box(
            rect,
            {.fill = theme.running,
             .stroke = theme.background.faded(std::min(size.width, size.height) > kSmallestOutlined ? 0.6F : 0),
             .stroke_width = 1});
        if (is_numbered)
            scene.text_if_fits(rect, number(address), {{scene.type().fine}, ink_on(theme.running), Align::center});
    }
    for (const uint64_t line : strip.lines()) {
        for (uint64_t sector = line; sector - line < kLineBytes; sector += kSectorBytes) {
            const bool is_moved = std::ranges::binary_search(moved, sector);
            const Rect rect = strip.rect_of(sector, kSectorBytes);
            scene.box(rect, {.stroke = is_moved ? theme.ink : theme.rule,
                             .stroke_width = is_moved && !strip.is_upright() ? 3 : 1.5});
            scene.on_pointer(rect,
                             [sector, is_moved, region = shown.region, bytes = request.bytes](Point /*point*/) {
                                 return Pick{tr("the sector at {element}", element_name(region, sector, bytes)) +
                                             "\n" + (is_moved ? tr("moved") : tr("not moved"))};
                             });
        }
    }
}

void label_lines(Scene& scene, const ShownRequest& shown, const LineStrip& strip, const Rect& band) {
    const Theme& theme = scene.theme();
    const auto& lines = strip.lines();
    if (!strip.is_upright()) {
        for (const uint64_t line : lines) {
            const Rect rect = strip.rect_of(line, kLineBytes);
            draw_bracket(scene, {rect.x, rect.right()}, band.y + scene.space().loose, kLineBracketReach,
                         theme.muted);
            const std::string start = element_name(shown.region, line, shown.request.bytes).text();
            const Rect room{rect.x, band.y + scene.space().part, rect.width, kLabelRow};
            const TextStyle style{{scene.type().label}, theme.muted, Align::center};
            if (!scene.text_if_fits(room, tr("the 128-byte line from {element}", start), style))
                scene.text_if_fits(room, start, style);
        }
        return;
    }
    const bool is_regular = std::ranges::adjacent_find(lines, [&](uint64_t a, uint64_t b) {
                                return b - a != lines[1] - lines[0];
                            }) == lines.end();
    draw_bracket(scene, {band.x, band.right()}, band.y + scene.space().loose, kLineBracketReach, theme.muted);
    scene.text_in({band.x, band.y + scene.space().part, band.width, kLabelRow},
                  is_regular ? tr("{lines} lines of 128 bytes, one per column, {stride} bytes apart", lines.size(),
                                  Count{lines[1] - lines[0]})
                             : tr("{lines} lines of 128 bytes, one per column", lines.size()),
                  {{scene.type().label}, theme.muted, Align::center});
}

void draw_memory(Scene& scene, Rect room, const Subject& subject) {
    const auto access = choose_access(subject, MemorySpace::global);
    if (!access) {
        draw_no_access(scene, room, subject, MemorySpace::global);
        return;
    }
    const Theme& theme = scene.theme();
    const ShownRequest shown(subject, *access, MemorySpace::global);
    draw_traffic_table(scene, room, shown);
    shown.draw_heading(scene, room);
    if (shown.site.kind == SiteKind::copy) return draw_bulk_copy(scene, room, shown);

    Rect key = room.take_bottom(kLegendHeight, scene.space().tight);
    const uint32_t moved = shown.cost.units * kSectorBytes;
    std::vector<LegendEntry> entries{
        {needed_style(theme), tr_n("{count} byte used", "{count} bytes used", shown.cost.bytes_used)}};
    if (const Count unused{moved - shown.cost.bytes_used}; unused.value > 0) {
        entries.push_back({unused_style(theme, shown), is_best_case(shown)
                                                           ? tr("{bytes} come along, at no extra cost", unused)
                                                           : tr("{bytes} moved in vain", unused)});
    }
    entries.push_back({{.stroke = theme.ink, .stroke_width = 2.5},
                       tr_n("{count} sector of 32 bytes", "{count} sectors of 32 bytes", shown.cost.units)});
    entries.push_back({{.stroke = theme.rule}, tr("not moved")});
    draw_legend(scene, key, entries);
    if (subject.is_compared && subject.state.slide)
        scene.text_in(room.take_top(kHeadingHeight, scene.space().snug),
                      tr_n("A warp needs {count} sector", "A warp needs {count} sectors", shown.cost.units),
                      {{scene.type().callout, Face::bold}, is_best_case(shown) ? theme.ink : theme.emphasis});

    const Rect names = room.take_left(subject.compact && !subject.state.slide ? 0 : kSideNames);
    const Rect labels = room.take_bottom(scene.space().pad + kLabelRow);
    const Rect lanes = room.take_top(std::min(kLaneRowHeight, room.height * 0.2));
    const bool is_upright = LineStrip(shown.request, room).is_upright();
    const Rect memory = room.take_bottom(room.height * (is_upright ? 0.76 : 0.45));
    const LineStrip strip(shown.request, memory);
    scene.text_if_fits({names.x, lanes.y, names.width, lanes.height}, tr("lanes"),
                       {{scene.type().label}, theme.muted});
    scene.text_if_fits({names.x, memory.y, names.width, memory.height}, tr("memory"),
                       {{scene.type().label}, theme.muted});

    const auto feet = shown.draw_lanes(scene, lanes);
    draw_sectors(scene, shown, strip);
    for_each_lane(shown.request.lanes, [&](uint32_t lane) {
        const Rect target = strip.rect_of(shown.request.addresses[lane], shown.request.bytes);
        draw_link(scene, feet[lane], {target.center().x, memory.y}, theme.running.faded(0.7F));
    });
    label_lines(scene, shown, strip, labels);
}

double memory_extent(const Subject& subject) {
    return subject.analysis.memory.sum(subject.launch, MemorySpace::global).example_cost.units;
}

Message best_case_title(const ShownRequest& shown, const Message& sectors) {
    const uint32_t lanes = lane_count(shown.request.lanes);
    const uint32_t elements = shown.cost.bytes_used / shown.request.bytes;
    if (elements < lanes && shown.request.operation == Operation::load) {
        return say_n(
            "title.global-broadcast", "A broadcast: {lanes} lanes share {count} element, and need only {sectors}",
            "A broadcast: {lanes} lanes share {count} elements, and need only {sectors}", lanes, elements, sectors);
    }
    return say_n("title.fewest-sectors", "{count} lane takes part, and needs only {sectors}",
                 "{count} lanes take part, and need only {sectors}", lanes, sectors);
}

Message memory_title(const Subject& subject) {
    const auto access = choose_access(subject, MemorySpace::global);
    if (!access) return no_access_title(subject, MemorySpace::global);
    const ShownRequest shown(subject, *access, MemorySpace::global);
    if (shown.site.kind == SiteKind::copy) return bulk_copy_title(shown);
    const uint32_t moved = shown.cost.units * kSectorBytes;
    const Message sectors = say_n("view.sectors", "{count} sector", "{count} sectors", shown.cost.units);
    const Message lines = say_n("view.cache-lines", "{count} cache line", "{count} cache lines",
                                units_touched(shown.request, kLineBytes).size());
    if (is_best_case(shown) &&
        shown.cost.bytes_used < std::max(moved, lane_count(shown.request.lanes) * shown.request.bytes))
        return best_case_title(shown, sectors);
    if (moved != shown.cost.bytes_used)
        return say("title.wasted-bytes", "A warp moves {moved} bytes to use {used}: {sectors} in {lines}",
                   Count{moved}, shown.cost.bytes_used, sectors, lines);
    return for_operation(
        shown.request.operation,
        say("title.full-load", "A warp's load takes {sectors} in {lines}, and uses every byte", sectors, lines),
        say("title.full-store", "A warp's store takes {sectors} in {lines}, and uses every byte", sectors, lines),
        say("title.full-atomic", "A warp's atomic takes {sectors} in {lines}, and uses every byte", sectors,
            lines));
}

std::optional<Opening> most_sectors(const Analysis& analysis, const ViewState& state) {
    return costliest_access(analysis, state, MemorySpace::global);
}

bool is_global_access(const Site& site, const Event& event) {
    return is_access_to(MemorySpace::global, site, event);
}

}  // namespace

extern const Panel kMemoryPanel{.title = memory_title,
                                .draw = draw_memory,
                                .extent = memory_extent,
                                .opening = most_sectors,
                                .shows = is_global_access};

}  // namespace ww::viz
