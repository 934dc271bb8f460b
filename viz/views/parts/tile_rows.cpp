#include "views/parts/tile_rows.hpp"

#include "capture/banks.hpp"
#include "capture/bulk_copy.hpp"
#include "scene/guides.hpp"

namespace ww::viz {
namespace {

constexpr uint32_t kPieceBytes = 16;
constexpr uint32_t kPieces = kLineBytes / kPieceBytes;  ///< across the banks, and rows in a matrix
constexpr double kTallestTileRow = 64;
constexpr double kBankNumbersBand = 30;

/// Eight lines of shared memory, each across all the banks.
class BankLines {
public:
    /// Takes its row of the banks' numbers off `room` too.
    BankLines(Scene& scene, Rect& room) : scene_(scene) {
        const double height = std::min(room.height - kBankNumbersBand, kPieces * kTallestTileRow);
        const Rect numbers = room.take_top(kBankNumbersBand);
        plot_ = room.take_top(height);
        for (uint32_t piece = 0; piece < kPieces; ++piece) {
            const Rect column{cell(0, piece).x, numbers.y, cell(0, piece).width, numbers.height};
            const uint32_t bank = piece * kPieceBytes / kBankBytes;
            const TextStyle style{{scene.type().fine}, scene.theme().muted, Align::center};
            const bool has_ranges =
                scene.text_bounds(column.center(), "28–31", style).width + scene.space().near < column.width;
            scene.text_if_fits(column, has_ranges ? fmt::format("{}–{}", bank, bank + 3) : std::to_string(bank),
                               style);
        }
    }

    const Rect& plot() const { return plot_; }
    Rect cell(uint32_t line, uint32_t piece) const {
        const Size size{plot_.width / kPieces, plot_.height / kPieces};
        return Rect{plot_.x + piece * size.width, plot_.y + line * size.height, size.width, size.height}.inset(
            std::min(2.0, size.height / 12));
    }
    void fill(uint32_t line, uint32_t piece, BoxStyle style, const std::string& text) const {
        style.radius = std::min(5.0, cell(line, piece).height / 5);
        scene_.box(cell(line, piece), style);
        const double size =
            cell(line, piece).height < kTallestTileRow / 2 ? scene_.type().fine : scene_.type().label;
        if (!text.empty())
            scene_.text_if_fits(cell(line, piece), text, {{size, Face::bold}, ink_on(style.fill), Align::center});
    }

private:
    Scene& scene_;
    Rect plot_;
};

void name_banks(Scene& scene, const Rect& names) {
    scene.text_if_fits({names.x, names.y, names.width, kBankNumbersBand}, tr("banks"),
                       {{scene.type().label}, scene.theme().muted});
}

void draw_one_matrix(Scene& scene, Rect room, const ShownRequest& shown, uint32_t first) {
    const Theme& theme = scene.theme();
    const MemoryRequest& request = shown.request;
    Rect verdict = room.take_bottom(kNoteRow, scene.space().snug);
    const BankLines lines(scene, room);
    std::array<std::vector<uint64_t>, kPieces> queues;
    const auto kept = std::make_shared<const ShownRequest>(shown);
    for (uint32_t row = 0; row < kPieces; ++row) {
        const uint64_t address = request.addresses[first + row];
        const auto own = static_cast<uint32_t>(address % kLineBytes / kPieceBytes);
        if (std::ranges::count(queues[own], address) == 0) queues[own].push_back(address);
        for (uint32_t piece = 0; piece < kPieces; ++piece) {
            if (piece != own) lines.fill(row, piece, {.fill = theme.panel}, "");
        }
        lines.fill(row, own, queues[own][0] == address ? needed_style(theme) : wasted_style(theme),
                   std::to_string(first + row));
        scene.on_pointer(lines.cell(row, own),
                         [kept, lane = first + row](Point /*point*/) { return kept->pick_lane(lane); });
    }
    const size_t passes = std::ranges::max(queues, {}, &std::vector<uint64_t>::size).size();
    verdict.y = lines.plot().bottom() + scene.space().snug;
    const TextStyle style{{scene.type().body, Face::bold}, passes > 1 ? theme.emphasis : theme.ink, Align::center};
    scene.text_if_fits(
        verdict, tr_n("matrix {number}: {count} pass", "matrix {number}: {count} passes", first / kPieces, passes),
        style);
}

/// From each row of the first matrix to the next, in units of `unit` bytes, if that is the same throughout.
std::optional<uint64_t> row_distance(const MemoryRequest& request, uint32_t unit) {
    const auto step = [&](uint32_t row) {
        return request.addresses[row + 1] / unit - request.addresses[row] / unit;
    };
    for (uint32_t row = 1; row + 1 < kPieces; ++row) {
        if (step(row) != step(0)) return std::nullopt;
    }
    return request.addresses[1] >= request.addresses[0] ? std::optional(step(0) * unit) : std::nullopt;
}

BulkCopy copy_in(const ShownRequest& shown) {
    return BulkCopy::in(shown.subject.launch, shown.subject.launch.events[shown.at.event]);
}

void draw_swizzle(Scene& scene, Rect room, const BulkCopy& copy) {
    const Theme& theme = scene.theme();
    const auto width = static_cast<uint32_t>(
        copy.swizzle_bytes != 0 ? copy.swizzle_bytes : std::max<uint64_t>(copy.far.row_bytes, kPieceBytes));
    Rect key = room.take_bottom(kLegendHeight, scene.space().tight);
    draw_legend(scene, key,
                {{needed_style(theme), tr("the first 16 bytes of a row")},
                 {{}, tr("numbers count a row's pieces of 16 bytes")}});
    const Rect names = room.take_left(kWideRowNames + scene.space().column);
    name_banks(scene, names);
    const BankLines lines(scene, room);
    const auto start = static_cast<uint32_t>(copy.shared);
    for (uint32_t at = 0;
         at < std::min<uint64_t>(copy.shared_bytes, uint64_t{kPieces} * kLineBytes - start % kLineBytes);
         at += kPieceBytes) {
        const uint32_t place =
            swizzled(start + at, static_cast<uint32_t>(copy.swizzle_bytes)) - start / kLineBytes * kLineBytes;
        const uint32_t piece = at % width / kPieceBytes;
        lines.fill(place / kLineBytes, place % kLineBytes / kPieceBytes,
                   piece == 0 ? needed_style(theme) : BoxStyle{.fill = theme.panel}, std::to_string(piece));
    }
    for (uint32_t line = 0; line < kPieces && uint64_t{line} * kLineBytes < copy.shared_bytes; ++line)
        scene.text_if_fits({names.x, lines.cell(line, 0).y, names.width, lines.cell(line, 0).height},
                           tr("byte {offset}", line * kLineBytes), {{scene.type().label}, theme.muted});
}

void draw_box(Scene& scene, Rect room, const ShownRequest& shown, const ww::Box& box) {
    constexpr uint64_t kMostRows = 16;
    constexpr uint64_t kMostSectors = 64;
    const Theme& theme = scene.theme();
    Rect key = room.take_bottom(kLegendHeight, scene.space().tight);
    // A copy of one stretch is folded, a line to a row.
    const bool is_folded = box.rows() == 1;
    const uint64_t width = is_folded ? std::min<uint64_t>(box.row_bytes, uint64_t{4} * kLineBytes) : box.row_bytes;
    const uint64_t rows = is_folded ? ceil_div(box.row_bytes, width) : box.rows();
    const uint64_t drawn = std::min(rows, kMostRows);
    std::vector<LegendEntry> entries{{needed_style(theme), tr("copied")},
                                     {{.stroke = theme.ink, .stroke_width = 2.5}, tr("a sector of 32 bytes")}};
    if (drawn < rows) entries.push_back({{}, tr("the first {drawn} of {rows} rows", drawn, Count{rows})});
    draw_legend(scene, key, entries);
    const Rect names = room.take_left(std::min(room.width * 0.3, 260.0));
    const uint64_t across = std::min(
        ceil_div<uint64_t>(width + (box.start | box.strides[0]) % kSectorBytes, kSectorBytes), kMostSectors);
    const double scale = room.width / static_cast<double>(across * kSectorBytes);
    const double height = std::min(room.height / static_cast<double>(drawn), kTallestTileRow);
    for (uint64_t row = 0; row < drawn; ++row) {
        const uint64_t start = is_folded ? box.start + row * width : box.start_of(row);
        const uint64_t from = start % kSectorBytes;
        const uint64_t end = std::min(from + (is_folded ? std::min(width, box.row_bytes - row * width) : width),
                                      across * kSectorBytes);
        const Rect line = room.take_top(height).inset(0, height / 10);
        const auto part = [&](uint64_t low, uint64_t high) {
            return Rect{line.x + static_cast<double>(low) * scale, line.y, static_cast<double>(high - low) * scale,
                        line.height};
        };
        scene.box(part(from, end), needed_style(theme));
        for (uint64_t sector = 0; sector < end; sector += kSectorBytes)
            scene.box(part(sector, sector + kSectorBytes), {.stroke = theme.ink, .stroke_width = 2});
        if (shown.region != nullptr)
            scene.text_if_fits({names.x, line.y, names.width - scene.space().near, line.height},
                               tr("byte {offset}", Count{start - shown.region->base}),
                               {{scene.type().label}, theme.muted, Align::right});
    }
}

}  // namespace

void draw_matrix_banks(Scene& scene, Rect room, const ShownRequest& shown) {
    const Theme& theme = scene.theme();
    Rect key = room.take_bottom(kLegendHeight, scene.space().tight);
    std::vector<LegendEntry> entries{{needed_style(theme), tr("served at once")}};
    if (shown.cost.units > shown.cost.fewest_units)
        entries.push_back({wasted_style(theme), tr("waits for its banks")});
    entries.push_back({{}, tr("each box is one lane's row of 16 bytes")});
    draw_legend(scene, key, entries);
    name_banks(scene, room.take_left(kRowNames));
    const uint32_t count = std::clamp(lane_count(shown.request.lanes) / kPieces, 1U, 4U);
    const uint32_t abreast = std::min(count, room.width < 1100 ? 2U : 4U);
    const uint32_t rows = ceil_div(count, abreast);
    const double gap = scene.space().section;
    for (uint32_t left = rows, matrix = 0; left > 0; --left) {
        Rect row = room.take_top(room.height / left);
        const double width = (row.width + gap) / abreast - gap;
        for (uint32_t column = 0; column < abreast && matrix < count; ++column)
            draw_one_matrix(scene, row.take_left(width, gap), shown, matrix++ * kPieces);
    }
}

Message matrix_banks_title(const ShownRequest& shown) {
    const uint32_t passes = shown.cost.units;
    const uint32_t fewest = shown.cost.fewest_units;
    const std::optional<uint64_t> distance = row_distance(shown.request, 1);
    if (passes > fewest) {
        return distance ? say("title.rows-collide",
                              "Rows {distance} bytes apart fall on the same banks: {passes} passes where {fewest} "
                              "would do",
                              Count{*distance}, passes, fewest)
                        : say("title.some-rows-collide",
                              "Some rows fall on the same banks: {passes} passes where {fewest} would do", passes,
                              fewest);
    }
    if (distance == kPieceBytes || distance == 0)
        return say("title.rows-in-line", "No conflict: each matrix lies within 128 bytes, and takes one pass");
    if (distance)
        return say("title.rows-padded",
                   "No conflict: rows {distance} bytes apart each start {banks} banks further on", Count{*distance},
                   *distance % kLineBytes / kBankBytes);
    return say("title.rows-swizzled", "No conflict: the swizzle gives each of a matrix's 8 rows banks of its own");
}

void draw_bulk_copy(Scene& scene, Rect room, const ShownRequest& shown) {
    const BulkCopy copy = copy_in(shown);
    if (shown.request.space == MemorySpace::shared) return draw_swizzle(scene, room, copy);
    if (copy.far.bytes() > 0) draw_box(scene, room, shown, copy.far);
}

Message bulk_copy_title(const ShownRequest& shown) {
    const BulkCopy copy = copy_in(shown);
    if (shown.request.space == MemorySpace::shared) {
        return copy.swizzle_bytes != 0
                   ? say("title.copy-swizzles",
                         "The copy's {width}-byte swizzle spreads each column of the tile over the banks",
                         copy.swizzle_bytes)
                   : say("title.copy-in-order", "The copy keeps its {bytes} bytes in order, with no swizzle",
                         Count{copy.shared_bytes});
    }
    const Count sectors{shown.cost.units};
    if (copy.far.rows() == 1)
        return say("title.bulk-copy", "One thread copies {bytes} bytes, in {sectors} sectors",
                   Count{copy.far.bytes()}, sectors);
    return say("title.tensor-copy", "One thread copies a tile: {rows} rows of {bytes} bytes, in {sectors} sectors",
               Count{copy.far.rows()}, Count{copy.far.row_bytes}, sectors);
}

}  // namespace ww::viz
