#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "capture/units.hpp"

namespace ww::probe {

/// One SM's clock and %globaltimer, read together. Both count from any convenient origin; that of `time` is
/// common to all SMs.
struct ClockReading {
    uint16_t sm = 0;
    Cycles cycles;
    Nanoseconds time;
};

/// What is known of a GPU's clocks apart from the launch.
struct ClockHint {
    double ghz = 1;
    Nanoseconds tick{32};
};

/// time = at_zero + cycles / ghz.
struct ClockLine {
    Nanoseconds at_zero;
    double ghz = 0;  ///< 0 for an SM without readings

    Nanoseconds time_of(Cycles cycles) const { return {at_zero.count + cycles.real() / ghz}; }
};

struct ClockFit {
    std::vector<ClockLine> lines;  ///< by SM id
    Nanoseconds error;             ///< the largest residual
};

/// Fits each SM's offset and rate. An SM whose readings span too few ticks to give a rate takes the rate of all
/// SMs together, or failing that the hint's.
ClockFit fit_clocks(std::span<const ClockReading> readings, const ClockHint& hint);

}  // namespace ww::probe
