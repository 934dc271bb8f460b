#include "views/parts/playhead.hpp"

#include <algorithm>
#include <cmath>

namespace ww::viz {
namespace {

/// Never empty, so that it can be played through.
Span wall_span(const Subject& subject, Cycles start, Cycles end) {
    const uint16_t sm = subject.launch.blocks[subject.block].sm;
    const double from = subject.launch.wall_time(sm, start).count;
    return {from, std::max(from + 1, subject.launch.wall_time(sm, end).count)};
}

}  // namespace

std::optional<Cycles> playhead_on(const Subject& subject, size_t block) {
    if (!subject.state.playhead) return std::nullopt;
    return Cycles{
        std::llround(subject.state.playhead->count * subject.launch.clocks.ghz[subject.launch.blocks[block].sm])};
}

Span life_of_block(const Subject& subject) {
    return wall_span(subject, subject.launch.start_of(subject.block), subject.launch.end_of(subject.block));
}

Span playback_span(const Subject& subject) {
    switch (subject.view.scope) {
        case Scope::launch: return {0, subject.analysis.schedule.span.count};
        case Scope::block: return life_of_block(subject);
        case Scope::warp: break;
    }
    const Warp& warp = subject.launch.warps[subject.warp_position()];
    return wall_span(subject, warp.start, warp.end);
}

std::optional<Nanoseconds> neighbouring_event(const Subject& subject, Nanoseconds time, int direction) {
    constexpr double kSameMoment = 1e-3;  // nanoseconds; far less than a cycle
    const Launch& launch = subject.launch;
    std::optional<Nanoseconds> nearest;
    const auto offer = [&](Nanoseconds moment) {
        const double ahead = (moment - time).count * direction;
        if (ahead > kSameMoment && (!nearest || ahead < (*nearest - time).count * direction)) nearest = moment;
    };
    if (subject.view.scope == Scope::launch) {
        for (const SmSchedule& sm : subject.analysis.schedule.sms) {
            for (const Track& track : sm.tracks) {
                const auto here = std::ranges::lower_bound(track, time, {}, &Stay::end) - track.begin();
                for (auto i = std::max<ptrdiff_t>(here - 1, 0); i < std::min(here + 2, std::ssize(track)); ++i) {
                    offer(track[i].start);
                    offer(track[i].end);
                }
            }
        }
        return nearest;
    }
    const auto offer_stamp = [&](Cycles stamp) { offer(launch.wall_time(launch.blocks[subject.block].sm, stamp)); };
    const auto shows = subject.view.panel->shows;
    const auto warps = launch.warps_of(subject.block);
    for (const Warp& warp : subject.view.scope == Scope::block ? warps : warps.subspan(subject.warp, 1)) {
        offer_stamp(warp.start);
        offer_stamp(warp.end);
        for (const Event& event : launch.events_of(warp)) {
            const Site& site = launch.site_of(event);
            if (shows == nullptr || !shows(site, event)) continue;
            offer_stamp(event.time);
            if (site.waits()) offer_stamp(event.release());
        }
    }
    return nearest;
}

const Event* event_at_playhead(const Subject& subject) {
    const std::optional<Cycles> now = playhead_on(subject, subject.block);
    const Warp& warp = subject.launch.warps[subject.warp_position()];
    if (!now || *now > warp.end) return nullptr;
    const auto events = subject.launch.events_of(warp);
    const auto after = std::ranges::upper_bound(events, *now, {}, &Event::time);
    return after == events.begin() ? nullptr : &*(after - 1);
}

void draw_playhead(Scene& scene, const Rect& plot, double x) {
    const double left = std::clamp(x, plot.x, plot.right());
    scene.box({left, plot.y, plot.right() - left, plot.height}, {.fill = scene.theme().background.faded(0.78F)});
    if (std::abs(x - left) > 1) return;
    scene.line({left, plot.y - 4}, {left, plot.bottom() + 4}, scene.theme().ink, 3);
    scene.add(Area{{{left - 9, plot.y - 10}, {left + 9, plot.y - 10}, {left, plot.y + 2}}, scene.theme().ink});
}

Color at_playhead(const Theme& theme, const Subject& subject, size_t block, uint32_t warp, Color color) {
    const std::optional<Cycles> now = playhead_on(subject, block);
    const Warp& record = subject.launch.warps_of(block)[warp];
    if (!now || (record.start <= *now && *now < record.end)) return color;
    return *now < record.start ? mix(theme.background, color, kNotYetTint) : theme.exited;
}

void draw_selection(Scene& scene, const Rect& rect) {
    scene.box(rect.inset(-scene.space().hair),
              {.stroke = scene.theme().background, .stroke_width = 5, .radius = 4});
    scene.box(rect.inset(-scene.space().hair), {.stroke = scene.theme().ink, .stroke_width = 3, .radius = 4});
}

}  // namespace ww::viz
