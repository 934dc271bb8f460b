#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include <ranges>
#include "analysis/overlap.hpp"
#include "analysis/provenance.hpp"
#include "analysis/values/provenance.hpp"
#include "analysis/words.hpp"
#include "cli/report.hpp"
#include "cli/report/annotated_source.hpp"
#include "cli/report/launch_facts.hpp"
#include "cli/report/verdicts.hpp"

namespace ww::cli {
namespace {

std::string indented_line(const std::string& text) { return "  " + text + "\n"; }

/// `options` go before --view in the advice on where to look.
std::string finding_text(const Finding& finding, const std::string& options = "") {
    const Message where = finding.view.name.empty() ? Message()
                                                    : say("report.see", "See {options}.",
                                                          fmt::format("{}--view {}", options, finding.view.name));
    const Message statement = with_full_stop(finding.message);
    return fmt::format("\n  {}\n    {}\n",
                       finding.severity() == Severity::note
                           ? tr("note: {kind}: {finding}", finding.kind->name, statement)
                           : tr("{kind}: {finding}", finding.kind->name, statement),
                       sentences({finding.advice, where}).text());
}

bool is_wrong(const Finding& finding) { return finding.severity() == Severity::wrong; }

/// Paragraphs with one empty line between them, and none before.
std::string paragraphs(const std::vector<std::string>& parts) {
    std::string text;
    for (const std::string& part : parts) {
        if (!part.empty()) text += (text.empty() ? "" : "\n") + part.substr(part.starts_with('\n') ? 1 : 0);
    }
    return text;
}

std::string launch_line(const Launch& launch, size_t index) {
    const bool is_overlapped = launch.has_note("note.overlapped") && launch.probed_time.known();
    const Timing& time = is_overlapped ? launch.probed_time : launch.plain_time;
    const std::string line =
        fmt::format("{:>3}  {:>9}  {}{}", index, time.known() ? to_string(time.median()) : tr("not timed"),
                    launch_text(launch), is_overlapped ? "  " + tr("(with probes)") : "");
    if (launch.later_launches == 0) return indented_line(line);
    return indented_line(line + "  " + tr("and {number} more like it", Count{launch.later_launches}));
}

/// Empty for those that are findings.
std::string unrecorded_line(const Unrecorded& launch) {
    if (launch.cause == Unrecorded::Cause::fault) {
        return indented_line(tr_n("{count} launch of {kernel} failed: {reason}",
                                  "{count} launches of {kernel} failed: {reason}", launch.count, launch.kernel,
                                  launch.reason));
    }
    if (launch.cause != Unrecorded::Cause::skipped) return "";
    return indented_line(tr_n("{count} launch of {kernel} not recorded: {reason}",
                              "{count} launches of {kernel} not recorded: {reason}", launch.count, launch.kernel,
                              launch.reason));
}

/// A line for each kernel and reason. An autotuner makes many kernels of one name.
std::string unrecorded_lines(const Capture& capture) {
    std::vector<Unrecorded> merged;
    for (const Unrecorded& launch : capture.unrecorded) {
        if (launch.time.known()) continue;
        const auto like = std::ranges::find_if(merged, [&](const Unrecorded& other) {
            return other.cause == launch.cause && other.kernel == launch.kernel && other.reason == launch.reason;
        });
        if (like == merged.end()) {
            merged.push_back(launch);
        } else {
            like->count += launch.count;
        }
    }
    std::string text;
    for (const Unrecorded& launch : merged) text += unrecorded_line(launch);
    return text;
}

/// The kernels that could not be probed, the longest first.
std::string unprobed_lines(const Capture& capture, size_t most) {
    std::vector<Unrecorded> timed;
    std::ranges::copy_if(capture.unrecorded, std::back_inserter(timed),
                         [](const Unrecorded& launch) { return launch.time.known(); });
    std::ranges::stable_sort(timed, std::greater(), [](const Unrecorded& launch) {
        return launch.time.median().count * static_cast<double>(launch.count);
    });
    std::string text;
    for (const Unrecorded& launch : timed | std::views::take(most)) {
        const Share occupancy{launch.occupancy(capture.device)};
        text += indented_line(fmt::format(
            "{:>3}  {:>9}  {}{}  {}", "-", to_string(launch.time.median()), launch.kernel, to_string(launch.shape),
            launch.reason.id() == "skipped.no-ptx"
                ? tr_n("not probed (no PTX); {count} launch, occupancy {occupancy}",
                       "not probed (no PTX); {count} launches, occupancy {occupancy}", launch.count, occupancy)
                : tr("not probed: {reason}", launch.reason)));
    }
    if (timed.size() <= most) return text;
    return text +
           indented_line(tr_n("“warpwatch report” has {count} more that was not probed.",
                              "“warpwatch report” has {count} more that were not probed.", timed.size() - most));
}

/// Only where there is more to it than one stream.
std::string overlap_line(const Capture& capture) {
    const Overlap overlap = find_overlap(capture, capture.timeline);
    if (overlap.launches == 0 || (capture.timeline.streams.size() < 2 && overlap.together.empty())) return "";
    return indented_line(sentences({with_full_stop(summary_of(overlap)), explanation_of(overlap),
                                    say("report.see", "See {options}.", "--view program")})
                             .text());
}

/// What a program launched, a line each.
std::string program_report(const Capture& capture, size_t most_launches, size_t most_unprobed) {
    if (!capture.is_program) return "";
    std::string text = tr_n("{count} launch recorded. {origin}.", "{count} launches recorded. {origin}.",
                            capture.launches.size(), origin_of(capture)) +
                       "\n";
    const size_t listed = std::min(capture.launches.size(), most_launches);
    for (size_t i = 0; i < listed; ++i) text += launch_line(capture.launches[i], i);
    if (const size_t more = capture.launches.size() - listed; more > 0)
        text += indented_line(tr_n("“warpwatch report” has {count} more launch.",
                                   "“warpwatch report” has {count} more launches.", more));
    text += unprobed_lines(capture, most_unprobed) + unrecorded_lines(capture);
    text += overlap_line(capture);
    if (capture.exit_status != 0)
        text += indented_line(tr("the program ended with status {status}", capture.exit_status));
    return text;
}

std::string launch_report(const Analysis& analysis, bool tells_wrong) {
    const Launch& launch = analysis.launch;
    std::string text = fmt::format("{}\n{}\n", launch_text(launch), provenance(analysis.capture, launch).text());
    if (!launch.values.empty()) text += values::provenance(analysis.capture, launch).text() + "\n";
    if (!launch.guesses.empty())
        text += tr("Guessed: {guesses}.", list_of(launch.guesses, List::Style::clauses)) + "\n";
    for (const Finding& finding : analysis.findings)
        text += tells_wrong && is_wrong(finding) ? finding_text(finding) : "";
    text += "\n";
    for (const LaunchFact& fact : facts_about(analysis))
        text += fmt::format("  {:<10} {}\n", tr(fact.label), fact.text.text());
    for (const Finding& finding : analysis.findings) text += is_wrong(finding) ? "" : finding_text(finding);
    return text;
}

/// `run` logs it instead, where -q and --json do not hide it.
std::string difference_text(const values::Trace& trace) {
    if (trace.agreement != values::Agreement::differs) return "";
    return "\n" + indented_line(tr("warning: {text}", trace.difference));
}

/// Each finding once, from the launch in which it ranks highest.
std::string leading_findings(std::vector<PlacedFinding> all, const Runs& launches, size_t most_shown) {
    std::ranges::stable_sort(all, ranks_above, &PlacedFinding::finding);
    std::string text;
    std::set<std::tuple<const FindingKind*, SourceLine, std::string>> seen;
    for (const auto& [finding, run] : all) {
        // One with no launch has been told from its like already.
        const std::string subject = !run                          ? finding.message.text()
                                    : finding.incident != nullptr ? finding.incident->memory.name
                                                                  : "";
        if (!seen.emplace(finding.kind, finding.line, subject).second || seen.size() > most_shown) continue;
        const bool needs_launch = run && launches[*run]->capture.launches.size() > 1;
        text += finding_text(finding, needs_launch ? fmt::format("--show-launch {} ", launches[*run]->index) : "");
    }
    if (seen.size() <= most_shown) return text;
    return text + "\n" +
           indented_line(tr_n("“warpwatch report” has {count} more finding.",
                              "“warpwatch report” has {count} more findings.", seen.size() - most_shown));
}

std::string whole_text(const Capture& capture, const Runs& launches, bool is_summary) {
    const size_t most_shown = is_summary ? 8 : SIZE_MAX;
    const bool has_sections = !is_summary || launches.size() == 1;
    // A lone kernel's findings stand under its name. A program's wrong ones come before its launches and their
    // times.
    std::vector<PlacedFinding> wrong;
    std::vector<PlacedFinding> others;
    for (PlacedFinding& one : findings_in_order(capture, launches)) {
        if (is_wrong(one.finding) && (capture.is_program || !one.run)) {
            wrong.push_back(std::move(one));
        } else if (!has_sections || !one.run) {
            others.push_back(std::move(one));
        }
    }
    std::vector<std::string> parts{leading_findings(wrong, launches, most_shown),
                                   program_report(capture, is_summary ? 40 : SIZE_MAX, most_shown)};
    for (const Analysis* launch : has_sections ? launches : Runs{}) {
        parts.push_back(launch_report(*launch, !capture.is_program || launches.size() > 1));
        if (!is_summary) parts.back() += difference_text(launch->launch.values) + annotated_source(*launch);
    }
    parts.push_back(leading_findings(others, launches, most_shown));
    const Scrutinies checks = scrutinize(capture, launches);
    parts.push_back(indented_line(coverage_line(checks).text()));
    for (const Message& shortfall : is_summary ? std::vector<Message>{} : shortfalls_in(checks))
        parts.back() += indented_line("  " + shortfall.text());
    return paragraphs(parts);
}

}  // namespace

std::string report_text(const Capture& capture, const Runs& launches) {
    return whole_text(capture, launches, false);
}

std::string summary_text(const Capture& capture, const Runs& launches) {
    return whole_text(capture, launches, true);
}

}  // namespace ww::cli
