#include "cli/report/verdicts.hpp"

#include <algorithm>

namespace ww::cli {

std::vector<PlacedFinding> findings_in_order(const Capture& capture, const Runs& launches) {
    std::vector<PlacedFinding> all;
    for (Finding& finding : find_failed_launches(capture)) all.push_back({std::move(finding)});
    for (size_t run = 0; run < launches.size(); ++run) {
        for (const Finding& finding : launches[run]->findings) all.push_back({finding, run});
    }
    const auto rest = std::ranges::stable_partition(
        all, [](const PlacedFinding& one) { return one.finding.severity() == Severity::wrong; });
    std::ranges::stable_sort(all.begin(), rest.begin(), ranks_above, &PlacedFinding::finding);
    return all;
}

Scrutinies scrutinize(const Capture& capture, const Runs& launches) {
    std::vector<const Launch*> own;
    for (const Analysis* run : launches) {
        if (&run->capture == &capture) own.push_back(&run->launch);
    }
    return ww::scrutinize(capture, own);
}

}  // namespace ww::cli
