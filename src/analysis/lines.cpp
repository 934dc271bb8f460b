#include "analysis/lines.hpp"

namespace ww {

std::map<SourceLine, LineTotals> totals_by_line(const Analysis& analysis) {
    std::map<SourceLine, LineTotals> lines;
    for (size_t s = 0; s < analysis.launch.sites.size(); ++s) {
        const Site& site = analysis.launch.sites[s];
        const SiteTotals& totals = analysis.totals.sites[s];
        // A path is recorded only when its lanes change, and an exit only when some stay, so neither is a fair
        // count.
        if (totals.visits == 0 || !site.where.known() || site.kind == SiteKind::exit) continue;
        LineTotals& line = lines[site.where];
        if (site.kind != SiteKind::path) {
            line.visits += totals.visits;
            line.lanes += totals.lanes;
        }
        if (site.is_branch()) line.branches += totals.visits;
        if (site.waits()) line.barrier_arrivals += totals.visits;
        line.divergent_branches += totals.divergent;
        line.barrier_wait += totals.wait;
        line.global.add(analysis.memory.at(s, MemorySpace::global));
        line.shared.add(analysis.memory.at(s, MemorySpace::shared));
    }
    std::erase_if(lines, [](const auto& entry) { return entry.second.visits == 0; });
    return lines;
}

}  // namespace ww
