#pragma once

#include <vector>

#include "analysis/schedule.hpp"

namespace ww {

/// The warps resident on an SM over time, averaged over the SMs that ran any. Warps are counted and not blocks,
/// because a GPU frees a slot as soon as its warp exits.
class Residency {
public:
    /// Both must outlive it.
    Residency(const Launch& launch, const Schedule& schedule);

    double mean() const { return running_totals_.back() / static_cast<double>(running_totals_.size() - 1); }
    /// The mean in each of `slices` equal parts of a time; on one SM, if that is given.
    std::vector<double> over(Nanoseconds from, Nanoseconds to, size_t slices,
                             std::optional<uint16_t> only_sm = std::nullopt) const;

private:
    std::vector<double> counted_over(Nanoseconds from, Nanoseconds to, size_t slices,
                                     std::optional<uint16_t> only_sm) const;

    const Launch& launch_;
    const Schedule& schedule_;
    std::vector<double>
        running_totals_;  ///< over fine slices of the whole launch, which spare a wide view every warp
};

}  // namespace ww
