#include "analysis/overlap.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/numbers.hpp"

namespace ww {
namespace {

using Kind = Activity::Kind;
using Object = Activity::Object;
using Period = Overlap::Period;

/// Events fire a little before the work between them, and a little after.
constexpr Nanoseconds kEventSlack{2000};
/// Nobody hopes to hide a smaller copy.
constexpr uint64_t kTellingBytes = 64 << 10;

bool is_launch(const Activity& one) { return one.kind == Kind::launch || one.kind == Kind::graph; }

bool crosses_to_host(const Activity& one) {
    return one.object == Object::to_device || one.object == Object::to_host;
}

void extend(std::vector<Period>& periods, Period next) {
    if (periods.empty() || periods.back().end < next.start) periods.push_back(next);
    periods.back().end = next.end;
}

/// Work of one process on one GPU. Different processes take turns, whatever their times suggest.
void sweep_device(const std::vector<const Activity*>& work, Origin origin, Overlap& overlap) {
    std::multimap<Nanoseconds, const Activity*> changes;
    for (const Activity* one : work) {
        const Nanoseconds slack = origin == Origin::measured && !one->is_recorded ? kEventSlack : Nanoseconds{};
        if (one->start + slack >= one->end - slack) continue;
        changes.emplace(one->start + slack, one);
        changes.emplace(one->end - slack, one);
    }
    std::set<const Activity*> kernels;
    std::set<const Activity*> copies;
    std::set<const Activity*> accompanied;
    Nanoseconds latest;
    for (const auto& [time, one] : changes) {
        if (time > latest) {
            if (kernels.size() > 1) extend(overlap.together, {latest, time});
            if (kernels.size() > 1) accompanied.insert(kernels.begin(), kernels.end());
            if (std::ranges::any_of(
                    copies, [&](const Activity* copy) { return copy->object != (*copies.begin())->object; }))
                overlap.both_ways = overlap.both_ways + (time - latest);
            if (!copies.empty()) overlap.copying = overlap.copying + (time - latest);
            if (!copies.empty() && !kernels.empty()) extend(overlap.hidden, {latest, time});
        }
        latest = time;
        auto& running = is_launch(*one) ? kernels : copies;
        if ((is_launch(*one) || crosses_to_host(*one)) && running.erase(one) == 0) running.insert(one);
    }
    for (const Activity* one : accompanied) overlap.accompanied.push_back(activity_name(*one));
}

bool fills_gpu(const Capture& capture, const Activity& one) {
    return one.launch != Activity::kNoLaunch &&
           one.shape.blocks() >=
               uint64_t{capture.launches[one.launch].plain.blocks_per_sm} * capture.device.sm_count;
}

Overlap::Cause cause_between(const Capture& capture, const Timeline& timeline, const Activity& first,
                             const Activity& second, const std::set<Nanoseconds>& waits) {
    using enum Overlap::Cause;
    const Timeline::Stream& one = timeline.streams[first.stream];
    const Timeline::Stream& other = timeline.streams[second.stream];
    if (second.start < first.end) return unknown;
    if (timeline.was_serialized && (first.is_recorded || second.is_recorded)) return recording;
    if ((one.is_default && other.is_blocking) || (other.is_default && one.is_blocking)) return default_stream;
    if (first.is_pageable && second.asked + kEventSlack >= first.end) return pageable;
    if (second.asked >= first.end) {
        const auto wait = waits.lower_bound(first.asked);
        return wait != waits.end() && *wait <= second.asked ? host_waited : asked_late;
    }
    return second.kind == Kind::launch && fills_gpu(capture, first) ? full_gpu : unknown;
}

Overlap::Cause commonest_cause(const Capture& capture, const Timeline& timeline) {
    std::set<Nanoseconds> waits;
    for (const Activity& one : timeline.activities) {
        if (one.kind == Kind::wait && one.object != Object::warpwatch) waits.insert(one.start);
    }
    std::map<Overlap::Cause, size_t> votes;
    std::set<uint32_t> streams;
    const Activity* last = nullptr;  // to end, so far
    size_t works = 0;
    bool has_graphs = false;
    for (const Activity& one : timeline.activities) {
        if (!one.is_on_gpu()) continue;
        ++works;
        streams.insert(one.stream);
        has_graphs |= one.is_in_graph || one.kind == Kind::graph;
        if (last != nullptr && last->stream != one.stream &&
            (one.kind == Kind::launch || one.bytes >= kTellingBytes) &&
            (last->kind == Kind::launch || last->bytes >= kTellingBytes) &&
            timeline.streams[last->stream].process == timeline.streams[one.stream].process)
            ++votes[cause_between(capture, timeline, *last, one, waits)];
        if (last == nullptr || one.end > last->end) last = &one;
    }
    if (has_graphs && timeline.was_serialized) return Overlap::Cause::recording;
    if (streams.size() == 1 && works > 1 && !has_graphs) return Overlap::Cause::one_stream;
    if (votes.contains(Overlap::Cause::recording)) return Overlap::Cause::recording;
    return votes.empty() ? Overlap::Cause::unknown
                         : std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

Message kernels_clause(const Overlap& overlap) {
    const std::vector<std::string>& names = overlap.accompanied;
    const Nanoseconds time = total_of(overlap.together);
    if (names.size() == 2 && names[0] != names[1])
        return say("overlap.pair", "{first} and {second} overlap for {time}", names[0], names[1], time);
    if (std::ranges::count(names, names[0]) == std::ssize(names))
        return say("overlap.same", "{launches} launches of {kernel} overlap for {time}", Count{names.size()},
                   names[0], time);
    return say("overlap.many", "{launches} launches overlap for {time}", Count{names.size()}, time);
}

}  // namespace

Nanoseconds total_of(const std::vector<Period>& periods) {
    Nanoseconds sum;
    for (const Period& period : periods) sum = sum + period.length();
    return sum;
}

Overlap find_overlap(const Capture& capture, const Timeline& timeline) {
    Overlap overlap{.cause = commonest_cause(capture, timeline), .is_partial = timeline.left_out > 0};
    std::map<std::pair<uint32_t, uint32_t>, std::vector<const Activity*>> devices;
    std::optional<Period> whole;
    for (const Activity& one : timeline.activities) {
        if (!one.is_on_gpu()) continue;
        devices[{timeline.streams[one.stream].process, timeline.streams[one.stream].gpu}].push_back(&one);
        overlap.launches += is_launch(one) ? 1 : 0;
        overlap.has_large_copies |= crosses_to_host(one) && one.bytes >= kTellingBytes;
        if (!whole) whole = {one.start, one.end};
        if (one.start > whole->end) overlap.gaps.push_back({whole->end, one.start});
        whole->end = std::max(whole->end, one.end);
    }
    overlap.span = whole.value_or(Period{}).length();
    for (const auto& [device, work] : devices) {
        Overlap own;
        sweep_device(work, capture.origin, own);
        overlap.together.insert(overlap.together.end(), own.together.begin(), own.together.end());
        overlap.hidden.insert(overlap.hidden.end(), own.hidden.begin(), own.hidden.end());
        overlap.accompanied.insert(overlap.accompanied.end(), own.accompanied.begin(), own.accompanied.end());
        overlap.copying = overlap.copying + own.copying;
        overlap.both_ways = overlap.both_ways + own.both_ways;
    }
    // There is little left to explain.
    const bool is_mostly_hidden = 2 * total_of(overlap.hidden).count > overlap.copying.count;
    if (overlap.cause != Overlap::Cause::recording &&
        (is_mostly_hidden || overlap.accompanied.size() == overlap.launches))
        overlap.cause = Overlap::Cause::unknown;
    return overlap;
}

Message summary_of(const Overlap& overlap) {
    // Less copying than this is not what a program's timeline is about.
    constexpr double kTellingCopies = 0.1;
    constexpr double kTellingGaps = 0.5;
    if (overlap.launches == 0) return say("overlap.no-launches", "No launch is on the timeline");
    const Nanoseconds idle = total_of(overlap.gaps);
    const bool has_copies =
        overlap.has_large_copies && overlap.copying.count >= kTellingCopies * (overlap.span - idle).count;
    List clauses{List::Style::clauses};
    const bool is_of_copies = has_copies && total_of(overlap.hidden) > total_of(overlap.together);
    if (!overlap.accompanied.empty()) {
        clauses.items.emplace_back(kernels_clause(overlap));
        if (const size_t alone = overlap.launches - overlap.accompanied.size(); alone > 0 && !is_of_copies)
            clauses.items.emplace_back(say_n("overlap.alone", "{count} other overlaps with none",
                                             "{count} others overlap with none", alone));
    } else {
        clauses.items.emplace_back(say_n("overlap.in-turn", "{count} launch has the GPU to itself",
                                         "{count} launches run one after another", overlap.launches));
    }
    if (has_copies && overlap.both_ways > total_of(overlap.hidden)) {
        clauses.items.emplace_back(
            say("overlap.both-ways", "copies run both ways at once for {time}", overlap.both_ways));
    } else if (has_copies && !overlap.hidden.empty()) {
        clauses.items.insert(is_of_copies ? clauses.items.begin() : clauses.items.end(),
                             say("overlap.hidden", "{share} of the copying is hidden behind kernels",
                                 Share{share(total_of(overlap.hidden).count, overlap.copying.count)}));
    } else if (overlap.accompanied.empty() && idle.count > kTellingGaps * overlap.span.count) {
        clauses.items.emplace_back(say("overlap.idle", "the GPU is idle for {share} of the time",
                                       Share{share(idle.count, overlap.span.count)}));
    } else if (has_copies) {
        clauses.items.emplace_back(say("overlap.none-hidden", "no copy is hidden behind a kernel"));
    }
    return overlap.is_partial ? say("overlap.partial", "In the part that was timed: {summary}", clauses)
                              : verbatim(clauses);
}

Message explanation_of(const Overlap& overlap) {
    switch (overlap.cause) {
        case Overlap::Cause::one_stream:
            return say("overlap.one-stream", "All the work is in one stream, which runs it in order.");
        case Overlap::Cause::recording:
            return say("overlap.recording",
                       "Each recorded launch was given the GPU to itself. Record with --overlap to see what runs "
                       "at once.");
        case Overlap::Cause::default_stream:
            return say("overlap.default-stream",
                       "The default stream waits for the other streams, and they wait for it.");
        case Overlap::Cause::pageable:
            return say("overlap.pageable",
                       "A copy of pageable memory holds the host up. Memory from cudaMallocHost does not.");
        case Overlap::Cause::host_waited:
            return say("overlap.host-waited", "The host waits for one stream before it gives the next its work.");
        case Overlap::Cause::asked_late:
            return say("overlap.asked-late", "Work in one stream ends before the host has asked for the next.");
        case Overlap::Cause::full_gpu:
            return say("overlap.full-gpu", "A launch that fills every SM leaves no room for the next.");
        case Overlap::Cause::unknown: break;
    }
    return {};
}

std::string_view key_of(Overlap::Cause cause) {
    return std::array{"",         "one-stream",  "recording",  "default-stream",
                      "pageable", "host-waited", "asked-late", "full-gpu"}[static_cast<size_t>(cause)];
}

std::string stream_name(const Timeline& timeline, size_t stream) {
    const Timeline::Stream& own = timeline.streams[stream];
    std::string name = own.is_default ? tr("default stream") : tr("stream {number}", stream);
    const auto differs = [&](auto Timeline::Stream::* part) {
        return std::ranges::any_of(timeline.streams,
                                   [&](const Timeline::Stream& other) { return other.*part != own.*part; });
    };
    if (differs(&Timeline::Stream::gpu)) name = tr("GPU {gpu}, {stream}", own.gpu, name);
    return differs(&Timeline::Stream::process) ? tr("process {process}, {stream}", own.process, name) : name;
}

std::string activity_name(const Activity& activity) {
    const ByteSize size{activity.bytes};
    if (activity.kind == Kind::fill) return tr("memset of {size}", size);
    if (activity.kind == Kind::graph) return tr("CUDA graph");
    switch (activity.object) {
        case Object::to_device: return tr("{size} to the device", size);
        case Object::to_host: return tr("{size} to the host", size);
        case Object::on_device: return tr("{size} within the device", size);
        case Object::on_host: return tr("{size} within the host", size);
        case Object::device: return tr("waits for the device");
        case Object::stream: return tr("waits for a stream");
        case Object::event: return tr("waits for an event");
        case Object::copy: return tr("waits for a copy");
        case Object::warpwatch: return tr("held up by warpwatch");
        case Object::none: break;
    }
    return activity.name;
}

}  // namespace ww
