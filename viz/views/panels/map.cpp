// The map view: grid, block, warp and thread beside GPU, SM, scheduler and core, along the way to one thread.

#include <algorithm>
#include <functional>

#include "analysis/schedulers.hpp"
#include "analysis/words.hpp"
#include "capture/amounts.hpp"
#include "scene/guides.hpp"
#include "views/parts/lane_styles.hpp"
#include "views/parts/names.hpp"
#include "views/subject.hpp"

namespace ww::viz {
namespace {

constexpr double kLevelHeading = 36;
constexpr uint64_t kMostMapCells = 160;

/// One card: a thing, and the row of parts that it has.
struct Level {
    std::string name;
    std::string parts;
    uint64_t count = 0;  ///< with none, the card has only words
    uint64_t chosen = 0;
    std::function<bool(uint64_t)> is_used;
};

/// Returns where the chosen part is.
Rect draw_parts(Scene& scene, const Rect& row, const Level& level, Color color) {
    constexpr double kWidestPart = 110;
    const Theme& theme = scene.theme();
    const double width = std::min(row.width / static_cast<double>(level.count), kWidestPart);
    const auto cell = [&](uint64_t part) {
        return Rect{row.x + width * static_cast<double>(part), row.y, width, row.height}.inset(
            std::min(width / 8, 3.0), 0);
    };
    if (level.count > kMostMapCells) scene.box(row, {.fill = color, .radius = 4});
    const bool are_numbered =
        scene.text_width(std::to_string(level.count - 1), {scene.type().fine}) + scene.space().tight <= width;
    for (uint64_t part = 0; level.count <= kMostMapCells && part < level.count; ++part) {
        const bool is_used = !level.is_used || level.is_used(part);
        BoxStyle style = is_used ? BoxStyle{.fill = part == level.chosen ? theme.emphasis : color}
                                 : BoxStyle{.fill = theme.exited};
        style.radius = std::min(width / 6, 5.0);
        scene.box(cell(part), style);
        if (are_numbered)
            scene.text_if_fits(cell(part), std::to_string(part),
                               {{scene.type().fine}, ink_on(style.fill), Align::center});
    }
    const Rect chosen = cell(level.chosen).inset(std::min(0.0, cell(level.chosen).width / 2 - 3), 0);
    if (!are_numbered) scene.box(chosen, {.fill = theme.emphasis, .radius = 2});
    return chosen;
}

/// Each card opens out of the chosen part of the one above. Returns their middles' heights.
std::vector<double> draw_levels(Scene& scene, Rect column, const std::string& heading,
                                const std::array<Level, 4>& levels, Color color) {
    const Theme& theme = scene.theme();
    scene.text_in(column.take_top(kLevelHeading, scene.space().thin), heading,
                  {{scene.type().callout, Face::bold}, theme.muted, Align::center});
    const double gap = column.height * 0.07;
    const double last = kLevelHeading + 2 * scene.space().snug;
    const double height = (column.height - last) / 3 - gap;
    std::vector<double> middles;
    std::optional<Rect> above;
    for (const Level& level : levels) {
        const Rect card = column.take_top(level.count > 0 ? height : last, gap);
        if (above)
            scene.add(Area{{{above->x, above->bottom()},
                            {above->right(), above->bottom()},
                            {card.right() - scene.space().base, card.y},
                            {card.x + scene.space().base, card.y}},
                           theme.emphasis.faded(0.16F)});
        scene.box(card, {.fill = theme.panel, .stroke = theme.rule, .radius = 12});
        Rect inside = card.inset(scene.space().wide, scene.space().snug);
        Rect line = inside.take_top(kLevelHeading, scene.space().hair);
        line.take_left(scene.text_in(line, level.name, {{scene.type().callout, Face::bold}, theme.ink}).width,
                       scene.space().wide);
        scene.text_if_fits(line, level.parts, {{scene.type().label}, theme.muted});
        inside.take_bottom(scene.space().thin);
        if (level.count > 0 && inside.height > 0) above = draw_parts(scene, inside, level, color);
        middles.push_back(card.center().y);
    }
    return middles;
}

std::array<Level, 4> program_levels(const Subject& subject) {
    const LaunchShape& shape = subject.launch.shape;
    const uint32_t warp = subject.thread / kWarpSize;
    const uint32_t present = lane_count(shape.lanes_of(warp));
    return {Level{tr("The grid"), amount::blocks(shape.blocks()).text(), shape.blocks(),
                  subject.launch.blocks[subject.block].index},
            {subject.block_name(subject.block).capitalized(),
             say("view.threads-need", "{threads} in {warps}", amount::threads(shape.threads_per_block()),
                 amount::warps(shape.warps_per_block()))
                 .text(),
             shape.warps_per_block(), warp},
            {tr("Warp {warp}", warp), amount::threads(present).text(), kWarpSize, subject.thread % kWarpSize,
             [present](uint64_t lane) { return lane < present; }},
            {thread_name(subject.launch, warp, subject.thread % kWarpSize).capitalized(),
             tr("lane {lane}", subject.thread % kWarpSize)}};
}

std::array<Level, 4> hardware_levels(const Subject& subject) {
    const Device& device = subject.capture.device;
    const Schedule& schedule = subject.analysis.schedule;
    const uint16_t sm = subject.launch.blocks[subject.block].sm;
    const uint32_t scheduler = scheduler_of(
        subject.analysis, subject.block * subject.launch.shape.warps_per_block() + subject.thread / kWarpSize);
    const uint32_t cores = cores_per_scheduler(device);
    const uint32_t core = subject.thread % kWarpSize % cores;
    const auto ran_blocks = [&schedule](uint64_t id) {
        const size_t row = schedule.row_of(static_cast<uint16_t>(id));
        return row < schedule.sms.size() && schedule.sms[row].sm == id;
    };
    return {Level{tr("The GPU"),
                  tr("{sms}, of which this launch used {used}", amount::sms(device.sm_count), schedule.sms.size()),
                  std::max<uint64_t>(device.sm_count, schedule.sms.back().sm + 1), sm, ran_blocks},
            {sm_label(sm), tr("4 schedulers"), kSchedulersPerSm, scheduler},
            {tr("Scheduler {number}", scheduler),
             cores < kWarpSize ? tr("{cores} FP32 cores, so a warp takes two cycles", cores)
                               : tr("{cores} FP32 cores", cores),
             cores, core},
            {tr("Core {number}", core), tr("for one instruction at a time")}};
}

void draw_map(Scene& scene, Rect room, const Subject& subject) {
    constexpr double kWidestArrow = 130;
    const Theme& theme = scene.theme();
    Rect key = room.take_bottom(kLegendHeight, scene.space().base);
    std::vector<LegendEntry> entries{{{.fill = theme.emphasis}, tr("opened below")}};
    if (subject.launch.shape.lanes_of(subject.thread / kWarpSize) != kAllLanes ||
        subject.analysis.schedule.sms.size() < subject.capture.device.sm_count)
        entries.push_back({{.fill = theme.exited}, tr("not used")});
    entries.push_back({{}, tr("the scheduler and the core are modelled")});
    draw_legend(scene, key, entries);
    const double gap = std::min(kWidestArrow, room.width * 0.1);
    const Rect left = room.take_left((room.width - gap) / 2, gap);
    draw_levels(scene, room, tr("The hardware"), hardware_levels(subject), theme.running);
    for (const double y : draw_levels(scene, left, tr("Your launch"), program_levels(subject), theme.running)) {
        scene.add(Line{{{left.right() + gap * 0.12, y}, {room.x - gap * 0.12, y}}, theme.muted, 3, false, true});
        scene.text_if_fits({left.right(), y - kNoteRow - scene.space().thin, gap, kNoteRow}, tr("runs on"),
                           {{scene.type().label}, theme.muted, Align::center});
    }
}

Message map_view_title(const Subject& /*subject*/) {
    return say("title.map", "A block runs on one SM, a warp on one scheduler, and a thread on one core");
}

}  // namespace

extern const Panel kMapPanel{.title = map_view_title, .draw = draw_map};

}  // namespace ww::viz
