#pragma once

#include <map>
#include <set>

#include "capture/sample.hpp"
#include "sim/cost/timing.hpp"

namespace ww::sim {

/// Times a launch of which only some blocks are observed. Each of the others is taken to be like the observed one
/// that ran the nearest number of instructions, scaled to its own; or if it has not run, like the nearest in the
/// grid. With clusters, read "cluster" for "block".
class Estimator {
public:
    /// What one launch of a kernel leaves for the next.
    struct Hindsight {
        // Fingerprints of all that `workload` was worked out from.
        uint64_t of_conditions = 0;
        uint64_t of_counts = 0;
        std::map<uint64_t, uint64_t> of_blocks;
        /// After two launches that were alike, the few blocks that are observed to see whether the next is too.
        std::set<uint64_t> witnesses;
        Workload workload;
        uint64_t heaviest_block = 0;  ///< which is observed next time, since a straggler decides the time alone
    };

    Estimator(const Profile& profile, const Prices& prices, const TimingModel::Conditions& conditions,
              const LaunchShape& shape, Hindsight& hindsight);

    /// Those that it would have observed.
    bool wants(uint64_t block) const {
        return witnesses_.empty() ? block == suspect_ || sample_.contains(block, count_)
                                  : witnesses_.contains(block);
    }
    void observe(uint64_t block, uint64_t instructions, BlockDemand demand);
    /// Every block, in the order of their indices, or none.
    void count(uint64_t block, uint64_t instructions);
    bool has_every_block() const { return counted_ == count_; }
    /// Not known if it has observed nothing.
    Workload workload();

private:
    struct Observed {
        double instructions = 0;
        BlockDemand demand;
    };

    bool is_like_the_last();
    History learn_caches() const;
    BlockDemand stand_in(uint64_t block) const;
    LaunchShape row_of(uint64_t blocks) const;

    const Profile& profile_;
    const Prices& prices_;
    TimingModel::Conditions conditions_;
    LaunchShape shape_;
    uint64_t count_;
    uint32_t warps_each_;
    Hindsight& hindsight_;
    BlockSample sample_;
    uint64_t suspect_;
    uint64_t stride_;                     ///< in a huge grid, so many blocks are counted together
    std::vector<uint64_t> instructions_;  ///< summed over each stride
    std::map<uint64_t, Observed> observed_;
    uint64_t counted_ = 0;
    uint64_t most_instructions_ = 0;
    uint64_t of_conditions_ = 0;
    uint64_t of_counts_ = 0;
    std::map<uint64_t, uint64_t> of_blocks_;
    std::set<uint64_t> witnesses_;
};

}  // namespace ww::sim
