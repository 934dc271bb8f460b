#include "views/parts/bank_tile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/excerpts.hpp"
#include "analysis/values/matrix.hpp"
#include "scene/guides.hpp"

namespace ww::viz {

std::optional<BankTile> BankTile::of(const ShownRequest& shown) {
    const Subject& subject = shown.subject;
    const Region* region = shown.region;
    if (region == nullptr || shown.request.bytes != kBankBytes ||
        values::element_bytes(subject.capture, subject.launch, *region) != kBankBytes)
        return std::nullopt;
    uint64_t columns = 0;
    if (const auto given = subject.state.shapes.find(region->name); given != subject.state.shapes.end()) {
        columns = given->second.columns;
    } else if (const auto matrix = values::infer_matrix(subject.capture, subject.launch, region->name);
               matrix && matrix->basis == values::Matrix::Basis::declared) {
        columns = matrix->columns;
    }
    if (columns < 2) return std::nullopt;
    const BankTile tile(shown, ceil_div(region->bytes / kBankBytes, columns), columns);
    bool has_rows = false;
    bool is_inside = true;
    for_each_lane(shown.request.lanes, [&](uint32_t lane) {
        has_rows |= tile.element_of(lane) / columns != tile.element_of(first_lane(shown.request.lanes)) / columns;
        is_inside &= region->contains(shown.request.addresses[lane], kBankBytes);
    });
    return has_rows && is_inside ? std::optional(tile) : std::nullopt;
}

uint64_t BankTile::element_of(uint32_t lane) const {
    return (shown_.request.addresses[lane] - shown_.region->base) / kBankBytes;
}

void BankTile::draw_element(Scene& scene, const Rect& cell, uint64_t element) const {
    bool is_used = false;
    bool waits = false;
    for_each_lane(shown_.request.lanes, [&](uint32_t lane) {
        is_used |= element_of(lane) == element;
        waits |= element_of(lane) < element && (element - element_of(lane)) % kBanks == 0;
    });
    const Theme& theme = scene.theme();
    BoxStyle style = is_used ? (waits ? wasted_style(theme) : needed_style(theme)) : BoxStyle{.fill = theme.panel};
    style.radius = 4;
    scene.box(cell, style);
    scene.text_if_fits(cell, std::to_string((shown_.region->base / kBankBytes + element) % kBanks),
                       {{scene.type().body, is_used ? Face::bold : Face::text},
                        is_used ? ink_on(style.fill) : theme.muted,
                        Align::center});
}

void BankTile::draw(Scene& scene, Rect room) const {
    constexpr Size kLeastCell{54, 36};
    constexpr double kTallestCell = 60;
    constexpr double kIndexColumn = 60;
    const Subject& subject = shown_.subject;
    const std::string& name = shown_.region->name;
    scene.cite(declaration_of(subject.capture, subject.launch, name), scene.theme().muted);
    draw_heading(scene, room, fmt::format("{}[{}][{}]", name, rows_, columns_),
                 {tr("each element shows its bank")});
    uint64_t top = UINT64_MAX;
    uint64_t left = UINT64_MAX;
    for_each_lane(shown_.request.lanes, [&](uint32_t lane) {
        top = std::min(top, element_of(lane) / columns_);
        left = std::min(left, element_of(lane) % columns_);
    });
    const Rect header = room.take_top(kLabelRow);
    const Rect indices = room.take_left(kIndexColumn);
    // Where some are left out, the last two places are a gap and the last one.
    const auto places = [](uint64_t first, uint64_t count, double most) {
        const auto shown = static_cast<uint64_t>(std::clamp(most, 3.0, 33.0));
        first = std::min(first, count - std::min(count, shown));
        std::vector<std::optional<uint64_t>> all;
        for (uint64_t i = first; i < std::min(count, first + shown); ++i) all.emplace_back(i);
        if (first + shown < count) {
            all[shown - 2].reset();
            all.back() = count - 1;
        }
        return all;
    };
    const auto columns = places(left, columns_, room.width / kLeastCell.width);
    const auto rows = places(top, rows_, room.height / kLeastCell.height);
    const Size size{std::min(room.width / static_cast<double>(columns.size()), 2 * kLeastCell.width),
                    std::min(room.height / static_cast<double>(rows.size()), kTallestCell)};
    const TextStyle quiet{{scene.type().fine, Face::code}, scene.theme().muted, Align::center};
    const auto index = [](std::optional<uint64_t> place) { return place ? fmt::format("[{}]", *place) : "…"; };
    for (size_t r = 0; r < rows.size(); ++r) {
        const double y = room.y + size.height * static_cast<double>(r);
        scene.text_if_fits({indices.x, y, indices.width, size.height}, index(rows[r]), quiet);
        for (size_t c = 0; c < columns.size(); ++c) {
            const Rect cell{room.x + size.width * static_cast<double>(c), y, size.width, size.height};
            const auto [row, column] = std::pair(rows[r], columns[c]);
            if (r == 0) scene.text_if_fits({cell.x, header.y, cell.width, header.height}, index(column), quiet);
            if (row && column) draw_element(scene, cell.inset(scene.space().hair), *row * columns_ + *column);
        }
    }
}

}  // namespace ww::viz
