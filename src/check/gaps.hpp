#pragma once

#include "check/examination.hpp"

namespace ww::check {

/// Elements that a launch seems to have been meant to write, or to read, and did not. A later launch may yet.
struct Gap {
    checks::Incident incident;
    /// No bound in the kernel says that they are part of the problem, so they count only if the host copies them.
    bool needs_reader = false;

    /// Whether any of them lies among those bytes.
    bool overlaps(uint64_t from, uint64_t end) const;
};

/// For a launch whose blocks have all been seen, before Examination::settle(). Borders, spare room, padded rows and
/// whatever a condition or the data chose to leave are no gaps.
std::vector<Gap> gaps_left_by(const Examination& examination, const Job& job, const Atlas& atlas);

/// For a launch that wrote nothing at all, though only indices and bounds stand before its stores: their arrays.
std::vector<Gap> outputs_never_reached(const Examination& examination, const Atlas& atlas);

/// For each output that a launch has written whole: what a copy back would miss if its size were given in elements.
std::vector<Gap> gaps_of_short_copies(const Examination& examination, const Atlas& atlas);

}  // namespace ww::check
