#include "analysis/findings/kinds.hpp"

#include <algorithm>
#include <tuple>

#include "analysis/analysis.hpp"

namespace ww {
namespace {

void add_incident(Findings& findings, const Capture& capture, const checks::Incident& incident,
                  const Analysis* analysis) {
    for (const FindingKind& kind : kFindingKinds) {
        if (kind.check != incident.check || kind.of_incident == nullptr) continue;
        Finding& finding = findings.emplace_back(kind.of_incident(capture, incident, analysis));
        finding.kind = &kind;
        finding.incident = &incident;
    }
}

}  // namespace

std::string_view to_string(Severity severity) {
    constexpr std::array kNames{"note", "slow", "wrong"};
    return kNames[static_cast<size_t>(severity)];
}

bool ranks_above(const Finding& a, const Finding& b) {
    const auto rank = [](const Finding& finding) {
        return std::tuple(finding.severity() == Severity::wrong, finding.kind->precedence, finding.cost);
    };
    return rank(a) > rank(b);
}

Findings find_problems(const Analysis& analysis) {
    Findings all;
    for (const FindingKind& kind : kFindingKinds) {
        if (kind.in_launch == nullptr) continue;
        for (Finding& finding : kind.in_launch(analysis)) all.emplace_back(std::move(finding)).kind = &kind;
    }
    const Capture& capture = analysis.capture;
    for (const checks::Incident& incident : analysis.launch.checks.incidents)
        add_incident(all, capture, incident, &analysis);
    for (const checks::Incident& incident : capture.checks.incidents) {
        if (incident.ordinal == analysis.launch.ordinal) add_incident(all, capture, incident, &analysis);
    }
    std::ranges::stable_sort(all, ranks_above);
    return all;
}

Findings find_failed_launches(const Capture& capture) {
    Findings all;
    for (const Unrecorded& launch : capture.unrecorded) {
        for (const FindingKind& kind : kFindingKinds) {
            if (kind.in_unrecorded == nullptr) continue;
            if (auto finding = kind.in_unrecorded(launch)) all.emplace_back(std::move(*finding)).kind = &kind;
        }
    }
    for (const checks::Incident& incident : capture.checks.incidents) {
        if (std::ranges::count(capture.launches, incident.ordinal, &Launch::ordinal) == 0)
            add_incident(all, capture, incident, nullptr);
    }
    std::ranges::stable_sort(all, ranks_above);
    return all;
}

}  // namespace ww
