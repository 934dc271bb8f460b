#include "analysis/findings/kinds.hpp"

#include <algorithm>
#include <tuple>

#include "analysis/analysis.hpp"
#include "analysis/incident_words.hpp"

namespace ww {
namespace {

/// On a GPU, what happens inside a kernel is known from its events, or else from a rehearsal.
bool is_rehearsed(const Capture& capture, const Finding& finding) {
    using enum checks::Check;
    return capture.origin == Origin::measured && finding.accesses.empty() &&
           std::ranges::count(std::array{faults, host_sync, api_errors, expected_outputs}, finding.kind->check) ==
               0;
}

/// What warpwatch guessed about a lone kernel may be all that is wrong with it.
void add_guesses(Findings& findings, const Launch& launch) {
    if (launch.guesses.empty()) return;
    const Message guesses = say("advice.guesses", "If the kernel is right, a guess is wrong: {guesses}.",
                                list_of(launch.guesses, List::Style::clauses));
    for (Finding& finding : findings) {
        if (finding.severity() == Severity::wrong) finding.advice = sentences({finding.advice, guesses});
    }
}

/// A fix that would save little is no problem, whatever it wastes.
void weigh(Finding& finding, const Limits& limits) {
    constexpr double kLeastSaving = 0.05;
    if (!finding.relief || finding.is_harmless || !limits.is_telling()) return;
    const double saving = limits.saving(*finding.relief);
    finding.saving = finding.cost = saving;
    finding.is_harmless = saving < kLeastSaving;
    finding.advice =
        finding.is_harmless
            ? say("advice.not-the-limiter",
                  "Fixing it would save little, since this launch is limited by {limiter}.", limits.name())
            : sentences({finding.advice,
                         say("advice.saving", "That may save about {share} of the time.", Share{saving})});
}

void add_incident(Findings& findings, const Capture& capture, const checks::Incident& incident,
                  const Analysis* analysis) {
    for (const FindingKind& kind : kFindingKinds) {
        if (kind.check != incident.check || kind.of_incident == nullptr ||
            incident.is_unread_input() != (&kind == kind_named("unread-input")))
            continue;
        Finding& finding = findings.emplace_back(kind.of_incident(capture, incident, analysis));
        finding.kind = &kind;
        finding.incident = &incident;
        finding.line = incident.line;
        finding.other_line = incident.other_line;
        if (!incident.kernel.empty()) finding.launch = incident.kernel + to_string(incident.shape);
        if (const LaunchShape& shape = incident.shape; !incident.witnesses.empty() && shape.threads() > 0)
            finding.culprit = {shape, shape.grid.index_of(incident.witnesses[0].block),
                               shape.block.index_of(incident.witnesses[0].thread)};
        if (finding.view.name.empty())
            finding.view = incident.memory.bytes > 0 ? view_id::kCells : view_id::kOverview;
        if (analysis != nullptr && !finding.warp && !incident.witnesses.empty())
            finding.warp = warp_of(analysis->launch, incident.witnesses[0]);
        finding.is_rehearsed = is_rehearsed(capture, finding);
        if (finding.is_rehearsed)
            finding.message = say("finding.rehearsed", "{finding} (seen in a simulated run on the launch's inputs)",
                                  finding.message);
    }
}

}  // namespace

std::string_view to_string(Severity severity) {
    constexpr std::array kNames{"note", "slow", "wrong"};
    return kNames[static_cast<size_t>(severity)];
}

bool ranks_above(const Finding& a, const Finding& b) {
    const auto rank = [](const Finding& finding) {
        return std::tuple(finding.severity(), finding.is_harmless ? 0 : finding.kind->precedence, finding.cost);
    };
    return rank(a) > rank(b);
}

Findings find_problems(const Analysis& analysis) {
    Findings all;
    for (const FindingKind& kind : kFindingKinds) {
        if (kind.in_launch == nullptr) continue;
        for (Finding& finding : kind.in_launch(analysis)) all.emplace_back(std::move(finding)).kind = &kind;
    }
    if (analysis.limits) {
        for (Finding& finding : all) weigh(finding, *analysis.limits);
    }
    if (const SourceLine call = analysis.launch.library_call; call.known()) {
        for (Finding& finding : all) {
            if (!finding.line.known()) finding.line = call;
            if (finding.line != call) continue;
            finding.is_harmless = true;
            finding.advice =
                say("advice.library", "This kernel is a library's, so there is nothing for you to change.");
        }
    }
    const Capture& capture = analysis.capture;
    for (const checks::Incident& incident : analysis.launch.checks.incidents)
        add_incident(all, capture, incident, &analysis);
    for (const checks::Incident& incident : capture.checks.incidents) {
        if (incident.ordinal == analysis.launch.ordinal) add_incident(all, capture, incident, &analysis);
    }
    add_guesses(all, analysis.launch);
    std::ranges::stable_sort(all, ranks_above);
    return all;
}

Findings find_failed_launches(const Capture& capture) {
    Findings all;
    for (const Unrecorded& launch : capture.unrecorded) {
        for (const FindingKind& kind : kFindingKinds) {
            if (kind.in_unrecorded == nullptr) continue;
            if (auto finding = kind.in_unrecorded(capture, launch))
                all.emplace_back(std::move(*finding)).kind = &kind;
        }
    }
    for (const checks::Incident& incident : capture.checks.incidents) {
        if (std::ranges::count(capture.launches, incident.ordinal, &Launch::ordinal) == 0)
            add_incident(all, capture, incident, nullptr);
    }
    // The overview draws these, whichever launch it is of. A launch that never ran has no view of its own.
    for (Finding& finding : all)
        finding.view = finding.kind->name == "invalid-launch" ? ViewId{} : view_id::kOverview;
    std::ranges::stable_sort(all, ranks_above);
    return all;
}

bool has_only_timeline(const Capture& capture) {
    const auto runs_kernels = [](const Activity& activity) {
        return activity.kind == Activity::Kind::launch || activity.kind == Activity::Kind::graph;
    };
    return capture.launches.empty() && std::ranges::any_of(capture.timeline.activities, runs_kernels) &&
           std::ranges::count(find_failed_launches(capture), Severity::wrong, &Finding::severity) == 0;
}

}  // namespace ww
