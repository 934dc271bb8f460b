// The timeline view: which SM ran which block, and when.
#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"
#include "views/playhead.hpp"
#include "views/sm_rows.hpp"

namespace ww::viz {
namespace {

constexpr double kNames = 100;

double timeline_extent(const Subject& subject) { return subject.analysis.schedule.span.count; }

double mean_lifetime(const Subject& subject) {
    return share(subject.analysis.schedule.mean_resident * timeline_extent(subject), subject.launch.blocks.size());
}

void mark_waves(Scene& scene, const Rect& band, const Subject& subject, Span time) {
    const Theme& theme = scene.theme();
    const Schedule& schedule = subject.analysis.schedule;
    const Scale x{time, {band.x, band.right()}};
    LabelRow labels({band.x, band.y, band.width, 26});
    const auto mark = [&](size_t wave, const std::string& text, const TextStyle& style) {
        const Nanoseconds end =
            wave + 1 < schedule.wave_starts.size() ? schedule.wave_starts[wave + 1] : schedule.span;
        const Span pixels{std::max(x(schedule.wave_starts[wave].count), band.x) + 2,
                          std::min(x(end.count), band.right()) - 2};
        if (pixels.length() < -4) return;
        draw_bracket(scene, pixels, band.y + 31, 7, style.color);
        labels.place(scene, pixels.at(0.5), text, style);
    };
    const size_t full = schedule.wave_starts.size() - (schedule.tail_blocks > 0 ? 1 : 0);
    if (schedule.tail_blocks > 0)
        mark(full, "tail: " + counted(schedule.tail_blocks, "block"), {{22, Face::bold}, theme.emphasis});
    const auto first = static_cast<size_t>(std::ranges::upper_bound(schedule.wave_starts, Nanoseconds{time.from}) -
                                           schedule.wave_starts.begin());
    const auto end = static_cast<size_t>(std::ranges::upper_bound(schedule.wave_starts, Nanoseconds{time.to}) -
                                         schedule.wave_starts.begin());
    if (end - first > kMostMarkedWaves) return;
    for (size_t wave = first - std::min<size_t>(first, 1); wave < std::min(end, full); ++wave) {
        mark(wave, fmt::format("wave {}", wave + 1), {{20}, theme.muted});
    }
}

/// One SM, large, around the subject's block.
void draw_magnified_sm(Scene& scene, Rect room, const Subject& subject) {
    const Launch& launch = subject.launch;
    const Schedule& schedule = subject.analysis.schedule;
    const uint16_t sm = launch.blocks[subject.block].sm;
    const size_t row = schedule.row_of(sm);
    const double length = std::clamp(8 * mean_lifetime(subject), 1.0, schedule.span.count);
    const double end = std::clamp(launch.wall_time(sm, launch.end_of(subject.block)).count + length / 2, length,
                                  schedule.span.count);
    draw_heading(scene, room, fmt::format("SM {}, magnified", sm),
                 fmt::format("it ran {}, and has room for {} with all their warps",
                             counted(schedule.sms[row].blocks, "block"), launch.probed.blocks_per_sm));
    room.take_left(kNames);
    room.take_bottom(kAxisHeight);
    draw_time_axis(scene, room, {end - length, end}, "time");
    SmRows(scene, subject, room, {static_cast<double>(row), static_cast<double>(row + 1)}, {end - length, end})
        .draw();
}

std::optional<Rect> selection_in_timeline(const Subject& subject) {
    if (!subject.state.block && !subject.state.sm) return std::nullopt;
    const Schedule& schedule = subject.analysis.schedule;
    const uint16_t sm = subject.launch.blocks[subject.block].sm;
    const Span life = subject.state.block ? playback_span(subject, View::barriers) : Span{0, schedule.span.count};
    const double extent = std::max(schedule.span.count, subject.shared_extent);
    return Rect{life.from / extent, share(schedule.row_of(sm), schedule.sms.size()), life.length() / extent,
                share(1, schedule.sms.size())};
}

void draw_timeline(Scene& scene, Rect room, const Subject& subject) {
    const Theme& theme = scene.theme();
    const Schedule& schedule = subject.analysis.schedule;
    const auto rows = static_cast<double>(schedule.sms.size());
    const Span time = subject.visible(timeline_extent(subject));
    const bool has_waves = !schedule.starved && schedule.wave_starts.size() > 1;
    Rect key = room.take_bottom(kLegendHeight, 6);
    const bool alternates =
        shows_waves(schedule) && schedule.wave_starts.size() > (schedule.tail_blocks > 0 ? 2 : 1);
    std::vector<LegendEntry> entries{
        {{.fill = theme.running}, alternates ? "block of an odd wave" : "resident block"}};
    if (alternates) entries.push_back({{.fill = theme.nth(1)}, "of an even wave"});
    if (schedule.tail_blocks > 0) entries.push_back({{.fill = theme.emphasis}, "of the tail"});
    draw_legend(scene, key, entries);
    const bool thin = room.height / (rows * subject.state.down.length()) / schedule.most_tracks < 9;
    if (thin)
        draw_legend(
            scene, key,
            {{{},
              scene.pooled_legend() ? "paler where an SM holds fewer blocks"
                                    : fmt::format("paler where an SM holds fewer than {}", schedule.most_tracks)}});
    if (thin && !subject.compact) draw_magnified_sm(scene, room.take_bottom(room.height * 0.36, 10), subject);

    room.take_left(kNames);
    room.take_bottom(kAxisHeight);
    const Rect band = room.take_top(has_waves ? 44 : 0);
    const bool shows_idle = schedule.sms.size() < subject.capture.device.sm_count;
    draw_time_axis(scene, room, time,
                   subject.capture.origin == Origin::measured ? "time, in the run with probes" : "modelled time");
    if (shows_idle) {
        const double tallest = 180 + 12.0 * subject.launch.shape.warps_per_block() * schedule.most_tracks;
        const Rect idle = room.take_bottom(
            std::max(std::clamp(room.height / (rows + 1), 40.0, 64.0), room.height - rows * tallest), 4);
        scene.box(idle.inset(0, 2), {.fill = theme.panel, .stroke = theme.rule, .dashed = true});
        const uint64_t count = subject.capture.device.sm_count - schedule.sms.size();
        scene.text_in(idle,
                      counted(count, "other SM") +
                          (subject.launch.has_every_block() ? " stayed idle" : " ran no recorded block"),
                      {{22}, theme.muted, Align::center});
    }
    if (has_waves) mark_waves(scene, band, subject, time);
    // By the time one SM fills the plot, about three blocks' lifetimes should.
    const double lifetimes = schedule.span.count / std::max(mean_lifetime(subject), 1.0);
    scene.add_viewport({room, std::max(1.0, timeline_extent(subject) / 20), rows,
                        std::clamp(share(std::log(lifetimes / 3), std::log(rows)), 0.05, 1.0), time.length(), 0,
                        selection_in_timeline(subject)});
    SmRows(scene, subject, room, Span{0, rows}.part(subject.state.down), time).draw();
}

std::string timeline_title(const Subject& subject) {
    const Schedule& schedule = subject.analysis.schedule;
    const std::string blocks =
        counted(subject.launch.blocks.size(), subject.launch.has_every_block() ? "block" : "recorded block");
    const uint32_t sms = subject.capture.device.sm_count;
    const size_t waves = schedule.wave_starts.size();
    if (schedule.starved) {
        return fmt::format("Blocks end faster than they start: SMs average {:.1f} of {} resident blocks",
                           schedule.mean_resident / sms, subject.launch.probed.blocks_per_sm);
    }
    if (schedule.tail_share() >= 0.08) {
        return fmt::format("{} make {} and a tail of {}, which spans {} of the run", blocks,
                           counted(waves - 1, "full wave"), grouped(schedule.tail_blocks),
                           percent(schedule.tail_share()));
    }
    if (waves > 1)
        return fmt::format("{} pass through {} in {} waves of up to {}", blocks, counted(sms, "SM"), grouped(waves),
                           grouped(schedule.wave_size));
    if (schedule.sms.size() < sms) {
        return fmt::format("{} {} {} of the {} SMs", blocks, subject.launch.blocks.size() == 1 ? "uses" : "use",
                           schedule.sms.size(), sms);
    }
    return fmt::format("One wave is enough for {} on {}", blocks, counted(sms, "SM"));
}

}  // namespace

const Panel kTimelinePanel{timeline_title, timeline_extent, draw_timeline};

}  // namespace ww::viz
