#include "analysis/program_schedule.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/provenance.hpp"

namespace ww {
namespace {

Timeline timeline_of(const Capture& capture) {
    if (capture.is_program || capture.launches.size() != 1) return capture.timeline;
    const Launch& launch = capture.launches[0];
    return {.streams = {{.is_default = true}},
            .activities = {{.end = launch.span(),
                            .name = launch.kernel,
                            .shape = launch.shape,
                            .launch = 0,
                            .is_recorded = true}}};
}

/// Into the first row that is free. `slack` is the overlap that is put down to how they were timed.
void add_to_rows(std::vector<ProgramSchedule::Row>& rows, const Timeline& timeline, uint32_t activity,
                 Nanoseconds slack) {
    const auto free = std::ranges::find_if(rows, [&](const ProgramSchedule::Row& row) {
        return timeline.activities[row.back()].end - slack <= timeline.activities[activity].start;
    });
    (free == rows.end() ? rows.emplace_back() : *free).push_back(activity);
}

Nanoseconds end_of(const ProgramSchedule::Visit& visit) {
    Nanoseconds last;
    for (const Track& track : visit.tracks) last = std::max(last, track.back().end);
    return last;
}

void add_visit(ProgramSchedule::Sm& sm, ProgramSchedule::Visit visit, Nanoseconds origin) {
    for (Track& track : visit.tracks) {
        for (Stay& stay : track) stay = {origin + stay.start, origin + stay.end, stay.block, stay.wave};
    }
    // Launches that only meet at their tails each have the SM's whole height.
    const Nanoseconds middle{(visit.tracks[0][0].start + visit.tracks[0][0].end).count / 2};
    std::vector<ProgramSchedule::Visit*> met;
    for (ProgramSchedule::Visit& other : sm.visits) {
        if (end_of(other) > middle) met.push_back(&other);
    }
    const auto own = static_cast<uint32_t>(visit.tracks.size());
    std::ranges::sort(met, {}, &ProgramSchedule::Visit::first_track);
    for (const ProgramSchedule::Visit* other : met) {
        if (other->first_track < visit.first_track + own)
            visit.first_track =
                std::max(visit.first_track, other->first_track + static_cast<uint32_t>(other->tracks.size()));
        visit.all_tracks = std::max(visit.all_tracks, other->all_tracks);
    }
    visit.all_tracks = std::max(visit.all_tracks, visit.first_track + own);
    for (ProgramSchedule::Visit* other : met) other->all_tracks = visit.all_tracks;
    sm.tracks = std::max(sm.tracks, visit.all_tracks);
    sm.visits.push_back(std::move(visit));
}

}  // namespace

ProgramSchedule::ProgramSchedule(const Capture& whole)
    : capture(whole),
      timeline(timeline_of(whole)),
      overlap(find_overlap(whole, timeline)),
      streams(timeline.streams.size()) {
    const std::vector<Activity>& all = timeline.activities;
    std::vector<uint32_t> outermost_first;
    for (uint32_t i = 0; i < all.size(); ++i) {
        const Activity& one = all[i];
        if (one.kind == Activity::Kind::range) outermost_first.push_back(i);
        if (one.kind == Activity::Kind::wait) add_to_rows(waits, timeline, i, {});
        if (!one.is_on_gpu()) continue;
        end = std::max(end, one.end);
        add_to_rows(streams[one.stream], timeline, i,
                    one.is_in_graph ? Nanoseconds{one.length().count / 10} : Nanoseconds{INFINITY});
        if (!one.is_recorded) continue;
        for (SmSchedule& sm : make_schedule(whole.device, whole.launches[one.launch]).sms)
            add_visit(sms[{timeline.streams[one.stream].gpu, sm.sm}], {i, 0, std::move(sm.tracks)}, one.start);
    }
    std::ranges::sort(outermost_first, {}, [&](uint32_t i) { return std::pair(all[i].start, -all[i].end.count); });
    for (const uint32_t range : outermost_first) add_to_rows(ranges, timeline, range, {});
}

Message provenance(const ProgramSchedule& program) {
    const Timeline& timeline = program.timeline;
    List parts{List::Style::dots, {origin_of(program.capture)}};
    const auto has_work = [&](bool is_recorded) {
        return std::ranges::any_of(timeline.activities, [&](const Activity& one) {
            return one.is_on_gpu() && one.is_recorded == is_recorded;
        });
    };
    if (program.capture.origin == Origin::measured) {
        if (has_work(true))
            parts.items.emplace_back(say("provenance.probed-lengths", "recorded launches ran with probes"));
        if (has_work(false))
            parts.items.emplace_back(
                say("provenance.between-events", "other work is timed between events, which adds a few µs"));
    } else if (program.capture.is_program) {
        parts.items.emplace_back(say("provenance.no-host-time", "the host's own code takes no time"));
    }
    if (timeline.cut_out.count > 0)
        parts.items.emplace_back(
            say("provenance.cut-out", "{time} of warpwatch's own is cut out", timeline.cut_out));
    if (timeline.left_out > 0)
        parts.items.emplace_back(say_n("provenance.left-out", "{count} more piece of work is not shown",
                                       "{count} more pieces of work are not shown", timeline.left_out));
    return verbatim(parts);
}

}  // namespace ww
