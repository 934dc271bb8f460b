#include "views/parts/thread_cells.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"
#include "scene/guides.hpp"
#include "views/parts/lane_styles.hpp"
#include "views/parts/names.hpp"
#include "views/parts/picks.hpp"
#include "views/parts/playhead.hpp"

namespace ww::viz {
namespace {

constexpr double kRoundedCell = 24;  ///< a smaller one keeps square corners
/// Cells at least this large also show the kernel's own index variables.
constexpr double kRoomyCell = 56;

/// Every how many lanes are numbered.
uint32_t lane_stride(double cell_width) {
    constexpr double kRoomForEach = 30;
    constexpr double kRoomForEveryFourth = 10;
    return cell_width >= kRoomForEach ? 1 : (cell_width >= kRoomForEveryFourth ? 4 : 8);
}

/// The warps that share a colour: "warp 0", "warp 0, 6" or "warp 0, 6…".
std::string warps_of_color(uint32_t first, size_t colors, uint32_t warps) {
    const size_t second = first + colors;
    if (second >= warps) return warp_label(first);
    return second + colors < warps ? tr("warp {first}, {second}…", first, second)
                                   : tr("warp {first}, {second}", first, second);
}

Rect with_margin(const Rect& cell) { return cell.inset(std::min({cell.width * 0.06, cell.height * 0.06, 3.0})); }

}  // namespace

Tiling ThreadCells::tile_block(const LaunchShape& shape, const Rect& room, double tallest) {
    return {shape.block, room, 1, tallest, kWarpSize};
}

Color ThreadCells::color_of(size_t block, uint32_t warp) const {
    const Color color = at_playhead(scene_.theme(), subject_, block, warp, shades_[shade_of(block, warp)]);
    const bool is_elsewhere = subject_.state.sm && *subject_.state.sm != subject_.launch.blocks[block].sm;
    return is_elsewhere ? mix(scene_.theme().background, color, 0.2) : color;
}

ThreadCells::ThreadCells(Scene& scene, const Subject& subject, ColorBy color)
    : scene_(scene),
      subject_(subject),
      color_(color),
      warps_per_block_(subject.launch.shape.warps_per_block()),
      labels_(subject),
      scale_by_sm_(subject.launch.clocks.ghz.size()) {
    constexpr int kRampSteps = 255;
    const Theme& theme = scene.theme();
    const Schedule& schedule = subject.analysis.schedule;
    const bool uses_series =
        color == ColorBy::warp || (color == ColorBy::sm && schedule.sms.size() <= theme.series.size());
    if (uses_series) shades_.assign(theme.series.begin(), theme.series.end());
    for (int step = 0; !uses_series && step <= kRampSteps; ++step)
        shades_.push_back(theme.along_ramp(share(step, kRampSteps)));
    pixels_.resize(shades_.size());
    std::ranges::transform(shades_, pixels_.begin(), &Color::pixel);
    for (size_t row = 0; row < schedule.sms.size(); ++row) {
        const uint16_t sm = schedule.sms[row].sm;
        const double along =
            color == ColorBy::sm
                ? share(sm - schedule.sms.front().sm, schedule.sms.back().sm - schedule.sms.front().sm)
                : share(1, subject.launch.clocks.ghz[sm] * schedule.last_start.count);
        scale_by_sm_[sm] = uses_series ? static_cast<double>(row) : kRampSteps * along;
    }
}

void ThreadCells::label_thread(size_t block, uint32_t thread, const Rect& cell, const std::string& text,
                               Color ink) const {
    const Font own{cell.height > 1.5 * kRoomyCell ? scene_.type().label : scene_.type().fine};
    std::vector<std::string> notes;
    if (std::min(cell.width, cell.height) >= kRoomyCell && !subject_.state.slide) notes = labels_.of(block, thread);
    if (subject_.state.slide && subject_.launch.shape.block.rank() == 1) notes = {"threadIdx.x"};
    const Rect inside = with_margin(cell).inset(scene_.space().hair);
    const auto is_too_wide = [&](const std::string& note) { return scene_.text_width(note, own) > inside.width; };
    const double spare = inside.height - static_cast<double>(notes.size()) * own.line_height();
    if (spare < own.line_height() || std::ranges::any_of(notes, is_too_wide)) notes.clear();
    const double widest = cell.width * std::min(0.28, 1.45 / static_cast<double>(text.size()));
    const Font font{
        std::clamp(std::round(std::min({cell.height * 0.4, widest, notes.empty() ? cell.height : spare * 0.7})),
                   scene_.type().fine, subject_.state.slide ? scene_.type().title : scene_.type().numeral)};
    Rect lines = cell.inset(
        0, (cell.height - font.line_height() - static_cast<double>(notes.size()) * own.line_height()) / 2);
    scene_.text(lines.take_top(font.line_height()).center(), text, {font, ink, Align::center});
    for (const std::string& note : notes)
        scene_.text(lines.take_top(own.line_height()).center(), note, {own, ink, Align::center});
}

void ThreadCells::draw_thread(size_t block, uint32_t thread, const Rect& cell, const std::string& text,
                              const Rect& visible) const {
    const Theme& theme = scene_.theme();
    const Color fill =
        is_turned_away(subject_.launch, block, thread) ? theme.exited : color_of(block, thread / kWarpSize);
    scene_.box(with_margin(cell), {.fill = fill, .radius = cell.height >= kRoundedCell ? cell.height / 9 : 0});
    if (!text.empty() && visible.encloses(cell)) label_thread(block, thread, cell, text, ink_on(fill));
    if (block == subject_.block && thread == subject_.thread && (!subject_.compact || subject_.state.thread)) {
        scene_.box(cell.inset(-scene_.space().hair), {.stroke = theme.emphasis,
                                                      .stroke_width = std::clamp(cell.height / 8, 2.5, 5.0),
                                                      .radius = cell.height / 7});
    }
}

void ThreadCells::draw_block(size_t block, const Tiling& cells, const Rect& visible) const {
    constexpr double kAroundIndex = 5;
    const Dim3 extent = subject_.launch.shape.block;
    bool has_z = extent.rank() == 3;
    const auto label = [&](uint32_t thread) {
        const Dim3 index = extent.index_of(thread);
        if (has_z) return fmt::format("{},{},{}", index.x, index.y, index.z);
        return extent.rank() == 1 ? std::to_string(thread) : fmt::format("{},{}", index.x, index.y);
    };
    const uint32_t count = subject_.launch.shape.threads_per_block();
    const Size size = cells.cell_size();
    const auto fits = [&] {
        return scene_.text_width(replace_all(label(count - 1), "1", "0"), {scene_.type().fine}) + kAroundIndex <=
               size.width;
    };
    has_z = has_z && fits();
    const bool labelled = size.height >= scene_.type().fine + kAroundIndex && fits();
    for (uint32_t thread = 0; thread < count; ++thread) {
        const Rect cell = cells.cell(thread);
        if (cell.overlaps(visible)) draw_thread(block, thread, cell, labelled ? label(thread) : "", visible);
    }
    scene_.on_pointer(cells.bounds().clipped_to(visible),
                      [subject = subject_, block, cells](Point point) -> std::optional<Pick> {
                          const auto thread = cells.cell_at(point);
                          if (!thread) return std::nullopt;
                          return pick_thread(subject, block, static_cast<uint32_t>(*thread));
                      });
}

void ThreadCells::draw_warps(Rect& room, double tallest, bool every_block) const {
    const Theme& theme = scene_.theme();
    const LaunchShape& shape = subject_.launch.shape;
    const uint32_t warps =
        every_block ? static_cast<uint32_t>(subject_.launch.blocks.size()) : shape.warps_per_block();
    constexpr double kBesideNumber = 3;
    constexpr double kWarpNames = 92;
    constexpr double kBracketDrop = 11;
    const auto owner_of = [every_block, block = subject_.block](uint64_t cell) {
        return std::pair{every_block ? cell / kWarpSize : block,
                         static_cast<uint32_t>(every_block ? cell % kWarpSize : cell)};
    };
    const uint32_t idle = shape.idle_lanes_per_block();

    const double footer = idle > 0 ? kIdleNoteHeight : 0;
    const double row = std::min((room.height - kLaneNumbersHeight - footer) / warps, tallest);
    Rect table = room.take_top(kLaneNumbersHeight + row * warps + footer);
    const std::string longest = every_block ? subject_.block_name(warps - 1).text() : warp_label(warps - 1);
    const Rect names = table.take_left(
        std::max(kWarpNames, scene_.text_width(longest, {scene_.type().label}) + scene_.space().base));
    const Rect header = table.take_top(kLaneNumbersHeight);
    table.height = row * warps;
    const Tiling cells = Tiling({kWarpSize, warps}, table, 1, row, kWarpSize).moved_to(table);
    const double width = cells.cell_size().width;
    const TextStyle quiet{{scene_.type().fine}, theme.muted};
    scene_.text({names.x, header.y + scene_.space().near}, tr("lane"), quiet);
    for (uint32_t lane = 0; lane < kWarpSize; lane += lane_stride(width)) {
        scene_.text({cells.cell(lane).center().x, header.y + scene_.space().near}, std::to_string(lane),
                    {quiet.font, quiet.color, Align::center});
    }
    const std::string widest(std::to_string(shape.threads_per_block() - 1).size(), '0');
    const bool labelled = row >= scene_.type().fine + scene_.space().thin &&
                          scene_.text_width(widest, {scene_.type().fine}) + kBesideNumber <= width;
    const uint32_t named_every = naming_stride(row, scene_.type().label + 1);
    for (uint32_t index = 0; index < warps * kWarpSize; ++index) {
        const Rect cell = cells.cell(index);
        const auto [block, thread] = owner_of(index);
        if (index % (kWarpSize * named_every) == 0) {
            const std::string name =
                every_block ? subject_.block_name(block).text() : warp_label(thread / kWarpSize);
            scene_.text({names.x, cell.center().y}, name, {{scene_.type().label}, theme.ink});
        }
        if (thread < shape.threads_per_block()) {
            draw_thread(block, thread, cell, labelled ? std::to_string(thread) : "", table);
        } else {
            BoxStyle absent = style_of(theme, LaneState::absent);
            absent.radius = row / 9;
            scene_.box(with_margin(cell), absent);
        }
    }
    if (subject_.state.warp && !subject_.state.thread)
        draw_selection(scene_,
                       {table.x, table.y + static_cast<double>(every_block ? subject_.block : subject_.warp) * row,
                        table.width, row});
    scene_.on_pointer(table, [subject = subject_, cells, owner_of](Point point) -> std::optional<Pick> {
        const auto index = cells.cell_at(point);
        if (!index) return std::nullopt;
        const auto [block, thread] = owner_of(*index);
        if (thread >= subject.launch.shape.threads_per_block())
            return Pick{.tooltip = tr("no thread fills this lane")};
        return pick_thread(subject, block, thread);
    });
    if (idle == 0) return;
    const Span empty{cells.cell(kWarpSize - idle).x + 2, table.right() - 2};
    draw_bracket(scene_, empty, table.bottom() + kBracketDrop, -scene_.space().snug, theme.emphasis);
    LabelRow({table.x, table.bottom() + kBracketDrop + scene_.space().tight, table.width, kLabelRow})
        .place(scene_, empty.at(0.5), tr_n("{count} lane with no thread", "{count} lanes with no thread", idle),
               {{scene_.type().body, Face::bold}, theme.emphasis});
}

void ThreadCells::draw_key(Rect room, bool has_warps) const {
    const Theme& theme = scene_.theme();
    const Schedule& schedule = subject_.analysis.schedule;
    const uint32_t warps = subject_.launch.shape.warps_per_block();
    std::vector<LegendEntry> entries;
    if (color_ == ColorBy::start) {
        draw_ramp_legend(scene_, room, tr("started at 0"), to_string(schedule.last_start));
    } else if (color_ == ColorBy::sm && schedule.sms.size() > theme.series.size()) {
        draw_ramp_legend(scene_, room, sm_label(schedule.sms.front().sm), sm_label(schedule.sms.back().sm));
    } else if (color_ == ColorBy::sm) {
        for (const SmSchedule& sm : schedule.sms)
            entries.push_back({{.fill = theme.nth(entries.size())}, sm_label(sm.sm)});
    } else {
        for (uint32_t w = 0; w < std::min<size_t>(warps, theme.series.size()); ++w) {
            entries.push_back({{.fill = theme.nth(w)}, warps_of_color(w, theme.series.size(), warps)});
        }
    }
    std::vector<LegendEntry> states;
    if (const auto guard = guard_line(subject_)) {
        states.push_back({{.fill = theme.exited}, tr("exited at {line}", subject_.capture.place_of(*guard))});
        scene_.cite(*guard, theme.muted);
    }
    if (!has_warps) return draw_legend(scene_, room, states);
    if (subject_.launch.shape.idle_lanes_per_block() > 0) states.push_back(legend_for(theme, LaneState::absent));
    draw_legend(scene_, room, states);
    draw_legend(scene_, room, entries);
}

}  // namespace ww::viz
