// The fragments view: which lane holds which elements, at one matrix instruction of one warp.
#include "base/text.hpp"
#include "scene/guides.hpp"
#include "views/subject.hpp"

namespace ww::viz {
namespace {

using values::Fragment;
using values::MatrixUse;

/// A wgmma's b and d are wider, and repeat themselves.
constexpr uint32_t kMostFragmentColumns = 32;
constexpr uint32_t kMostWgmmaColumns = 16;
constexpr uint32_t kMatrixRows = 8;  ///< of ldmatrix
constexpr uint32_t kNoHolder = kWarpSize;
constexpr double kLargestHolder = 76;
constexpr double kSignWidth = 44;
/// In narrower cells, a lane's neighbouring elements share one box and one number.
constexpr double kNarrowestHolder = 26;
constexpr double kListedRow = 28;
constexpr uint32_t kMostHeldListed = 8;

/// A product before the moves around it, unless a line was chosen; and then the subject's warp's.
const MatrixUse* use_for(const Subject& subject) {
    const std::vector<MatrixUse>& uses = subject.launch.values.matrices;
    const auto best = std::ranges::max_element(uses, {}, [&](const MatrixUse& use) {
        return std::tuple(use.line.line == subject.state.line, use.kind == MatrixUse::Kind::product,
                          use.warp == subject.warp);
    });
    return best == uses.end() ? nullptr : &*best;
}

uint32_t lane_for(const Subject& subject) {
    constexpr uint32_t kTellingLane = 5;  // in neither the first row nor the first column
    return subject.state.thread.value_or(kTellingLane) % kWarpSize;
}

/// Some rows and columns of a fragment, drawn as one matrix.
struct MatrixSheet {
    MatrixSheet(const Fragment& whole, uint32_t first, uint32_t count, std::string label)
        : fragment(&whole),
          first_row(first),
          rows(count),
          columns(std::min<uint32_t>(whole.columns, kMostFragmentColumns)),
          name(std::move(label)),
          values(split(whole.values, ' ')),
          holders(values.size(), kNoHolder) {
        for (uint32_t at = uint32_t{whole.elements} * kWarpSize; at-- > 0;)
            holders[whole.cell_of(at % kWarpSize, at / kWarpSize)] = at % kWarpSize;
    }

    uint32_t cell_at(uint32_t row, uint32_t column) const { return (first_row + row) * fragment->columns + column; }
    std::string element_text(uint32_t cell) const {
        return fmt::format("{}[{}][{}] = {}", fragment->name, cell / fragment->columns - first_row,
                           cell % fragment->columns, values[cell]);
    }

    const Fragment* fragment;
    uint32_t first_row;
    uint32_t rows;
    uint32_t columns;
    std::string name;
    std::vector<std::string_view> values;
    std::vector<uint32_t> holders;  ///< by cell of the whole fragment
};

std::vector<MatrixSheet> sheets_of(const MatrixUse& use, bool is_narrow) {
    std::vector<MatrixSheet> sheets;
    for (const Fragment& fragment : use.fragments) {
        if (is_narrow && fragment.name == "C" && use.kind == MatrixUse::Kind::product) continue;
        const uint32_t rows =
            fragment.name.empty() ? std::min<uint32_t>(kMatrixRows, fragment.rows) : fragment.rows;
        for (uint32_t first = 0; first + rows <= fragment.rows; first += rows)
            sheets.emplace_back(fragment, first, rows,
                                fragment.name.empty() ? tr("matrix {number}", first / rows) : fragment.name);
        if (use.instruction.starts_with("wgmma"))
            sheets.back().columns = std::min(sheets.back().columns, kMostWgmmaColumns);
    }
    return sheets;
}

BoxStyle holder_style(const Theme& theme, uint32_t holder, uint32_t chosen) {
    if (holder == kNoHolder) return {.fill = theme.panel};
    if (holder == chosen) return {.fill = theme.emphasis};
    return {.fill = mix(theme.background, theme.running, holder / 4 % 2 == 0 ? 0.2 : 0.42)};
}

void draw_holders(Scene& scene, const Rect& plot, const MatrixSheet& sheet, const MatrixUse& use, uint32_t lane) {
    const Size cell{plot.width / sheet.columns, plot.height / sheet.rows};
    for (uint32_t row = 0; row < sheet.rows; ++row) {
        for (uint32_t first = 0, end = 0; first < sheet.columns; first = end) {
            const uint32_t holder = sheet.holders[sheet.cell_at(row, first)];
            for (end = first + 1; (cell.width < kNarrowestHolder || holder == kNoHolder) && end < sheet.columns &&
                                  sheet.holders[sheet.cell_at(row, end)] == holder;)
                ++end;
            const Rect run = Rect{plot.x + first * cell.width, plot.y + row * cell.height,
                                  (end - first) * cell.width, cell.height}
                                 .inset(1);
            BoxStyle style = holder_style(scene.theme(), holder, lane);
            style.radius = std::min(4.0, cell.height / 6);
            scene.box(run, style);
            if (holder != kNoHolder)
                scene.text_if_fits(run, std::to_string(holder),
                                   {{scene.type().fine, holder == lane ? Face::bold : Face::text},
                                    ink_on(style.fill),
                                    Align::center});
        }
    }
    scene.on_pointer(plot, [plot, cell, sheet, &use](Point point) {
        const uint32_t at =
            sheet.cell_at(std::min(static_cast<uint32_t>((point.y - plot.y) / cell.height), sheet.rows - 1),
                          std::min(static_cast<uint32_t>((point.x - plot.x) / cell.width), sheet.columns - 1));
        const uint32_t holder = sheet.holders[at];
        if (holder == kNoHolder) return Pick{sheet.element_text(at) + "\n" + tr("in shared memory")};
        return Pick{sheet.element_text(at) + "\n" + tr("in lane {lane}", holder), use.block, use.warp,
                    use.warp * kWarpSize + holder};
    });
}

/// The lane's elements, in the order of its registers.
void list_elements(Scene& scene, Rect room, const MatrixSheet& sheet, uint32_t lane) {
    const Fragment& fragment = *sheet.fragment;
    std::vector<uint32_t> cells;
    for (uint32_t element = 0; element < fragment.elements; ++element) {
        const uint32_t cell = fragment.cell_of(lane, element);
        if (cell / fragment.columns - sheet.first_row < sheet.rows && std::ranges::count(cells, cell) == 0)
            cells.push_back(cell);
    }
    const TextStyle remark{{scene.type().fine}, scene.theme().muted};
    if (cells.empty()) scene.text_if_fits(room.take_top(kListedRow), tr("in shared memory"), remark);
    const auto most = static_cast<size_t>(std::max(room.height / kListedRow + 0.01, 1.0));
    const size_t listed = cells.size() > most ? most - 1 : cells.size();
    for (size_t i = 0; i < listed; ++i)
        scene.text_in(room.take_top(kListedRow), sheet.element_text(cells[i]),
                      {{scene.type().fine, Face::code}, scene.theme().ink});
    if (listed < cells.size())
        scene.text_if_fits(room.take_top(kListedRow), tr("and {count} more", cells.size() - listed), remark);
}

void draw_fragments(Scene& scene, Rect room, const Subject& subject) {
    const MatrixUse* use = use_for(subject);
    if (use == nullptr)
        return draw_notice(scene, room, tr("Nothing to show"),
                           tr("This view is for mma, wmma, wgmma, ldmatrix and stmatrix."));
    const Theme& theme = scene.theme();
    const uint32_t lane = lane_for(subject);
    const Dim3 grid = subject.launch.shape.grid;
    draw_heading(scene, room,
                 tr("Warp {warp} of block {block}, at {line}", use->warp,
                    index_text(grid.index_of(use->block), grid), subject.capture.place_of(use->line)),
                 {use->instruction});
    scene.cite(use->line, theme.running);
    Rect key = room.take_bottom(kLegendHeight, scene.space().tight);
    draw_legend(scene, key,
                {{holder_style(theme, lane, lane), tr("lane {lane}", lane)},
                 {holder_style(theme, 0, 1), tr("other lanes, shaded in fours")},
                 {{}, tr("each number is the lane that holds that element")}});

    const std::vector<MatrixSheet> sheets = sheets_of(*use, room.width < 1000);
    double columns = 0;
    double rows = 0;
    uint32_t held = 1;
    for (const MatrixSheet& sheet : sheets) {
        columns += sheet.columns;
        rows = std::max<double>(rows, sheet.rows);
        held = std::max<uint32_t>(held, sheet.fragment->elements * sheet.rows / sheet.fragment->rows);
    }
    // One matrix has its list beside it, and several have theirs below.
    const bool is_alone = sheets.size() == 1;
    Rect list = is_alone ? room.take_right(room.width * 0.28, scene.space().column)
                         : room.take_bottom(std::min(kHeadingHeight + kListedRow * std::min(held, kMostHeldListed),
                                                     room.height * 0.36),
                                            scene.space().base);
    draw_heading(scene, list, tr("Lane {lane} holds", lane), {tr("the first time that the warp came here")});
    const Rect names = room.take_top(kNoteRow, scene.space().tight);
    const double signs = kSignWidth * static_cast<double>(sheets.size() - 1);
    const double width = std::min((room.width - signs) / columns, kLargestHolder);
    const double height = std::min(room.height / rows, width);
    double x = room.x + (room.width - signs - width * columns) / 2;
    for (const MatrixSheet& sheet : sheets) {
        const Rect plot{x, room.y, sheet.columns * width, sheet.rows * height};
        const Fragment& fragment = *sheet.fragment;
        const std::string size =
            fmt::format("{}: {}×{} {}", sheet.name, sheet.rows, fragment.columns, fragment.type);
        const TextStyle bold{{scene.type().label, Face::bold}, theme.ink};
        const Rect name{x, names.y, plot.width, names.height};
        if (!scene.text_if_fits(name,
                                sheet.columns < fragment.columns
                                    ? tr("{matrix}, first {columns} columns", size, sheet.columns)
                                    : size,
                                bold))
            scene.text_in(name, size, bold);
        draw_holders(scene, plot, sheet, *use, lane);
        list_elements(
            scene,
            is_alone ? list : Rect{x, list.y, std::min(plot.width + kSignWidth / 2, list.right() - x), list.height},
            sheet, lane);
        x = plot.right() + kSignWidth;
        if (use->kind != MatrixUse::Kind::product || &sheet == &sheets.back()) continue;
        const char* sign = sheet.name == "A"
                               ? "×"
                               : (sheet.name == "C" ? "=" : (sheets.size() == use->fragments.size() ? "+" : "→"));
        scene.text({x - kSignWidth / 2, room.y + std::min<double>(sheets[0].rows, sheet.rows) * height / 2}, sign,
                   {{scene.type().notice}, theme.muted, Align::center});
    }
}

Message fragments_title(const Subject& subject) {
    const MatrixUse* use = use_for(subject);
    if (use == nullptr) return say("title.no-fragments", "No matrix instruction was seen");
    const Fragment& last = use->fragments.back();
    const uint32_t each = uint32_t{last.rows} * last.columns / kWarpSize;
    if (use->kind == MatrixUse::Kind::product)
        return say("title.product",
                   "A warp multiplies {a} by {b} at once, and each lane keeps {each} of the results",
                   fmt::format("{}×{}", use->fragments[0].rows, use->fragments[0].columns),
                   fmt::format("{}×{}", use->fragments[1].rows, use->fragments[1].columns), each);
    const uint32_t all = each * kWarpSize;
    return use->kind == MatrixUse::Kind::load
               ? say("title.fragment-load", "A warp loads {all} elements at once, and each lane gets {each}", all,
                     each)
               : say("title.fragment-store", "A warp stores {all} elements at once, and each lane gives {each}",
                     all, each);
}

std::optional<Opening> first_with_fragments(const Analysis& analysis, const ViewState& /*state*/) {
    const values::Trace& trace = analysis.launch.values;
    if (trace.empty()) return std::nullopt;
    const auto block =
        analysis.launch.find_block(trace.matrices.empty() ? trace.blocks[0].index : trace.matrices[0].block);
    return Opening{block.value_or(0), trace.matrices.empty() ? 0 : trace.matrices[0].warp};
}

bool moves_a_matrix(const Site& site, const Event& /*event*/) {
    return site.kind == SiteKind::access && site.access.route == Route::matrix;
}

}  // namespace

extern const Panel kFragmentsPanel{
    .title = fragments_title, .draw = draw_fragments, .opening = first_with_fragments, .shows = moves_a_matrix};

}  // namespace ww::viz
