#pragma once

#include <map>

#include "capture/sample.hpp"
#include "sim/cost/timing.hpp"

namespace ww::sim {

/// Times a launch of which only some blocks are observed. Each of the others is taken to be like the observed one
/// that ran the nearest number of instructions, scaled to its own. With clusters, read "cluster" for "block".
class Estimator {
public:
    /// What one launch of a kernel leaves for the next.
    struct Hindsight {
        uint64_t fingerprint = 0;  ///< of all that `span` was worked out from
        Nanoseconds span;
        uint64_t heaviest_block = 0;  ///< which is observed next time, since a straggler decides the time alone
    };

    Estimator(const Profile& profile, const TimingModel::Conditions& conditions, const LaunchShape& shape,
              Hindsight& hindsight);

    bool observes(uint64_t block) const { return block == suspect_ || sample_.contains(block, count_); }
    /// Every block, in the order of their indices. `demand` is needed of those that it observes.
    void add(uint64_t block, uint64_t instructions, const BlockDemand& demand);
    bool has_every_block() const { return added_ == count_; }
    /// From the first start to the last end. Needs has_every_block().
    Nanoseconds span();

private:
    struct Observed {
        double instructions = 0;
        BlockDemand demand;
    };

    BlockDemand stand_in(uint64_t block, double instructions) const;

    const Profile& profile_;
    TimingModel::Conditions conditions_;
    LaunchShape shape_;
    uint64_t count_;
    uint32_t warps_each_;
    Hindsight& hindsight_;
    BlockSample sample_;
    uint64_t suspect_;
    uint64_t stride_;                     ///< in a huge grid, one block is modelled for every so many
    std::vector<uint64_t> instructions_;  ///< summed over each stride
    std::map<uint64_t, Observed> observed_;
    uint64_t added_ = 0;
    uint64_t most_instructions_ = 0;
    uint64_t fingerprint_ = 0;
};

}  // namespace ww::sim
