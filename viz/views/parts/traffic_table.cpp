#include "views/parts/traffic_table.hpp"

#include <algorithm>
#include <map>

#include "analysis/words.hpp"
#include "base/text.hpp"
#include "scene/guides.hpp"
#include "views/parts/access_choice.hpp"

namespace ww::viz {
namespace {

struct TableRow {
    SourceLine line;
    std::string what;
    Traffic traffic;
    bool is_shown = false;
};

/// "load a".
std::string access_label(Operation operation, const Region* region) {
    if (region == nullptr) return tr(for_operation(operation, phrase("load"), phrase("store"), phrase("atomic")));
    return for_operation(operation, tr("load {buffer}", region->name), tr("store {buffer}", region->name),
                         tr("atomic {buffer}", region->name));
}

std::vector<TableRow> table_rows(const ShownRequest& shown, size_t most) {
    const Launch& launch = shown.subject.launch;
    const MemorySpace space = shown.request.space;
    std::map<std::pair<SourceLine, std::string>, TableRow> merged;
    for (uint32_t s = 0; s < launch.sites.size(); ++s) {
        const Traffic& traffic = shown.subject.analysis.memory.at(s, space);
        if (!traffic.example) continue;
        const std::string what =
            access_label(operation_in(launch.sites[s], space), region_at(launch, *traffic.example, space));
        TableRow& row =
            merged.try_emplace({launch.sites[s].where, what}, TableRow{launch.sites[s].where, what}).first->second;
        row.traffic.add(traffic);
        row.is_shown |= s == shown.at.site;
    }
    std::vector<TableRow> rows;
    rows.reserve(merged.size());
    for (auto& [key, row] : merged) rows.push_back(std::move(row));
    std::ranges::stable_sort(rows, std::greater{}, [](const TableRow& row) {
        return std::tuple(row.is_shown, row.traffic.excess(), row.traffic.units);
    });
    rows.resize(std::min(rows.size(), most));
    std::ranges::stable_sort(rows, {}, [](const TableRow& row) { return std::pair(row.line, row.what); });
    return rows;
}

}  // namespace

void draw_traffic_table(Scene& scene, Rect& room, const ShownRequest& shown) {
    constexpr double kRow = 34;
    constexpr double kAroundBar = 5;
    constexpr double kAboveCard = 18;
    constexpr size_t kMostLinesListed = 5;
    constexpr size_t kCompactRows = 3;
    constexpr double kShortestScale = 4;  // the sectors of 32 consecutive floats
    constexpr double kWideEnoughForCode = 1100;
    constexpr double kNameWidth = 270;
    constexpr double kNumberWidth = 56;
    const Theme& theme = scene.theme();
    const Subject& subject = shown.subject;
    if (subject.state.slide) return;
    // Compared runs keep one height, so that what is above lines up.
    const std::vector<TableRow> rows = table_rows(shown, subject.compact ? kCompactRows : kMostLinesListed);
    Rect card = room.take_bottom(
        kHeadingHeight + kRow * static_cast<double>(subject.shared_extent > 0 ? kCompactRows : rows.size()) +
            scene.space().base + scene.space().near,
        kAboveCard);
    scene.box(card, {.fill = theme.panel, .radius = 12});
    card = card.inset(scene.space().part, scene.space().base);
    draw_heading(scene, card,
                 shown.request.space == MemorySpace::global ? tr("Sectors per request") : tr("Passes per request"),
                 {tr("the mean over recorded warps")});

    double longest = std::max(subject.shared_extent, kShortestScale);
    for (const TableRow& row : rows) longest = std::max(longest, row.traffic.per_request());
    for (const TableRow& row : rows) {
        Rect line = card.take_top(kRow);
        const TextStyle style{{scene.type().label, row.is_shown ? Face::bold : Face::text}, theme.ink};
        scene.text_in(line.take_left(std::min(kNameWidth, card.width * 0.5), scene.space().base),
                      tr("{line}: {access}", subject.capture.place_of(row.line), row.what), style);
        if (card.width > kWideEnoughForCode && !subject.state.code)
            scene.text_in(line.take_right(card.width * 0.4, scene.space().wide),
                          std::string(subject.capture.text_of(row.line)),
                          {{scene.type().fine, Face::code}, theme.muted});
        const double scale = (line.width - kNumberWidth) / longest;
        const double needed = share(row.traffic.fewest_units, row.traffic.requests);
        scene.box(line.take_left(needed * scale).inset(0, kAroundBar), needed_style(theme));
        scene.box(
            line.take_left((row.traffic.per_request() - needed) * scale, scene.space().snug).inset(0, kAroundBar),
            wasted_style(theme));
        scene.text_in(line, brief_number(row.traffic.per_request()), style);
    }
}

}  // namespace ww::viz
