#include "views/parts/lane_title.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/splits.hpp"
#include "analysis/stretches.hpp"
#include "capture/amounts.hpp"
#include "views/parts/absences.hpp"

namespace ww::viz {
namespace {

Message unsplit_title(const Subject& subject) {
    const Message never =
        subject.launch.warps[subject.warp_position()].truncated
            ? say("title.never-splits-recorded", "Warp {warp} never splits while recorded", subject.warp)
            : say("title.never-splits", "Warp {warp} never splits", subject.warp);
    const auto& findings = subject.analysis.findings;
    if (const auto removed = std::ranges::find(findings, kind_named("branch-removed"), &Finding::kind);
        removed != findings.end())
        return say("title.branch-removed", "{statement}: the compiler turned the if on {line} into a select", never,
                   subject.capture.place_of(removed->line));
    const uint32_t lanes = lane_count(subject.launch.shape.lanes_of(subject.warp));
    if (lanes == kWarpSize) return say("title.all-lanes", "{statement}: all 32 lanes run together", never);
    return say_n("title.few-lanes", "{statement}, but only {count} of its 32 lanes holds a thread",
                 "{statement}, but only {count} of its 32 lanes hold a thread", never, lanes);
}

/// Empty unless every split of the warp is a guard's.
Message guard_title(const Subject& subject, const std::map<uint32_t, uint64_t>& splits, SourceLine busiest) {
    std::map<SourceLine, Splits> lines;
    for (const auto& [site, count] : splits) lines.try_emplace(subject.launch.sites[site].where);
    add_splits(subject.launch, subject.warp_position(), lines);
    if (!std::ranges::all_of(lines, [](const auto& entry) { return entry.second.is_guard(); })) return {};
    const LaneMask workers = lines[busiest].workers;
    const Message line = subject.capture.place_of(busiest);
    if (splits.size() > 1 || splits.begin()->second > 1)
        return say("title.guards", "The condition at {line} picks which lanes of warp {warp} have work to do", line,
                   subject.warp);
    return say("title.one-guard",
               "The condition at {line} picks {lanes} of warp {warp}, and the others skip that code", line,
               lanes_in(workers), subject.warp);
}

}  // namespace

Message lanes_title(const Subject& subject) {
    if (!why_no_events(subject, ProbeLevel::branches).empty())
        return say("title.no-lane-detail", "No lane detail for {block}", subject.block_name(subject.block));
    std::map<uint32_t, uint64_t> splits;
    double working = 0;
    double running = 0;
    std::map<uint32_t, Stretch> firsts;
    LaneMask ran_apart = 0;
    for (const Stretch& stretch : stretches_of(subject.launch, subject.warp_position())) {
        if (stretch.split) ++splits[*stretch.split];
        if (stretch.split) firsts.try_emplace(*stretch.split, stretch);
        if (!stretch.is_apart) continue;
        working += stretch.length().real();
        running += stretch.length().real() * lane_count(stretch.running);
        ran_apart |= stretch.running;
    }
    if (splits.empty()) return unsplit_title(subject);
    const bool is_whole = !subject.launch.warps[subject.warp_position()].truncated;
    const auto [site, count] = *std::ranges::max_element(splits, {}, [&](const auto& entry) {
        const Stretch& first = firsts.at(entry.first);
        return std::tuple(entry.second, first.is_apart, first.length());
    });
    if (const Message guard = guard_title(subject, splits, subject.launch.sites[site].where); !guard.empty())
        return as_far_as_known(is_whole, guard);
    const Message line = subject.capture.place_of(subject.launch.sites[site].where);
    if (count == 1) {
        const Stretch& first = firsts.at(site);
        const LaneMask others = first.divided & ~first.running;
        const Message some = amount::lanes(lane_count(first.running & first.divided));
        const Message rest = amount::lanes(lane_count(others));
        return as_far_as_known(
            is_whole,
            (ran_apart & others) != 0
                ? say("title.splits-once",
                      "Warp {warp} splits at {line}: one path runs for {some}, and then the other for {rest}",
                      subject.warp, line, some, rest)
                : say("title.splits-one-way",
                      "Warp {warp} splits at {line}: one path runs for {some}, without the other {rest}",
                      subject.warp, line, some, rest));
    }
    if (working == 0)
        return as_far_as_known(is_whole,
                               say_n("title.leaves", "Warp {warp} loses lanes {count} time at {line}",
                                     "Warp {warp} loses lanes {count} times at {line}", subject.warp, count, line));
    return as_far_as_known(
        is_whole,
        say_n(
            "title.splits",
            "Warp {warp} splits {count} time at {line}: while it is split, {lanes} of its 32 lanes run on average",
            "Warp {warp} splits {count} times at {line}: while it is split, {lanes} of its 32 lanes run on average",
            subject.warp, count, line, std::llrint(share(running, working))));
}

}  // namespace ww::viz
