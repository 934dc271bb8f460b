#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/comparison/quantities.hpp"

namespace ww {

/// One quantity, as each run has it.
struct ComparedRow {
    const Quantity* quantity = nullptr;
    std::vector<Value> values;
    bool differs = false;  ///< as far as the values are written
};

struct Comparison {
    std::vector<Message> labels;  ///< what sets each run apart: "block size 32"
    std::optional<double> ratio;  ///< the time of the run that differs most from the first, over the first's
    bool within_noise = false;
    Message verdict;
    Message reason;
    Message caveat;   ///< if the launches are too small to tell
    Message warning;  ///< if a run has a finding that can change its results
    /// Nothing for a tie, and when nothing recorded accounts for the difference.
    std::optional<QuantityId> likeliest;
    std::vector<ComparedRow> rows;  ///< time, then the likeliest reason, then those that differ, then the rest
    ViewId view;                    ///< the one that best shows how the runs differ
};

/// Whether the middle four fifths of their runs overlap, or their medians are within 1%.
bool inside_noise(const Timing& a, const Timing& b);

/// Compares two or more runs with the first. Times are those without probes.
Comparison compare(const std::vector<const Analysis*>& runs);

}  // namespace ww
