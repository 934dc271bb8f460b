// The timeline view: which SM ran which block, and when.
#include <fmt/core.h>

#include <cmath>

#include "capture/amounts.hpp"
#include "scene/guides.hpp"
#include "views/parts/absences.hpp"
#include "views/parts/names.hpp"
#include "views/parts/playhead.hpp"
#include "views/parts/sm_rows.hpp"

namespace ww::viz {
namespace {

/// Over the plot: the waves' names, and under those their brackets.
constexpr double kWavesBand = 44;
constexpr double kWaveBracketDrop = 31;
constexpr double kWaveBracketReach = 7;
/// An SM's row grows no taller than this and so much for each warp. The band of idle SMs takes the rest.
constexpr double kTallestSm = 180;
constexpr double kTallestSmPerWarp = 12;
constexpr Span kIdleBandHeights{40, 64};
/// Thinner blocks are lost in their row, so one SM is drawn again, larger.
constexpr double kThinnestSeenBlock = 9;
constexpr double kLifetimesMagnified = 8;
constexpr double kFewestVisibleNanoseconds = 20;
/// A tail that takes less of the run is not what the picture shows first.
constexpr double kLeastTitledTail = 0.08;

double timeline_extent(const Subject& subject) { return subject.analysis.schedule.span.count; }

double mean_lifetime(const Subject& subject) {
    return share(subject.analysis.schedule.mean_resident * timeline_extent(subject), subject.launch.blocks.size());
}

void mark_waves(Scene& scene, const Rect& band, const Subject& subject, Span time) {
    const Theme& theme = scene.theme();
    const Schedule& schedule = subject.analysis.schedule;
    const Scale x{time, {band.x, band.right()}};
    const double gap = scene.space().hair;
    LabelRow labels({band.x, band.y, band.width, kNoteRow});
    // The tail is marked from when it is all that is left.
    const auto start_of = [&](size_t wave) {
        if (wave == schedule.wave_starts.size()) return schedule.span;
        return schedule.tail_blocks > 0 && wave + 1 == schedule.wave_starts.size() ? schedule.tail_alone_from
                                                                                   : schedule.wave_starts[wave];
    };
    const auto mark = [&](size_t wave, const std::string& text, const TextStyle& style) {
        const Span pixels{std::max(x(start_of(wave).count), band.x) + gap,
                          std::min(x(start_of(wave + 1).count), band.right()) - gap};
        if (pixels.length() < -2 * gap) return;  // out of sight
        draw_bracket(scene, pixels, band.y + kWaveBracketDrop, kWaveBracketReach, style.color);
        labels.place(scene, pixels.at(0.5), text, style);
    };
    const size_t full = schedule.wave_starts.size() - (schedule.tail_blocks > 0 ? 1 : 0);
    if (schedule.tail_blocks > 0)
        mark(full, tr_n("only the tail: {count} block", "only the tail: {count} blocks", schedule.tail_blocks),
             {{scene.type().body, Face::bold}, theme.emphasis});
    const auto first = static_cast<size_t>(std::ranges::upper_bound(schedule.wave_starts, Nanoseconds{time.from}) -
                                           schedule.wave_starts.begin());
    const auto end = static_cast<size_t>(std::ranges::upper_bound(schedule.wave_starts, Nanoseconds{time.to}) -
                                         schedule.wave_starts.begin());
    if (end - first > kMostMarkedWaves) return;
    for (size_t wave = first - std::min<size_t>(first, 1); wave < std::min(end, full); ++wave) {
        mark(wave, tr("wave {wave}", wave + 1), {{scene.type().label}, theme.muted});
    }
}

/// One SM, large, around the subject's block.
void draw_magnified_sm(Scene& scene, Rect room, const Subject& subject) {
    const Launch& launch = subject.launch;
    const Schedule& schedule = subject.analysis.schedule;
    const uint16_t sm = launch.blocks[subject.block].sm;
    const size_t row = schedule.row_of(sm);
    const double length = std::clamp(kLifetimesMagnified * mean_lifetime(subject), 1.0, schedule.span.count);
    const double end = std::clamp(launch.wall_time(sm, launch.end_of(subject.block)).count + length / 2, length,
                                  schedule.span.count);
    const Message blocks = amount::blocks(schedule.sms[row].blocks);
    draw_heading(
        scene, room, tr("SM {sm}, magnified", sm),
        {tr("it ran {blocks}, and has room for {room} with all their warps", blocks, launch.probed.blocks_per_sm),
         tr("it ran {blocks}", blocks)});
    room.take_left(kWideRowNames);
    room.take_bottom(kAxisHeight);
    draw_time_axis(scene, room, {end - length, end}, {tr("time"), tr("time")});
    SmRows(scene, subject, room, {static_cast<double>(row), static_cast<double>(row + 1)}, {end - length, end})
        .draw();
}

std::optional<Rect> selection_in_timeline(const Subject& subject) {
    if (!subject.state.block && !subject.state.sm) return std::nullopt;
    const Schedule& schedule = subject.analysis.schedule;
    const uint16_t sm = subject.launch.blocks[subject.block].sm;
    const Span life = subject.state.block ? life_of_block(subject) : Span{0, schedule.span.count};
    const double extent = std::max(schedule.span.count, subject.shared_extent);
    return Rect{life.from / extent, share(schedule.row_of(sm), schedule.sms.size()), life.length() / extent,
                share(1, schedule.sms.size())};
}

void draw_timeline(Scene& scene, Rect room, const Subject& subject) {
    const Schedule& schedule = subject.analysis.schedule;
    const auto rows = static_cast<double>(schedule.sms.size());
    const Span time = subject.visible(timeline_extent(subject));
    const bool has_waves = !schedule.starved && schedule.wave_starts.size() > 1;
    Rect key = room.take_bottom(kLegendHeight, scene.space().tight);
    const bool thin =
        room.height / (rows * subject.state.down.length()) / schedule.most_tracks < kThinnestSeenBlock;
    if (thin && !subject.compact)
        draw_magnified_sm(scene, room.take_bottom(room.height * 0.36, scene.space().near), subject);

    room.take_left(kWideRowNames);
    room.take_bottom(kAxisHeight);
    const Rect band = room.take_top(has_waves ? kWavesBand : 0);

    draw_time_axis(scene, room, time,
                   subject.capture.origin == Origin::measured
                       ? Caption{subject.state.slide ? tr("time") : tr("time, in the run with probes"), tr("time")}
                       : Caption{tr("modelled time"), tr("modelled")});
    if (idle_sm_count(subject) > 0) {
        const double tallest =
            kTallestSm + kTallestSmPerWarp * subject.launch.shape.warps_per_block() * schedule.most_tracks;
        const Rect idle = room.take_bottom(
            std::max(kIdleBandHeights.clamp(room.height / (rows + 1)), room.height - rows * tallest),
            scene.space().thin);
        draw_idle_sms(scene, idle.inset(0, scene.space().hair), subject);
    }
    if (has_waves) mark_waves(scene, band, subject, time);
    // By the time one SM fills the plot, about three blocks' lifetimes should.
    const double lifetimes = schedule.span.count / std::max(mean_lifetime(subject), 1.0);
    scene.add_viewport({room, std::max(1.0, timeline_extent(subject) / kFewestVisibleNanoseconds), rows,
                        std::clamp(share(std::log(lifetimes / 3), std::log(rows)), 0.05, 1.0), time.length(), 0,
                        selection_in_timeline(subject)});
    const SmRows plot(scene, subject, room, Span{0, rows}.part(subject.state.down), time);
    plot.draw();
    std::vector<LegendEntry> entries = plot.legend();
    if (const auto& limits = subject.analysis.limits; limits && limits->kind == Limits::Kind::launch_cost)
        entries.push_back({{}, tr("launching takes {time} more, which is not drawn", limits->launch_cost)});
    draw_legend(scene, key, entries);
}

Message timeline_title(const Subject& subject) {
    const Schedule& schedule = subject.analysis.schedule;
    const Message blocks = recorded_blocks(subject.launch, subject.launch.blocks.size());
    const uint32_t sms = subject.capture.device.sm_count;
    const size_t waves = schedule.wave_starts.size();
    if (schedule.starved) {
        return say("title.starved",
                   "Blocks end faster than they start: SMs average {mean} of {room} resident blocks",
                   fmt::format("{:.1f}", schedule.mean_resident / sms), subject.launch.probed.blocks_per_sm);
    }
    if (schedule.tail_share() >= kLeastTitledTail) {
        return say_n(
            "title.tail",
            "{blocks} make {count} full wave and a tail of {tail}, which runs alone for {share} of the time",
            "{blocks} make {count} full waves and a tail of {tail}, which runs alone for {share} of the time",
            blocks, waves - 1, Count{schedule.tail_blocks}, Share{schedule.tail_share()});
    }
    if (subject.launch.shape.has_clusters() && waves == 1)
        return say("title.cluster-together", "A cluster's blocks run together: {seats}",
                   cluster_seats(subject.launch, subject.block));
    if (waves > 1)
        return say("title.waves", "{blocks} go through {sms} in {waves} waves of up to {size}", blocks,
                   amount::sms(sms), Count{waves}, Count{schedule.wave_size});
    const size_t used = schedule.sms.size();
    if (used >= sms)
        return say("title.one-wave", "One wave is enough for {blocks} on {sms}", blocks, amount::sms(sms));
    return subject.launch.blocks.size() == 1
               ? say("title.one-sm", "{block} uses {used} of the {sms} SMs", blocks, used, sms)
               : say("title.few-sms", "{blocks} use {used} of the {sms} SMs", blocks, used, sms);
}

std::optional<Opening> last_to_end(const Analysis& analysis, const ViewState& /*state*/) {
    return Opening{analysis.schedule.last_block};
}

}  // namespace

extern const Panel kTimelinePanel{
    .title = timeline_title, .draw = draw_timeline, .extent = timeline_extent, .opening = last_to_end};

}  // namespace ww::viz
