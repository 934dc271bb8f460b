#include <fmt/core.h>

#include <algorithm>

#include "analysis/comparison/comparison.hpp"
#include "analysis/provenance.hpp"
#include "analysis/words.hpp"
#include "cli/report.hpp"
#include "cli/report/verdicts.hpp"

namespace ww::cli {
namespace {

std::string comparison_table(const Comparison& comparison) {
    constexpr size_t kNarrowestColumn = 18;
    size_t width = kNarrowestColumn;
    // No text is wider on a terminal than it has bytes. The padding itself goes by display width.
    for (const Message& label : comparison.labels) width = std::max(width, label.text().size() + 2);
    for (const ComparedRow& row : comparison.rows) {
        for (const Value& value : row.values) width = std::max(width, value.text().size() + 2);
    }
    const auto line = [&](const std::string& name, const auto& values) {
        std::string text = fmt::format("  {:<{}}", name, kNarrowestColumn);
        for (const auto& value : values) text += fmt::format("{:>{}}", value.text(), width);
        return text + "\n";
    };
    std::string text = line("", comparison.labels);
    for (const ComparedRow& compared : comparison.rows) text += line(tr(compared.quantity->label), compared.values);
    return text;
}

/// What all the runs have in common explains nothing, unless it can make them all wrong.
std::string telling_findings(const Runs& runs, const std::vector<Message>& labels) {
    std::string text;
    for (size_t i = 0; i < runs.size(); ++i) {
        for (const Finding& finding : runs[i]->findings) {
            const auto has_it_too = [&](const Analysis* run) {
                const Finding* like = run->finding_of(finding.kind);
                return like != nullptr && like->severity() >= finding.severity();
            };
            if (finding.severity() != Severity::wrong &&
                (finding.is_harmless || std::ranges::all_of(runs, has_it_too)))
                continue;
            const std::string line =
                tr("{run}: {kind}: {finding}", labels[i], finding.kind->name, with_full_stop(finding.message));
            text += "  " + line + "\n";
        }
    }
    return text.empty() ? "" : text + "\n";
}

}  // namespace

std::string comparison_text(const Runs& runs) {
    const Comparison comparison = compare(runs);
    std::string text = comparison.warning.empty() ? "" : comparison.warning.text() + "\n";
    text += fmt::format("{}\n{}\n\n{}\n{}", with_full_stop(comparison.verdict).text(),
                        sentences({comparison.reason, comparison.caveat}).text(), comparison_table(comparison),
                        telling_findings(runs, comparison.labels));
    std::vector<Message> checked;
    for (size_t i = 0; i < runs.size(); ++i) {
        text +=
            tr("{run}: {provenance}", comparison.labels[i], provenance(runs[i]->capture, runs[i]->launch)) + "\n";
        checked.push_back(coverage_line(scrutinize(runs[i]->capture, Runs{runs[i]})));
    }
    if (std::ranges::equal(checked, std::vector(runs.size(), checked[0]))) return text + checked[0].text() + "\n";
    for (size_t i = 0; i < runs.size(); ++i) text += tr("{run}: {checks}", comparison.labels[i], checked[i]) + "\n";
    return text;
}

}  // namespace ww::cli
