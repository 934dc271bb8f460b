#include "views/playhead.hpp"

#include <algorithm>
#include <cmath>

namespace ww::viz {
namespace {

enum class Scope { launch, block, warp };

Scope scope_of(View view) {
    if (view == View::lanes || view == View::memory || view == View::banks) return Scope::warp;
    return view == View::barriers ? Scope::block : Scope::launch;
}

}  // namespace

std::optional<Cycles> playhead_on(const Subject& subject, size_t block) {
    if (!subject.state.playhead) return std::nullopt;
    return Cycles{
        std::llround(subject.state.playhead->count * subject.launch.clocks.ghz[subject.launch.blocks[block].sm])};
}

Span playback_span(const Subject& subject, View view) {
    const Launch& launch = subject.launch;
    if (scope_of(view) == Scope::launch) return {0, subject.analysis.schedule.span.count};
    const Warp& warp = launch.warps[subject.warp_position()];
    const bool whole_block = scope_of(view) == Scope::block;
    const uint16_t sm = launch.blocks[subject.block].sm;
    const double from = launch.wall_time(sm, whole_block ? launch.start_of(subject.block) : warp.start).count;
    return {from,
            std::max(from + 1, launch.wall_time(sm, whole_block ? launch.end_of(subject.block) : warp.end).count)};
}

std::optional<Nanoseconds> neighbouring_event(const Subject& subject, View view, Nanoseconds time, int direction) {
    const Launch& launch = subject.launch;
    std::optional<Nanoseconds> nearest;
    const auto offer = [&](Nanoseconds moment) {
        const double ahead = (moment - time).count * direction;
        if (ahead > 1e-3 && (!nearest || ahead < (*nearest - time).count * direction)) nearest = moment;
    };
    if (scope_of(view) == Scope::launch) {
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
    const bool about_memory = view == View::memory || view == View::banks;
    const auto warps = launch.warps_of(subject.block);
    for (const Warp& warp : scope_of(view) == Scope::block ? warps : warps.subspan(subject.warp, 1)) {
        offer_stamp(warp.start);
        offer_stamp(warp.end);
        for (const Event& event : launch.events_of(warp)) {
            const Site& site = launch.site_of(event);
            if (site.kind == SiteKind::barrier && !about_memory) offer_stamp(event.release());
            const bool shows =
                about_memory ? site.kind == SiteKind::access && is_shared(event.address()) == (view == View::banks)
                             : (view == View::barriers ? site.kind == SiteKind::barrier : !site.has_addresses());
            if (shows) offer_stamp(event.time);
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
    return *now < record.start ? mix(theme.background, color, 0.16) : theme.exited;
}

void draw_selection(Scene& scene, const Rect& rect) {
    scene.box(rect.inset(-2), {.stroke = scene.theme().background, .stroke_width = 5, .radius = 4});
    scene.box(rect.inset(-2), {.stroke = scene.theme().ink, .stroke_width = 3, .radius = 4});
}

}  // namespace ww::viz
