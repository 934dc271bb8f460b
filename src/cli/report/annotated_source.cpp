#include "cli/report/annotated_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/lines.hpp"
#include "base/text.hpp"

namespace ww::cli {
namespace {

std::string columns(const std::array<std::string, 6>& cells) {
    return fmt::format("  {:>5} {:>6} {:>13} {:>8} {:>7} {:>8}", cells[0], cells[1], cells[2], cells[3], cells[4],
                       cells[5]);
}

std::string numbers_for(uint32_t number, const LineTotals& line) {
    return columns({std::to_string(number), line.visits == 0 ? "" : percent(line.lane_use()),
                    line.branches == 0 ? "" : fmt::format("{}/{}", line.divergent_branches, line.branches),
                    line.global.requests == 0 ? "" : brief_number(line.global.per_request()),
                    line.shared.requests == 0 ? "" : brief_number(line.shared.per_request()),
                    line.barrier_arrivals == 0
                        ? ""
                        : grouped(static_cast<uint64_t>(share(line.barrier_wait, line.barrier_arrivals)))});
}

/// Those with numbers or findings, the kernel's head, and short gaps between them.
std::set<SourceLine> lines_to_show(const Analysis& analysis, const std::map<SourceLine, LineTotals>& totals) {
    constexpr uint32_t kLongestGap = 8;
    std::set<SourceLine> anchors{analysis.launch.definition};
    for (const auto& [line, ignored] : totals) anchors.insert(line);
    for (const Finding& finding : analysis.findings) anchors.insert(finding.line);
    std::erase_if(anchors, [](SourceLine line) { return !line.known(); });
    std::set<SourceLine> shown = anchors;
    SourceLine previous;
    for (const SourceLine line : anchors) {
        const bool is_close =
            previous.known() && previous.file == line.file && line.line - previous.line <= kLongestGap;
        for (uint32_t between = previous.line; is_close && between < line.line; ++between)
            shown.insert({line.file, between});
        previous = line;
    }
    return shown;
}

}  // namespace

std::string annotated_source(const Analysis& analysis) {
    const std::map<SourceLine, LineTotals> totals = totals_by_line(analysis);
    if (totals.empty()) return "";
    std::string text;
    std::vector<std::string_view> source;
    SourceLine previous;
    for (const SourceLine line : lines_to_show(analysis, totals)) {
        if (!previous.known() || previous.file != line.file) {
            source = split(analysis.capture.sources[line.file].text, '\n');
            text += fmt::format(
                "\n{}   {}\n",
                columns({tr("line"), tr("lanes"), tr("diverged"), tr("sectors"), tr("passes"), tr("wait")}),
                analysis.capture.sources[line.file].name);
        } else if (line.line > previous.line + 1) {
            text += columns({"⋮"}) + "\n";
        }
        previous = line;
        const auto found = totals.find(line);
        text += numbers_for(line.line, found == totals.end() ? LineTotals{} : found->second) + " │ ";
        text += line.line <= source.size() ? source[line.line - 1] : "";
        for (const Finding& finding : analysis.findings) {
            if (finding.severity() != Severity::note && (finding.line == line || finding.other_line == line))
                text += "   ◀ " + std::string(finding.kind->name);
        }
        text += "\n";
    }
    const std::string key =
        tr("lanes: active there. sectors: for each global request. passes: for each shared request. wait: cycles "
           "for each arrival.");
    return text + "  " + key + "\n";
}

}  // namespace ww::cli
