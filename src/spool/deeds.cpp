#include "spool/deeds.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/text.hpp"
#include "capture/note.hpp"

namespace ww {
namespace {

bool is_pause(const Deed& deed) { return deed.object == Activity::Object::warpwatch; }

std::string name_in(const Deed& deed) { return printable({deed.name.begin(), std::ranges::find(deed.name, '\0')}); }

/// A clock that stands still while warpwatch holds a program up and no GPU has any of its work.
class ProgramClock {
public:
    explicit ProgramClock(const std::vector<Deed>& deeds) {
        std::map<Nanoseconds, std::pair<int, int>> changes;  // in the number of pauses, and of works
        for (const Deed& deed : deeds) {
            if (!is_pause(deed) && deed.kind >= Activity::Kind::wait) continue;
            ++(is_pause(deed) ? changes[deed.start].first : changes[deed.start].second);
            --(is_pause(deed) ? changes[deed.end].first : changes[deed.end].second);
            if (!is_pause(deed)) origin_ = std::min({origin_, deed.asked, deed.start});
        }
        std::pair<int, int> open;
        Nanoseconds latest = origin_;
        for (const auto& [time, change] : changes) {
            if (time > latest && open.first > 0 && open.second == 0) {
                cuts_[latest] = {time - latest, cut_out_};
                cut_out_ = cut_out_ + (time - latest);
            }
            latest = std::max(latest, time);
            open = {open.first + change.first, open.second + change.second};
        }
    }

    Nanoseconds cut_out() const { return cut_out_; }

    Nanoseconds operator()(Nanoseconds time) const {
        Nanoseconds since = time - origin_;
        if (const auto next = cuts_.upper_bound(time); next != cuts_.begin()) {
            const auto& [start, cut] = *std::prev(next);
            since = since - cut.earlier - std::min(cut.length, time - start);
        }
        return {std::max(std::round(since.count), 0.0)};
    }

private:
    struct Cut {
        Nanoseconds length;
        Nanoseconds earlier;  ///< that of all those before it
    };

    Nanoseconds origin_{INFINITY};
    Nanoseconds cut_out_;
    std::map<Nanoseconds, Cut> cuts_;  ///< by their starts
};

/// Numbers things as they first appear.
template <class Key>
uint32_t number_in(std::map<Key, uint32_t>& numbers, const Key& key) {
    return numbers.try_emplace(key, static_cast<uint32_t>(numbers.size())).first->second;
}

void take_time(const Deed& deed, const EntryPlaces& places, Capture& capture) {
    const Nanoseconds time = std::max(deed.end - deed.start, Nanoseconds{1});
    if (const auto place = places.launches.find(deed.entry); place != places.launches.end() && deed.is_plain_run) {
        const Launch& latest = capture.launches[place->second];
        for (Launch& launch : capture.launches) {
            if (launch.kernel != latest.kernel || launch.shape != latest.shape ||
                launch.arguments != latest.arguments)
                continue;
            if (!launch.plain_time.known()) launch.notes.push_back(note("note.timed-by-others"));
            if (launch.has_note("note.timed-by-others")) launch.plain_time.runs.push_back(time);
        }
    }
    if (const auto place = places.unrecorded.find(deed.entry);
        place != places.unrecorded.end() && deed.resources.blocks_per_sm > 0) {
        constexpr size_t kMostTimes = 64;
        Unrecorded& launch = capture.unrecorded[place->second];
        launch.resources = deed.resources;
        if (launch.time.runs.size() < kMostTimes) launch.time.runs.push_back(time);
    }
}

void note_unread(const Deed& deed, Capture& capture) {
    const Unrecorded unread{.kernel = name_in(deed), .shape = deed.shape, .reason = note("skipped.unread")};
    const auto same = std::ranges::find_if(capture.unrecorded, [&](const Unrecorded& other) {
        return other.kernel == unread.kernel && other.reason == unread.reason;
    });
    same == capture.unrecorded.end() ? capture.unrecorded.push_back(unread) : static_cast<void>(++same->count);
}

Timeline timeline_of(std::vector<Deed> deeds, const EntryPlaces& places) {
    const auto first =
        std::ranges::find_if(deeds, [](const Deed& deed) { return deed.kind < Activity::Kind::wait; });
    if (first == deeds.end()) return {};
    const ProgramClock clock(deeds);
    Timeline timeline{.streams = {{.gpu = first->lane.gpu, .is_default = true}}, .cut_out = clock.cut_out()};
    std::map<uint32_t, uint32_t> processes{{first->lane.process, 0}};
    std::map<std::tuple<uint32_t, uint32_t, uint64_t>, uint32_t> streams{
        {{first->lane.process, first->lane.gpu, 0}, 0}};
    std::map<int32_t, uint32_t> threads;
    std::ranges::stable_sort(deeds, {}, &Deed::asked);
    for (const Deed& deed : deeds) {
        Activity activity{.kind = deed.kind,
                          .object = deed.object,
                          .asked = clock(deed.asked),
                          .start = clock(deed.start),
                          .end = clock(deed.end),
                          .name = name_in(deed),
                          .shape = deed.shape,
                          .bytes = deed.bytes,
                          .is_in_graph = deed.is_in_graph,
                          .is_pageable = deed.is_pageable};
        if (!activity.is_on_gpu() && activity.start == activity.end) continue;
        activity.thread = number_in(threads, deed.thread);
        if (activity.is_on_gpu())
            activity.stream =
                number_in(streams, {deed.lane.process, deed.lane.gpu, deed.lane.is_default ? 0 : deed.stream});
        if (activity.stream == timeline.streams.size())
            timeline.streams.emplace_back(deed.lane).process = number_in(processes, deed.lane.process);
        if (const auto place = places.launches.find(deed.entry); place != places.launches.end()) {
            activity.launch = place->second;
            activity.is_recorded = deed.is_recorded;
        }
        timeline.was_serialized |= deed.is_serialized;
        timeline.activities.push_back(std::move(activity));
    }
    std::ranges::stable_sort(timeline.activities, {}, &Activity::start);
    return timeline;
}

}  // namespace

void Deed::set_name(std::string_view text) {
    size_t length = std::min(text.size(), name.size() - 1);
    while (length < text.size() && length > 0 && (static_cast<uint8_t>(text[length]) & 0xC0) == 0x80)
        --length;  // not inside a character
    text.copy(name.data(), length);
}

void Deed::finish(Nanoseconds from, Nanoseconds to) {
    start = from;
    end = std::max(from, to);
    std::atomic_ref(is_done).store(true);
}

Deed* DeedTable::add(const Deed& deed) {
    const uint64_t number = std::atomic_ref(count)++;
    return number < kMostDeeds ? &(deeds[number] = deed) : nullptr;
}

void add_deeds(const DeedTable& table, const EntryPlaces& places, Capture& capture) {
    std::vector<Deed> shown;
    uint64_t works = 0;
    for (const Deed& deed : std::span(table.deeds).first(std::min(table.count, DeedTable::kMostDeeds))) {
        if (deed.is_recorded && !places.launches.contains(deed.entry)) note_unread(deed, capture);
        if (!deed.is_done) continue;
        take_time(deed, places, capture);
        if (deed.is_on_timeline) shown.push_back(deed);
        works += deed.is_on_timeline && deed.kind < Activity::Kind::wait ? 1 : 0;
    }
    capture.timeline = timeline_of(std::move(shown), places);
    capture.timeline.left_out = table.works - std::min(works, table.works);
}

}  // namespace ww
