#include "cli/fail_on.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"

namespace ww::cli {

FailOn::FailOn(const std::vector<std::string>& words) {
    for (const std::string& word : words) {
        const auto* kind = std::ranges::find(kFindingKinds, word);
        if (kind != kFindingKinds.end()) {
            kinds_.insert(*kind);
        } else if (word == "any" || word == "wrong") {
            kinds_.insert(word == "any" ? kFindingKinds.begin() : std::ranges::find(kFindingKinds, "shared-race"),
                          kFindingKinds.end());
        } else {
            reject("--fail-on: '{}' is not one of any, wrong, {}", word,
                   join({kFindingKinds.begin(), kFindingKinds.end()}, ", "));
        }
    }
}

int FailOn::status(const std::vector<const Capture*>& captures, const Runs& launches) const {
    std::set<std::string> found;
    const auto look_in = [&](const std::vector<Finding>& findings) {
        for (const Finding& finding : findings) {
            if (kinds_.contains(finding.kind)) found.insert(finding.kind);
        }
    };
    for (const Capture* capture : captures) look_in(find_failed_launches(*capture));
    for (const Analysis* launch : launches) look_in(launch->findings);
    if (!found.empty()) {
        log::write(log::Level::error, fmt::format("--fail-on: found {}", join({found.begin(), found.end()}, ", ")));
        return 3;
    }
    for (const Analysis* run : launches) {
        for (const std::string_view kind : kinds_) {
            const ProbeLevel needed = level_needed_for(kind);
            if (run->launch.level >= needed) continue;
            fail("--fail-on {} needs {} probes, and {} was recorded with {}", kind, to_string(needed),
                 run->launch.kernel, to_string(run->launch.level));
        }
    }
    if (!kinds_.empty() &&
        !std::ranges::all_of(launches, [](const Analysis* run) { return run->launch.has_every_event(); }))
        log::warn("--fail-on saw only part of a launch. --probes memory records every block.");
    return 0;
}

}  // namespace ww::cli
