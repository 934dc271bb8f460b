#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/analysis.hpp"

namespace ww {

/// One quantity, as each run has it.
struct ComparedRow {
    std::string name;
    std::vector<std::string> values;
    bool differs = false;
};

struct Comparison {
    std::vector<std::string> labels;  ///< what sets each run apart: "block 32"
    std::optional<double> ratio;      ///< the time of the run that differs most from the first, over the first's
    bool within_noise = false;
    std::string verdict;
    std::string reason;
    std::string warning;            ///< if a run has a finding that can change its results
    std::vector<ComparedRow> rows;  ///< time, then the likeliest reason, then the rest
    bool has_reason_row = false;    ///< false for a tie, and when nothing recorded accounts for the difference
};

/// Whether the middle four fifths of their runs overlap, or their medians are within 1%.
bool inside_noise(const Timing& a, const Timing& b);

/// Compares two or more runs with the first. Times are those without probes.
Comparison compare(const std::vector<const Analysis*>& runs);

}  // namespace ww
