#pragma once

#include <set>

#include "sim/cost/demand.hpp"
#include "sim/profile.hpp"

namespace ww::sim {

/// What the machine code for one PTX instruction takes, apart from what depends on its addresses.
struct OpCost {
    Table<Resource, float, kBeforeCaches> cycles{};
    double latency = 0;
    std::array<float, kFlopKinds> flops{};  ///< for each lane
    bool makes_trip = false;                ///< its latency is that of global or local memory, and is not given
};

/// What the neighbours of a routine's ops do to their costs.
class OpCosts {
public:
    OpCosts(const Routine& routine, const Speeds& speeds);

    OpCost of(const Op& op) const;

private:
    void find_fused(const Run& run, const std::map<uint32_t, uint32_t>& uses);
    void find_repeated_divisors(const Run& run);

    const Speeds& speeds_;
    std::set<uint32_t> fused_;           ///< ops that ptxas makes part of the one that uses their result
    std::set<uint32_t> known_divisors_;  ///< divisions whose reciprocal has been worked out before
};

/// A load of constants or parameters at an address that lanes may differ in.
bool indexes_constants(const Op& op);

}  // namespace ww::sim
