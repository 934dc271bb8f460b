// The chip view: the GPU at one moment. Blocks wait in a queue, run on SMs, and retire.

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "scene/guides.hpp"
#include "views/parts/absences.hpp"
#include "views/parts/clusters.hpp"
#include "views/parts/lane_styles.hpp"
#include "views/parts/names.hpp"
#include "views/parts/picks.hpp"
#include "views/parts/playhead.hpp"
#include "views/parts/tiling.hpp"

namespace ww::viz {
namespace {

/// In less width, the piles of waiting and finished blocks become a line of text.
constexpr double kWideEnoughForPiles = 700;
constexpr double kNarrowPile = 120;
constexpr double kWidestPileGap = 56;
constexpr double kIdleBand = 50;
constexpr Size kIdleBandMargin{7, 3};  ///< so that it lines up with the tiles

/// The heights from which an SM's tile has its name, round corners, and its name in bold.
constexpr double kNamedTile = 56;
constexpr double kRoundedTile = 100;
constexpr double kLargeTile = 200;

/// The same for a block's slot, and what it needs to open into its warps.
constexpr double kNamedSlot = 24;
constexpr double kRoundedSlot = 30;
constexpr Size kOpenedSlot{110, 34};
constexpr double kThinnestWarpRow = 5;
constexpr double kNarrowestLane = 18;
constexpr size_t kFewWarps = 16;  ///< whose lanes may be narrower
/// Up to this many slots are twice as wide as high, which suits rows of lanes.
constexpr uint32_t kMostWideSlots = 4;

/// Where the launch's blocks are.
struct Moment {
    Moment(const Subject& subject, Nanoseconds at) : time(at) {
        for (const SmSchedule& sm : subject.analysis.schedule.sms) {
            for (const Track& track : sm.tracks) {
                retired += static_cast<uint64_t>(first_unfinished(track) - track.begin());
                running += stay_on(track) != nullptr ? 1 : 0;
            }
        }
        queued = subject.launch.blocks.size() - retired - running;
    }

    Track::const_iterator first_unfinished(const Track& track) const {
        return std::ranges::upper_bound(track, time, {}, &Stay::end);
    }

    const Stay* stay_on(const Track& track) const {
        const auto next = first_unfinished(track);
        return next != track.end() && next->start <= time ? &*next : nullptr;
    }

    Nanoseconds time;
    uint64_t queued = 0;
    uint64_t running = 0;
    uint64_t retired = 0;
};

/// The playhead's. Without one it is the middle of the launch, unless the GPU is much fuller at another time.
Moment moment_on_show(const Subject& subject) {
    constexpr int kTried = 16;
    if (subject.state.playhead) return {subject, *subject.state.playhead};
    const Schedule& schedule = subject.analysis.schedule;
    const Stay& first = schedule.sms[0].tracks[0][0];
    Moment fullest(subject, {(first.start + first.end).count / 2});
    for (int i = 1; i < kTried; ++i) {
        const Moment moment(subject, {schedule.span.count * i / kTried});
        if (moment.running > fullest.running) fullest = moment;
    }
    const Moment middle(subject, {schedule.span.count / 2});
    return 4 * middle.running >= 3 * fullest.running ? middle : fullest;
}

/// The blocks that are waiting, or those that are done: each by name if they are few, and otherwise as a level.
void draw_pile(Scene& scene, Rect room, const Subject& subject, const Moment& moment, bool is_queue) {
    const Theme& theme = scene.theme();
    const Launch& launch = subject.launch;
    const uint64_t count = is_queue ? moment.queued : moment.retired;
    scene.text_in(room.take_top(scene.type().heading + scene.space().thin), is_queue ? tr("waiting") : tr("done"),
                  {{room.width < kNarrowPile ? scene.type().label : scene.type().heading, Face::bold},
                   theme.ink,
                   Align::center});
    scene.text_if_fits(
        room.take_top(scene.type().large + scene.space().tight, scene.space().snug), grouped(count),
        {{room.width < kNarrowPile ? scene.type().label : scene.type().large}, theme.muted, Align::center});
    scene.box(room, {.fill = theme.panel, .radius = 12});
    room = room.inset(scene.space().near);
    const Color fill = is_queue ? theme.nth(1) : theme.exited;
    constexpr size_t kMostTokens = 48;
    if (launch.blocks.size() > kMostTokens) {
        scene.box(room.take_bottom(room.height * share(count, launch.blocks.size())), {.fill = fill, .radius = 6});
        return;
    }
    const Tiling places({static_cast<uint32_t>(launch.blocks.size())}, room, 1.6, room.width / 1.6);
    uint64_t place = 0;
    for (size_t block = 0; block < launch.blocks.size(); ++block) {
        const uint16_t sm = launch.blocks[block].sm;
        if (is_queue ? launch.wall_time(sm, launch.start_of(block)) <= moment.time
                     : launch.wall_time(sm, launch.end_of(block)) > moment.time)
            continue;
        const Rect token = places.cell(place++).inset(3);
        scene.box(token, {.fill = fill, .radius = 8});
        const TextStyle style{{scene.type().label, Face::bold}, ink_on(fill), Align::center};
        if (!scene.text_if_fits(token, subject.block_name(block).text(), style))
            scene.text_if_fits(token, std::to_string(launch.blocks[block].index), style);
        if (subject.state.block && block == subject.block) draw_selection(scene, token);
        scene.on_pointer(token, [subject, block](Point /*point*/) { return pick_block(subject, block); });
    }
}

/// Takes them off both sides of `room`.
void draw_piles(Scene& scene, Rect& room, const Subject& subject, const Moment& moment) {
    const double side = room.width * 0.1;
    const double gap = std::min(kWidestPileGap, room.width * 0.035);
    draw_pile(scene, room.take_left(side, gap), subject, moment, true);
    draw_pile(scene, room.take_right(side, gap), subject, moment, false);
    for (const double x : {room.x - gap, room.right()}) {
        scene.add(Line{{{x + gap * 0.2, room.center().y}, {x + gap * 0.8, room.center().y}},
                       scene.theme().muted,
                       3,
                       false,
                       true});
    }
}

class ChipPlot {
public:
    ChipPlot(Scene& scene, const Subject& subject, const Moment& moment)
        : scene_(scene), subject_(subject), moment_(moment) {}

    /// Returns the states of the lanes that it draws, of which there are none if the blocks are small.
    std::set<LaneState> draw(const Rect& room) {
        const auto& sms = subject_.analysis.schedule.sms;
        const Tiling tight({static_cast<uint32_t>(sms.size())}, room,
                           sms.size() == 1 ? room.width / room.height : 1.25, room.height);
        const Tiling tiles = tight.moved_to(room);
        for (size_t row = 0; row < sms.size(); ++row)
            draw_sm(sms[row], tiles.cell(row).inset(std::min(7.0, tiles.cell_size().height / 24)));
        return states_;
    }

private:
    void draw_sm(const SmSchedule& sm, const Rect& tile) {
        const Theme& theme = scene_.theme();
        scene_.box(tile, {.fill = theme.panel, .radius = tile.height > kRoundedTile ? 12.0 : 0.0});
        if (subject_.state.sm == sm.sm) draw_selection(scene_, tile);
        Rect inside = tile.inset(std::min(12.0, tile.height / 20));
        if (tile.height > kNamedTile) {
            const bool is_large = tile.height > kLargeTile;
            const Font font{is_large ? scene_.type().callout : scene_.type().fine,
                            is_large ? Face::bold : Face::text};
            scene_.text_if_fits(inside.take_top(font.size + 2, font.size / 8), sm_label(sm.sm),
                                {font, is_large ? theme.ink : theme.muted});
        }
        const uint32_t count = subject_.analysis.schedule.most_tracks;
        const Tiling slots =
            Tiling({count}, inside, count <= kMostWideSlots ? 2 : 1, inside.height).moved_to(inside);
        scene_.on_pointer(tile, [subject = subject_, moment = moment_, &sm, slots](Point point) {
            const auto track = slots.cell_at(point);
            const Stay* stay = track && *track < sm.tracks.size() ? moment.stay_on(sm.tracks[*track]) : nullptr;
            return stay != nullptr ? pick_block(subject, stay->block) : pick_sm(sm);
        });
        for (size_t track = 0; track < sm.tracks.size(); ++track) {
            const Stay* stay = moment_.stay_on(sm.tracks[track]);
            if (stay != nullptr)
                draw_block(*stay, slots.cell(track).inset(std::min(4.0, slots.cell_size().height / 14)));
        }
    }

    void draw_block(const Stay& stay, const Rect& slot) {
        const Theme& theme = scene_.theme();
        const Launch& launch = subject_.launch;
        const uint32_t warps = launch.shape.warps_per_block();
        const bool opens =
            slot.width >= kOpenedSlot.width && slot.height >= kOpenedSlot.height + kThinnestWarpRow * warps;
        const bool has_clusters = launch.shape.has_clusters();
        const Color color = has_clusters ? cluster_color(theme, launch, stay.block) : theme.running;
        const Color fill = opens ? mix(theme.background, color, has_clusters ? 0.3 : 0.16) : color;
        scene_.box(slot, {.fill = fill, .radius = slot.height > kRoundedSlot ? 8.0 : 0.0});
        if (subject_.state.block && stay.block == subject_.block) draw_selection(scene_, slot);
        if (!opens) {
            if (slot.height > kNamedSlot)
                scene_.text_if_fits(slot, std::to_string(launch.blocks[stay.block].index),
                                    {{scene_.type().fine}, ink_on(fill), Align::center});
            return;
        }
        Rect inside = slot.inset(std::min(10.0, slot.height / 16));
        const Rect caption = inside.take_top(kLabelRow, scene_.space().thin);
        const Message name = subject_.block_name(stay.block);
        const TextStyle bold{{scene_.type().label, Face::bold}, theme.ink};
        if (!has_clusters ||
            !scene_.text_if_fits(caption, tr("{block}, of {cluster}", name, cluster_name(launch, stay.block)),
                                 bold))
            scene_.text_if_fits(caption, name.text(), bold);
        const double height = std::min(inside.height / warps, std::max(64.0, inside.width / 4));
        inside.take_top((inside.height - height * warps) / 2);
        for (uint32_t warp = 0; warp < warps; ++warp)
            draw_warp(stay.block, warp, inside.take_top(height).inset(0, std::min(height / 10, 4.0)));
    }

    void draw_warp(size_t block, uint32_t warp, const Rect& row) {
        const Launch& launch = subject_.launch;
        const Cycles now{std::llround(moment_.time.count * launch.clocks.ghz[launch.blocks[block].sm])};
        const LaneMask present = launch.shape.lanes_of(warp);
        Stretch state{.exited = present, .absent = ~present};
        for (const Stretch& stretch : stretches_of(launch, block * launch.shape.warps_per_block() + warp)) {
            if (stretch.start <= now && now < stretch.end) state = stretch;
        }
        state.unknown |=
            state.exited != present && subject_.analysis.has_barrier_data() && !launch.blocks[block].has_events;
        if (now < launch.warps_of(block)[warp].start) return;
        const double width = row.width / kWarpSize;
        // Where there is room, each lane is a cell of its own.
        const bool merges = width < (launch.warps.size() <= kFewWarps ? kNarrowestLane / 3 : kNarrowestLane);
        for (uint32_t first = 0, end = 0; first < kWarpSize; first = end) {
            for (end = first + 1; merges && end < kWarpSize && state.state_of(end) == state.state_of(first);) ++end;
            states_.insert(state.state_of(first));
            scene_.box({row.x + first * width, row.y, (end - first) * width - (merges ? 0 : 1.5), row.height},
                       style_of(scene_.theme(), state.state_of(first)));
        }
        if (subject_.state.warp && block == subject_.block && warp == subject_.warp) draw_selection(scene_, row);
        scene_.on_pointer(
            row, [subject = subject_, block, warp](Point /*point*/) { return pick_warp(subject, block, warp); });
    }

    Scene& scene_;
    const Subject& subject_;
    const Moment& moment_;
    std::set<LaneState> states_;
};

void draw_chip(Scene& scene, Rect room, const Subject& subject) {
    const Theme& theme = scene.theme();
    const Moment moment = moment_on_show(subject);
    Rect key = room.take_bottom(kLegendHeight, scene.space().loose);
    if (room.width < kWideEnoughForPiles) {
        scene.text_in(room.take_top(kNoteRow, scene.space().snug),
                      tr("{waiting} waiting, {done} done", Count{moment.queued}, Count{moment.retired}),
                      {{scene.type().label}, theme.ink});
    } else {
        draw_piles(scene, room, subject, moment);
    }

    scene.box(room, {.stroke = theme.muted, .stroke_width = 2.5, .radius = 16});
    room = room.inset(scene.space().base);
    if (idle_sm_count(subject) > 0)
        draw_idle_sms(
            scene,
            room.take_bottom(kIdleBand, scene.space().thin).inset(kIdleBandMargin.width, kIdleBandMargin.height),
            subject);
    const std::set<LaneState> states = ChipPlot(scene, subject, moment).draw(room);
    if (states.empty()) {
        draw_legend(scene, key,
                    subject.launch.shape.has_clusters()
                        ? std::vector<LegendEntry>{cluster_legend(),
                                                   {{}, cluster_seats(subject.launch, subject.block).text()}}
                        : std::vector<LegendEntry>{{{.fill = theme.running}, tr("a resident block")}});
        return;
    }
    for (const LaneState state : states) draw_legend(scene, key, {legend_for(theme, state)});
    draw_legend(scene, key, {{{}, tr("each row of a block is a warp's 32 lanes")}});
}

Message chip_title(const Subject& subject) {
    const Moment moment = moment_on_show(subject);
    return say("title.moment", "At {time}: {running} running, {waiting} waiting, {done} done", moment.time,
               recorded_blocks(subject.launch, moment.running), Count{moment.queued}, Count{moment.retired});
}

}  // namespace

extern const Panel kChipPanel{.title = chip_title, .draw = draw_chip};

}  // namespace ww::viz
