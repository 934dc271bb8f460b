#pragma once

#include "sim/cost/op_costs.hpp"

// What ptxas does to a routine's loops, branches and registers, by rules that were read from its output.
namespace ww::sim {

/// A loop of one run, of which ptxas puts several rounds in a row.
struct Unrolling {
    uint32_t rounds = 1;
    std::set<uint32_t> once;  ///< the numbers of the ops that count and test, which it needs only in the last
};

Unrolling unrolling_of(const Routine& routine, const Run& run, const OpCosts& costs);

/// If the branch that ends a run skips so little that ptxas guards each instruction instead, the run that it skips.
const Run* guarded_instead(const Routine& routine, const Run& run, const OpCosts& costs);

/// How often a run writes, and reads, values that have to be kept for long. Spills are among those.
struct LongLives {
    double writes = 0;
    double reads = 0;
};

/// For each of the routine's runs.
std::vector<LongLives> long_lives_in(const Routine& routine);

}  // namespace ww::sim
