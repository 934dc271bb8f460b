#include "cli/fail_on.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/signals.hpp"
#include "base/text.hpp"
#include "capture/note.hpp"
#include "cli/report/verdicts.hpp"
#include "cli/status.hpp"
#include "request/usage.hpp"

namespace ww::cli {
namespace {

using Kinds = std::set<const FindingKind*>;

bool needs_events(const FindingKind* kind) { return kind->needs > ProbeLevel::schedule; }

/// Waste that matters shows in a sample of the blocks, while one block is enough to spoil a result.
bool needs_every_event(const FindingKind* kind) { return needs_events(kind) && kind->severity == Severity::wrong; }

bool is_about_kernels(const FindingKind* kind) {
    using enum checks::Check;
    return kind->in_launch != nullptr || (kind->check && kind->check != faults && kind->check != host_sync &&
                                          kind->check != api_errors && kind->check != expected_outputs);
}

/// Why a finding of that kind could have been missed in the launch; empty if it could not.
Message doubt_about(const Analysis& run, const FindingKind* kind) {
    const Launch& launch = run.launch;
    if (!is_about_kernels(kind)) return {};
    // The simulator's own checks need no events. They see every block that runs, and all of a program's do.
    const bool is_followed =
        kind->check && launch.checks.has_made(*kind->check) && run.capture.origin == Origin::simulated;
    if (is_followed && (run.capture.is_program || launch.has_every_block())) return {};
    if (launch.level < kind->needs) {
        return say("doubt.too-light", "it needs {needed} probes, and {kernel} was recorded with {level}",
                   to_string(kind->needs), launch.kernel, to_string(launch.level));
    }
    if (!launch.has_every_block()) {
        return say(
            "doubt.blocks",
            "only {recorded} of the {blocks} blocks of {kernel} were recorded. Use --whole, or a smaller launch",
            Count{launch.blocks.size()}, Count{launch.shape.blocks()}, launch.kernel);
    }
    if (needs_events(kind) && launch.dropped_events > 0) {
        if (!launch.wants_larger_buffer())
            return say("doubt.too-many-events",
                       "{kernel} has more events than can be recorded. Try a smaller launch", launch.kernel);
        return say_n("doubt.dropped", "{count} event of {kernel} was dropped. Raise --buffer",
                     "{count} events of {kernel} were dropped. Raise --buffer", launch.dropped_events,
                     launch.kernel);
    }
    if (needs_every_event(kind) && !launch.event_sample.is_everything()) {
        return say("doubt.sampled",
                   "{kernel} has events from only 1 block in {stride}. Record it with --probes {level}",
                   launch.kernel, Count{launch.event_sample.stride()}, to_string(kind->needs));
    }
    return {};
}

/// It went unrecorded only because the same kernel had been recorded often enough.
bool is_one_of_many(const Capture& capture, const Unrecorded& launch) {
    return (launch.reason == note("skipped.other-scalars") || launch.reason == note("skipped.full")) &&
           std::ranges::count(capture.launches, launch.kernel, &Launch::kernel) > 0;
}

/// The same for what a program did besides its recorded launches.
Message doubt_about(const Capture& capture, const FindingKind* kind) {
    if (capture.exit_status > kEndedBySignal)
        return say("doubt.killed", "the program was ended by signal {signal}",
                   capture.exit_status - kEndedBySignal);
    if (!is_about_kernels(kind)) return {};
    for (const Unrecorded& launch : capture.unrecorded) {
        // With --kernel the user says what to judge, unless that leaves nothing.
        // And in a program that was built here, a kernel with no PTX is a library's.
        const std::string& why = launch.reason.id();
        const bool is_librarys = !capture.is_attached && (why == "skipped.no-ptx" || why == "skipped.other-shapes");
        const bool is_left_out =
            (why == "skipped.filtered" || why == "skipped.early" || is_librarys) && !capture.launches.empty();
        if (launch.cause == Unrecorded::Cause::invalid || is_left_out || is_one_of_many(capture, launch)) continue;
        return say("doubt.unrecorded", "a launch of {kernel} left no trace: {reason}", launch.kernel,
                   launch.reason);
    }
    return {};
}

/// Those of the checks that look for `kinds`, and did not see everything.
Scrutinies shortfalls(const std::vector<const Capture*>& captures, const Runs& launches, const Kinds& kinds) {
    Scrutinies all;
    for (const Capture* capture : captures) {
        for (Scrutiny& scrutiny : scrutinize(*capture, launches)) {
            if (scrutiny.extent != Scrutiny::Extent::whole &&
                std::ranges::count(all, scrutiny.check, &Scrutiny::check) == 0 &&
                std::ranges::any_of(kinds, [&](const FindingKind* kind) { return kind->check == scrutiny.check; }))
                all.push_back(std::move(scrutiny));
        }
    }
    return all;
}

/// What a clean verdict takes on trust.
Message caveats_about(const std::vector<const Capture*>& captures, const Runs& launches, const Kinds& kinds) {
    bool is_sampled = false;
    uint64_t counted_only = 0;
    for (const Analysis* run : launches) {
        is_sampled |= !run->launch.event_sample.is_everything();
        counted_only += run->launch.later_launches;
    }
    for (const Capture* capture : captures) {
        for (const Unrecorded& launch : capture->unrecorded)
            counted_only += is_one_of_many(*capture, launch) ? launch.count : 0;
    }
    std::vector<Message> caveats;
    if (is_sampled && std::ranges::any_of(kinds, needs_events)) {
        caveats.push_back(
            say("fail-on.sampled", "--fail-on saw only part of a launch. --probes memory records every block."));
    }
    if (counted_only > 0) {
        caveats.push_back(say_n(
            "fail-on.counted",
            "--fail-on took {count} later launch to be like those recorded. --keep records more.",
            "--fail-on took {count} later launches to be like those recorded. --keep records more.", counted_only));
    }
    Scrutinies gaps = shortfalls(captures, launches, kinds);
    std::erase_if(gaps, [](const Scrutiny& one) { return one.check == checks::Check::expected_outputs; });
    if (!gaps.empty()) {
        caveats.push_back(say("fail-on.trusted", "--fail-on took on trust what was not checked: {gaps}.",
                              list_of(shortfalls_in(gaps), List::Style::clauses)));
    }
    return caveats.empty() ? Message() : sentences(caveats);
}

}  // namespace

FailOn::FailOn(const std::vector<std::string>& lists) {
    const std::string words = join(lists, ",");
    for (const std::string_view word : split(words, ',')) {
        if (word.empty()) continue;
        bool is_known = false;
        List names{.items = {"any", "wrong", "slow"}};
        for (const FindingKind& kind : kFindingKinds) {
            names.items.emplace_back(kind.name);
            if (word == kind.name) named_.insert(&kind);
            if (word != kind.name && word != "any" && (word != to_string(kind.severity) || word == "note"))
                continue;
            kinds_.insert(&kind);
            is_known = true;
        }
        takes_notes_ |= word == "any";
        if (!is_known) reject(say("fail-on.unknown", "--fail-on: '{word}' is not one of {choices}", word, names));
    }
    // An unset variable in a grader's script must not switch the check off.
    if (!lists.empty() && kinds_.empty()) reject(needs_a_value("--fail-on"));
}

void FailOn::demand_evidence(Request& request) const {
    if (std::ranges::any_of(kinds_, needs_every_event)) request.probes.level = request.probes.deepest();
}

std::set<std::string_view> FailOn::names_found(const std::vector<const Capture*>& captures,
                                               const Runs& launches) const {
    std::set<std::string_view> found;
    const auto look_in = [&](const Findings& findings) {
        for (const Finding& finding : findings) {
            if (kinds_.contains(finding.kind) && (takes_notes_ || !finding.is_harmless))
                found.insert(finding.kind->name);
        }
    };
    for (const Capture* capture : captures) look_in(find_failed_launches(*capture));
    for (const Analysis* launch : launches) look_in(launch->findings);
    return found;
}

FailOn::Verdict FailOn::judge(const std::vector<const Capture*>& captures, const Runs& launches,
                              bool is_interrupted) const {
    if (!is_set()) return {kDone};
    if (const auto found = names_found(captures, launches); !found.empty())
        return {kFoundChosenKind, say("fail-on.found", "--fail-on: found {kinds}", list_of(found))};
    for (const FindingKind* kind : kinds_) {
        std::vector<Message> doubts;
        if (is_interrupted) doubts.push_back(say("doubt.interrupted", "the run was interrupted"));
        for (const Capture* capture : captures) doubts.push_back(doubt_about(*capture, kind));
        for (const Analysis* run : launches) doubts.push_back(doubt_about(*run, kind));
        for (const Scrutiny& scrutiny :
             named_.contains(kind) ? shortfalls(captures, launches, {kind}) : Scrutinies{}) {
            if (scrutiny.extent == Scrutiny::Extent::none) doubts.push_back(shortfalls_in({scrutiny}).front());
        }
        if (const auto doubt = std::ranges::find_if_not(doubts, &Message::empty); doubt != doubts.end())
            return {kCouldNot,
                    say("fail-on.cannot-tell", "--fail-on cannot tell about {kind}: {doubt}", kind->name, *doubt)};
    }
    return {kDone, caveats_about(captures, launches, kinds_)};
}

int FailOn::status(const std::vector<const Capture*>& captures, const Runs& launches) const {
    const Verdict verdict = judge(captures, launches, was_interrupted());
    if (verdict.status != kDone) log::error(verdict.reason);
    if (verdict.status == kDone && !verdict.reason.empty()) log::warn(verdict.reason);
    return verdict.status;
}

int status_of_expectations(const Capture& capture) {
    constexpr auto kCheck = checks::Check::expected_outputs;
    std::vector<std::string> wrong;
    for (const checks::Incident& incident : capture.checks.incidents) {
        if (incident.check == kCheck) wrong.push_back(incident.memory.name);
    }
    if (!wrong.empty()) {
        log::error(say("expect.failed", "--expect: wrong results in {buffers}", list_of(wrong, List::Style::all)));
        return kFoundChosenKind;
    }
    if (std::ranges::count(capture.checks.coverage, kCheck, &checks::Coverage::check) > 0) return kDone;
    log::error(say("expect.not-compared", "--expect: the kernel did not finish, so nothing was compared"));
    return kCouldNot;
}

}  // namespace ww::cli
