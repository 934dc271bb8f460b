// The occupancy view: one SM's resources as this launch fills them, and its resident warps over time.

#include <algorithm>

#include "base/text.hpp"
#include "capture/amounts.hpp"
#include "scene/guides.hpp"
#include "views/parts/names.hpp"
#include "views/parts/playhead.hpp"

namespace ww::viz {
namespace {

/// In a narrower row the words are fewer and smaller, and in a very narrow one they go above the bar.
constexpr double kNarrowRow = 1000;
constexpr double kVeryNarrowRow = 560;
constexpr double kTwoLineRow = 52;
/// Zooming stops here: warps come and go too seldom for less to show anything.
constexpr double kFewestResidencyNanoseconds = 50;

struct Allowance {
    Limiter limiter;
    uint32_t capacity = 0;
    uint32_t per_block = 0;
    uint32_t room = 0;  ///< for how many blocks
    std::string each;   ///< what a block takes, in words
};

std::vector<Allowance> resources_of(const Subject& subject) {
    const Device& device = subject.capture.device;
    const Launch& launch = subject.launch;
    const Occupancy room = occupancy(device, launch.shape, launch.plain);
    const uint32_t own_shared = launch.plain.static_shared + launch.shape.dynamic_shared;
    std::vector<Allowance> resources{
        {Limiter::warp_slots, device.max_warps_per_sm(), launch.shape.warps_per_block(), room.by_warp_slots,
         tr("{taken} of {all} per block", launch.shape.warps_per_block(), device.max_warps_per_sm())},
        {Limiter::registers, device.registers_per_sm, room.registers_per_block, room.by_registers,
         tr("{thread} per thread, {block} per block", launch.plain.registers, Count{room.registers_per_block})},
        {Limiter::shared_memory, room.shared_per_sm, room.shared_per_block, room.by_shared_memory,
         own_shared == 0 && room.shared_per_block > 0
             ? tr("only the driver's {size}", ByteSize{room.shared_per_block})
             : tr("{taken} of {all} per block", ByteSize{room.shared_per_block}, ByteSize{room.shared_per_sm})},
        {Limiter::block_slots, device.max_blocks_per_sm, 1, room.by_block_slots,
         tr("{taken} of {all} per block", 1, device.max_blocks_per_sm)}};
    // Barriers are too seldom short to earn a row otherwise.
    if (room.limiter() == Limiter::barriers) {
        resources.push_back({Limiter::barriers, device.barriers_per_sm(), launch.plain.barriers, room.by_barriers,
                             tr("{taken} of {all} per block", launch.plain.barriers, device.barriers_per_sm())});
    }
    return resources;
}

/// The blocks that the fullest SM can get from this grid.
uint32_t blocks_supplied(const Subject& subject) {
    const Launch& launch = subject.launch;
    return static_cast<uint32_t>(std::min<uint64_t>(
        launch.plain.blocks_per_sm, ceil_div<uint64_t>(launch.shape.blocks(), subject.capture.device.sm_count)));
}

BoxStyle unfilled_style(const Theme& theme) {
    return {.stroke = theme.running.faded(0.7F), .radius = 4, .dashed = true};
}

std::string room_text(uint32_t blocks, bool is_narrow) {
    if (blocks == UINT32_MAX) return tr("no limit");
    return is_narrow ? tr("room for {blocks}", Count{blocks})
                     : tr_n("room for {count} block", "room for {count} blocks", blocks);
}

void draw_resource(Scene& scene, Rect row, const Subject& subject, const Allowance& resource) {
    constexpr double kWordsRow = 22;
    constexpr double kNameWidth = 300;
    constexpr double kNarrowNameWidth = 152;
    constexpr double kRoomWidth = 250;
    constexpr double kNarrowRoomWidth = 130;
    const Theme& theme = scene.theme();
    const uint32_t blocks = subject.launch.plain.blocks_per_sm;
    const bool limits = resource.room <= blocks;
    const Color ink = limits ? theme.emphasis : theme.ink;
    const bool is_narrow = row.width < kNarrowRow;
    const double size = is_narrow ? scene.type().label : scene.type().heading;
    Rect above = row.width < kVeryNarrowRow ? row.take_top(kWordsRow, scene.space().hair) : Rect{};
    Rect& words = above.width > 0 ? above : row;
    Rect names = words.take_left(is_narrow ? kNarrowNameWidth : kNameWidth,
                                 is_narrow ? scene.space().thin : scene.space().base);
    const bool two_lines = !is_narrow && row.height >= kTwoLineRow;
    scene.text_in(two_lines ? names.take_top(row.height / 2 + 2) : names, to_value(resource.limiter).text(),
                  {{size, Face::bold}, ink});
    if (two_lines) scene.text_in(names.take_top(kWordsRow), resource.each, {{scene.type().fine}, theme.muted});

    scene.text_in(words.take_right(is_narrow ? kNarrowRoomWidth : kRoomWidth, scene.space().base),
                  room_text(resource.room, is_narrow),
                  {{size, limits ? Face::bold : Face::text}, limits ? theme.emphasis : theme.muted, Align::right});

    scene.box(row, {.fill = theme.panel, .radius = 6});
    const double width = row.width * share(resource.per_block, resource.capacity);
    for (uint32_t block = 0; block < blocks && width > 0; ++block) {
        const Rect part = Rect{row.x + block * width, row.y, width, row.height}.clipped_to(row).inset(
            std::min(2.0, width / 10), 3);
        if (block >= blocks_supplied(subject)) {
            scene.box(part, unfilled_style(theme));
            continue;
        }
        const Color fill = theme.nth(block % 2);
        scene.box(part, {.fill = fill, .radius = std::min(4.0, width / 4)});
        for (uint32_t warp = 1; resource.limiter == Limiter::warp_slots && warp < resource.per_block; ++warp) {
            const double x = row.x + (block + share(warp, resource.per_block)) * width;
            scene.line({x, part.y}, {x, part.bottom()}, theme.background.faded(0.55F), 1);
        }
    }
    if (limits)
        scene.box(row.inset(-scene.space().hair), {.stroke = theme.emphasis, .stroke_width = 3, .radius = 8});
}

void draw_residency(Scene& scene, Rect room, const Subject& subject) {
    constexpr double kWarpCounts = 48;  // left of the plot
    constexpr double kLineSwatch = 36;
    const Theme& theme = scene.theme();
    const Analysis& analysis = subject.analysis;
    draw_heading(scene, room, tr("Warps on an SM"),
                 {subject.state.sm ? sm_label(*subject.state.sm)
                                   : tr_n("the mean of the {count} SM used", "the mean of the {count} SMs used",
                                          analysis.schedule.sms.size())});
    room.take_bottom(kAxisHeight);
    const Rect marks = room.take_top(kLabelRow + scene.space().tight);
    room.take_left(kWarpCounts);
    const Span time = subject.visible(analysis.schedule.span.count);
    const double slots = subject.capture.device.max_warps_per_sm();
    const Scale y{{0, slots}, {room.bottom(), room.y}};
    for (const double tick : {0.0, slots / 2, slots}) {
        scene.line({room.x, y(tick)}, {room.right(), y(tick)}, theme.rule.faded(0.45F), 1);
        scene.text({room.x - scene.space().near, y(tick) - (tick == 0 ? scene.space().tight : 0)},
                   brief_number(tick), {{scene.type().label}, theme.muted, Align::right});
    }
    draw_time_axis(scene, room, time, {tr("time since the first warp started"), tr("time")});

    const auto slices = static_cast<size_t>(std::max(room.width / 2, 1.0));
    const std::vector<double> warps = analysis.residency.over({time.from}, {time.to}, slices, subject.state.sm);
    Area area{{{room.x, room.bottom()}}, theme.running.faded(0.85F)};
    for (size_t i = 0; i < 2 * slices; ++i)
        area.points.push_back(
            {room.x + room.width * share((i + 1) / 2, slices), y(std::clamp(warps[i / 2], 0.0, slots))});
    area.points.push_back({room.right(), room.bottom()});
    scene.add(std::move(area));

    const double possible = analysis.theoretical_occupancy();
    const double achieved = analysis.achieved_occupancy();
    scene.add(Line{{{room.x, y(possible * slots)}, {room.right(), y(possible * slots)}}, theme.emphasis, 3, true});
    scene.line({room.x, y(achieved * slots)}, {room.right(), y(achieved * slots)}, theme.ink, 2);
    Rect key{room.x, marks.y - scene.space().thin, room.width, kLabelRow};
    const auto name_line = [&](const std::string& text, Color color, bool dashed) {
        const TextStyle style{{scene.type().label, Face::bold}, color, Align::right};
        if (scene.text_width(text, style.font) + kLineSwatch + scene.space().loose > key.width) return;
        scene.text_in(key.take_right(scene.text_width(text, style.font), scene.space().near), text, style);
        const Rect swatch = key.take_right(kLineSwatch, scene.space().section);
        scene.add(Line{{{swatch.x, swatch.center().y}, {swatch.right(), swatch.center().y}},
                       color,
                       dashed ? 3.0 : 2.0,
                       dashed});
    };
    name_line(tr("theoretical {share}", Share{possible}), theme.emphasis, true);
    name_line(tr("achieved {share}", Share{achieved}), theme.ink, false);

    scene.on_pointer(room, [room, warps](Point point) {
        const auto slice = static_cast<size_t>((point.x - room.x) / room.width * static_cast<double>(warps.size()));
        return Pick{tr("{warps} warps on an SM", Brief{warps[std::min(warps.size() - 1, slice)]})};
    });
    const Scale x{time, {room.x, room.right()}};
    if (subject.state.block) {
        const Span life = life_of_block(subject);
        const Rect band =
            Rect{x(life.from) - 2, room.y, x(life.to) - x(life.from) + 4, room.height}.clipped_to(room);
        if (band.width > 0) draw_selection(scene, band);
    }
    if (subject.state.playhead) draw_playhead(scene, room, x(subject.state.playhead->count));
    scene.add_viewport(
        {room, std::max(1.0, analysis.schedule.span.count / kFewestResidencyNanoseconds), 1, 1, time.length()});
}

void draw_occupancy(Scene& scene, Rect room, const Subject& subject) {
    constexpr double kKeyWidth = 430;
    constexpr Span kResourceHeights{30, 72};
    const Theme& theme = scene.theme();
    Rect heading = room.take_top(kHeadingHeight, scene.space().thin);
    if (blocks_supplied(subject) < subject.launch.plain.blocks_per_sm && heading.width > kNarrowRow) {
        Rect key = heading.take_right(kKeyWidth);
        key.height = kLegendHeight;
        draw_legend(scene, key, {{unfilled_style(theme), tr("room that this grid is too small to fill")}});
    }
    draw_heading(scene, heading, tr("One SM"), {tr("each box is a block's share")});
    const double height = kResourceHeights.clamp(room.height * 0.095);
    for (const Allowance& resource : resources_of(subject))
        draw_resource(scene, room.take_top(height, height * 0.22), subject, resource);
    room.take_top(scene.space().loose);
    draw_residency(scene, room, subject);
}

double occupancy_extent(const Subject& subject) { return subject.analysis.schedule.span.count; }

Message occupancy_title(const Subject& subject) {
    const Launch& launch = subject.launch;
    const Device& device = subject.capture.device;
    const uint32_t possible = launch.plain.blocks_per_sm * launch.shape.warps_per_block();
    if (blocks_supplied(subject) < launch.plain.blocks_per_sm) {
        return say("title.small-grid", "An SM has room for {room} warps, but this grid gives it only {given}",
                   possible, blocks_supplied(subject) * launch.shape.warps_per_block());
    }
    if (possible == device.max_warps_per_sm()) {
        return say("title.full-occupancy", "All {slots} warp slots can fill, and on average {share} do", possible,
                   Share{subject.analysis.achieved_occupancy()});
    }
    const Limiter limiter = occupancy(device, launch.shape, launch.plain).limiter();
    const Message blocks = amount::blocks(launch.plain.blocks_per_sm);
    const uint32_t slots = device.max_warps_per_sm();
    switch (limiter) {
        case Limiter::warp_slots:
            return say("title.warp-slots-limit", "Warp slots limit an SM to {blocks}: {warps} of its {slots} warps",
                       blocks, possible, slots);
        case Limiter::block_slots:
            return say("title.block-slots-limit",
                       "Block slots limit an SM to {blocks}: {warps} of its {slots} warps", blocks, possible,
                       slots);
        case Limiter::registers:
            return say("title.registers-limit", "Registers limit an SM to {blocks}: {warps} of its {slots} warps",
                       blocks, possible, slots);
        case Limiter::barriers:
            return say("title.barriers-limit", "Barriers limit an SM to {blocks}: {warps} of its {slots} warps",
                       blocks, possible, slots);
        case Limiter::shared_memory: break;
    }
    return say("title.shared-memory-limits", "Shared memory limits an SM to {blocks}: {warps} of its {slots} warps",
               blocks, possible, slots);
}

}  // namespace

extern const Panel kOccupancyPanel{.title = occupancy_title, .draw = draw_occupancy, .extent = occupancy_extent};

}  // namespace ww::viz
