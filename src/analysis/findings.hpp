#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/requests.hpp"

namespace ww {

struct Analysis;

/// Something about a launch that its author would want to know.
struct Finding {
    std::string kind;  ///< "partial-warp"
    SourceLine line;
    double cost = 0;      ///< roughly, the share of the GPU's effort that it wastes; only for ranking
    std::string message;  ///< the evidence, in one sentence
    std::string advice;
    std::string view;                ///< the view that shows it
    std::optional<size_t> warp;      ///< position in Launch::warps of an example
    std::vector<AccessAt> accesses;  ///< the example's: one, or the two sides of a race
    std::string headline;            ///< for what can give wrong results, a title for the view that shows it
    SourceLine other_line;
};

inline constexpr std::array<std::string_view, 14> kFindingKinds{
    "partial-warp",  "idle-sms",       "tail-wave",          "low-occupancy",
    "divergence",    "branch-removed", "barrier-imbalance",  "uncoalesced",
    "bank-conflict", "shared-race",    "barrier-divergence", "inactive-lane-shuffle",
    "out-of-bounds", "invalid-launch"};

/// The least that must be recorded for a finding of that kind to be made.
ProbeLevel level_needed_for(std::string_view kind);

/// Adds those that need the memory level.
void find_memory_problems(const Analysis& analysis, std::vector<Finding>& findings);

/// The costliest first, with at most one of a kind for each source line.
std::vector<Finding> find_problems(const Analysis& analysis);

/// The findings about a program's launches that never ran to their end.
std::vector<Finding> find_failed_launches(const Capture& capture);

/// "33 threads need 2 warps: 31 of 64 lanes do nothing", or that they fill their warps exactly.
std::string describe_warp_filling(const LaunchShape& shape);

}  // namespace ww
