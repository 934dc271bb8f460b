#include "sim/cost/estimator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/numbers.hpp"

namespace ww::sim {
namespace {

constexpr uint64_t kObservedWarps = 512;
constexpr uint64_t kFewestObservedBlocks = 16;
constexpr uint64_t kMostObservedBlocks = 128;
/// Some thirty waves, so that the first and the last hardly count when the time is scaled up.
constexpr uint64_t kMostModelledWarps = 1 << 18;

constexpr auto kDemandParts = std::to_array({&Demand::latency, &Demand::issue, &Demand::wavefronts,
                                             &Demand::l2_sectors, &Demand::dram_bytes, &Demand::tensor});

void fold(uint64_t& fingerprint, uint64_t value) { fingerprint = mix_bits(fingerprint ^ value); }

}  // namespace

Estimator::Estimator(const Profile& profile, const TimingModel::Conditions& conditions, const LaunchShape& shape,
                     Hindsight& hindsight)
    : profile_(profile),
      conditions_(conditions),
      shape_(shape),
      count_(shape.clusters().volume()),
      warps_each_(shape.blocks_per_cluster() * shape.warps_per_block()),
      hindsight_(hindsight),
      sample_(BlockSample::of_at_most(
          std::clamp(kObservedWarps / warps_each_, kFewestObservedBlocks, kMostObservedBlocks), count_)),
      suspect_(hindsight.heaviest_block),
      stride_(ceil_div(count_, kMostModelledWarps / warps_each_)) {
    fold(fingerprint_, conditions.placement.blocks_per_sm);
    fold(fingerprint_, conditions.fits_in_l2 ? 1 : 0);
}

void Estimator::add(uint64_t block, uint64_t instructions, const BlockDemand& demand) {
    if (added_++ % stride_ == 0) instructions_.push_back(0);
    instructions_.back() += instructions;
    fold(fingerprint_, instructions);
    if (instructions > most_instructions_) {
        most_instructions_ = instructions;
        hindsight_.heaviest_block = block;
    }
    if (!observes(block)) return;
    observed_[block] = {static_cast<double>(instructions), demand};
    for (const std::vector<Segment>& warp : demand.warps) {
        for (const Segment& segment : warp) {
            for (const auto part : kDemandParts) fold(fingerprint_, std::bit_cast<uint32_t>(segment.demand.*part));
        }
    }
}

BlockDemand Estimator::stand_in(uint64_t block, double instructions) const {
    const auto distance = [&](const Observed& other) { return std::abs(other.instructions - instructions); };
    // A neighbour wins a tie, and the last block is always one.
    const Observed* nearest = &observed_.lower_bound(block)->second;
    for (auto other = observed_.begin(); other != observed_.end() && distance(*nearest) > 0; ++other) {
        if (distance(other->second) < distance(*nearest)) nearest = &other->second;
    }
    BlockDemand demand = nearest->demand;
    const auto scale = static_cast<float>(share(instructions, nearest->instructions));
    for (std::vector<Segment>& warp : demand.warps) {
        for (Segment& segment : warp) {
            for (const auto part : kDemandParts) segment.demand.*part *= scale;
        }
    }
    return demand;
}

Nanoseconds Estimator::span() {
    if (hindsight_.fingerprint == fingerprint_) return hindsight_.span;
    const uint32_t size = shape_.blocks_per_cluster();
    Launch launch{.shape = {{static_cast<uint32_t>(instructions_.size() * size)}, shape_.block, 0, {size}}};
    TimingModel timing(profile_, conditions_, launch);
    for (size_t group = 0; group < instructions_.size(); ++group) {
        const uint64_t first = group * stride_;
        timing.add(stand_in(first, share(instructions_[group], std::min(stride_, count_ - first))), {});
    }
    hindsight_.fingerprint = fingerprint_;
    hindsight_.span = {timing.finish().count * share(count_, instructions_.size())};
    return hindsight_.span;
}

}  // namespace ww::sim
