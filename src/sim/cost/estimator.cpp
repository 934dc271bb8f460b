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
constexpr uint64_t kWitnesses = 8;
/// Some thirty waves, so that the first and the last hardly count when the time is scaled up.
constexpr uint64_t kMostModelledWarps = 1 << 18;
/// Past this, a GPU of fewer SMs is modelled.
constexpr double kMostModelledSegments = 1 << 20;

void fold(uint64_t& fingerprint, uint64_t value) { fingerprint = mix_bits(fingerprint ^ value); }

/// A GPU with `berths` of the SMs, or of the groups of them that clusters take, and as much of all that they share.
struct Miniature {
    Miniature(Profile whole, const TimingModel::Conditions& usual, uint32_t berths, uint32_t cluster_size)
        : profile(std::move(whole)), conditions(usual), scale(share(berths, usual.placement.sm_count)) {
        if (berths == usual.placement.sm_count) return;
        conditions.placement.sm_count = berths;
        conditions.memory.footprint *= scale;
        profile.device.sm_count = berths * cluster_size;
        profile.device.bandwidth_gbs *= scale;
        profile.device.block_start_ns /= scale;
        profile.speeds.l2_sectors_per_cycle *= scale;
        profile.speeds.l2_bytes *= scale;
    }

    Profile profile;
    TimingModel::Conditions conditions;
    double scale;
};

/// Blocks that lie far apart show little of what neighbours share. So no byte is taken to cross DRAM more than once
/// each way, unless it is reached at random.
void allow_for_sharing(History& history, double times, double footprint, double l2_bytes) {
    double read = 0;
    double written = 0;
    double sectors = 0;
    for (size_t errand = 0; errand < kErrands; ++errand) {
        read += times * history.tolls[errand][Toll::dram_read_bytes];
        written += times * history.tolls[errand][Toll::dram_write_bytes];
        sectors += history.sectors.data()[errand];
    }
    const double scattered = share(history.scattered_sectors, sectors);
    const double once = std::min(share(footprint, std::max(read, written)), 1.0);
    const double kept = std::max(once, std::lerp(once, 1 - share(l2_bytes, footprint), scattered));
    for (Tolls& tolls : history.tolls) {
        for (const Toll toll : {Toll::dram_read_bytes, Toll::dram_write_bytes, Toll::dram_cycles})
            tolls[toll] *= kept;
    }
    history.dram_trips *= kept;
}

}  // namespace

Estimator::Estimator(const Profile& profile, const Prices& prices, const TimingModel::Conditions& conditions,
                     const LaunchShape& shape, Hindsight& hindsight)
    : profile_(profile),
      prices_(prices),
      conditions_(conditions),
      shape_(shape),
      count_(shape.clusters().volume()),
      warps_each_(shape.blocks_per_cluster() * shape.warps_per_block()),
      hindsight_(hindsight),
      sample_(BlockSample::of_at_most(
          std::clamp(kObservedWarps / warps_each_, kFewestObservedBlocks, kMostObservedBlocks), count_)),
      suspect_(hindsight.heaviest_block),
      stride_(ceil_div(count_, kMostModelledWarps / warps_each_)) {
    for (const uint64_t condition :
         {uint64_t{conditions.placement.blocks_per_sm}, static_cast<uint64_t>(conditions.memory.footprint), count_,
          uint64_t{warps_each_}})
        fold(of_conditions_, condition);
    if (of_conditions_ == hindsight.of_conditions) witnesses_ = hindsight.witnesses;
}

void Estimator::count(uint64_t block, uint64_t instructions) {
    if (counted_++ % stride_ == 0) instructions_.push_back(0);
    instructions_.back() += instructions;
    fold(of_counts_, instructions);
    if (instructions <= most_instructions_) return;
    most_instructions_ = instructions;
    hindsight_.heaviest_block = block;
}

void Estimator::observe(uint64_t block, uint64_t instructions, BlockDemand demand) {
    uint64_t& fingerprint = of_blocks_[block];
    for (const WarpDemand& warp : demand.warps) {
        for (const Segment& segment : warp.segments) {
            fold(fingerprint,
                 std::bit_cast<uint32_t>(segment.demand.latency + segment.demand.cycles[Resource::l1]));
            fold(fingerprint, segment.touches);
        }
    }
    observed_[block] = {static_cast<double>(instructions), std::move(demand)};
}

BlockDemand Estimator::stand_in(uint64_t block) const {
    auto neighbour = observed_.lower_bound(block);
    if (neighbour == observed_.end() || (neighbour != observed_.begin() && !has_every_block() &&
                                         block - std::prev(neighbour)->first < neighbour->first - block))
        --neighbour;
    const Observed* nearest = &neighbour->second;
    if (!has_every_block()) return nearest->demand.stand_in();

    const double instructions =
        share(instructions_[block / stride_], std::min(stride_, count_ - block / stride_ * stride_));
    const auto distance = [&](const Observed& other) { return std::abs(other.instructions - instructions); };
    for (auto other = observed_.begin(); other != observed_.end() && distance(*nearest) > 0; ++other) {
        if (distance(other->second) < distance(*nearest)) nearest = &other->second;
    }
    return nearest->demand.stand_in(share(instructions, nearest->instructions));
}

LaunchShape Estimator::row_of(uint64_t blocks) const {
    const uint32_t size = shape_.blocks_per_cluster();
    return {{static_cast<uint32_t>(blocks * size)}, shape_.block, 0, {size}};
}

/// Runs the observed blocks on so few SMs that each is about as full as in the launch.
History Estimator::learn_caches() const {
    const uint32_t berths = conditions_.placement.sm_count;
    const double sampled = share(observed_.size(), count_);
    const uint64_t filled = observed_.size() / std::min<uint64_t>(conditions_.placement.blocks_per_sm,
                                                                  ceil_div<uint64_t>(count_, berths));
    const Miniature gpu(profile_, conditions_,
                        static_cast<uint32_t>(std::clamp<uint64_t>(static_cast<uint64_t>(sampled * berths), 1,
                                                                   std::max<uint64_t>(filled, 1))),
                        shape_.blocks_per_cluster());
    Launch launch{.shape = row_of(observed_.size())};
    TimingModel timing(gpu.profile, prices_, gpu.conditions, launch);
    for (const auto& [block, observed] : observed_) timing.add(observed.demand, {});
    timing.finish();
    History history = timing.memory().history();
    history.change_gpu(gpu.scale);
    allow_for_sharing(history, 1 / sampled, conditions_.memory.footprint,
                      profile_.speeds.l2_bytes * profile_.speeds.l2_usable);
    return history;
}

/// Also leaves the fingerprints for the next.
bool Estimator::is_like_the_last() {
    const bool is_alike = hindsight_.of_conditions == of_conditions_ && hindsight_.of_counts == of_counts_ &&
                          std::ranges::includes(hindsight_.of_blocks, of_blocks_);
    if (!is_alike) {
        hindsight_ = {of_conditions_, of_counts_, of_blocks_, {}, {}, hindsight_.heaviest_block};
    } else if (hindsight_.witnesses.empty() && observed_.size() < count_) {
        const uint64_t apart = ceil_div<uint64_t>(observed_.size(), kWitnesses);
        for (uint64_t i = 0; const auto& [block, observed] : observed_) {
            if (i++ % apart == 0) hindsight_.witnesses.insert(block);
        }
    }
    return is_alike;
}

Workload Estimator::workload() {
    if (observed_.empty()) return {};
    if (is_like_the_last()) return hindsight_.workload;
    const uint32_t berths = conditions_.placement.sm_count;
    if (observed_.size() == count_) {
        Launch launch{.shape = row_of(count_)};
        TimingModel timing(profile_, prices_, conditions_, launch);
        for (const auto& [block, observed] : observed_) timing.add(observed.demand, {});
        hindsight_.workload = timing.finish();
    } else {
        double segments = 0;
        for (const auto& [block, observed] : observed_) {
            for (const WarpDemand& warp : observed.demand.warps)
                segments += share(warp.segments.size(), observed_.size());
        }
        const uint64_t groups = ceil_div(count_, stride_);
        const double affordable =
            std::max(kMostModelledSegments / segments, 2.0 * conditions_.placement.blocks_per_sm);
        const Miniature gpu(
            profile_, conditions_,
            static_cast<uint32_t>(std::clamp(share(affordable, groups) * berths, 1.0, 1.0 * berths)),
            shape_.blocks_per_cluster());
        // Whatever is left out goes in whole waves, so that the last is as full as the launch's.
        auto modelled = static_cast<uint64_t>(std::ceil(static_cast<double>(groups) * gpu.scale));
        const uint64_t wave = gpu.conditions.placement.seats();
        if (static_cast<double>(modelled) > affordable + static_cast<double>(wave))
            modelled = static_cast<uint64_t>(affordable) / wave * wave + modelled % wave;

        History history = learn_caches();
        history.change_gpu(1 / gpu.scale);
        history.tolls[static_cast<size_t>(Errand::update)][Toll::atomic_cycles] /= gpu.scale;
        Launch launch{.shape = row_of(modelled)};
        TimingModel timing(gpu.profile, prices_, gpu.conditions, launch, history);
        for (uint64_t i = 0; i < modelled; ++i)
            timing.add(stand_in(std::min(
                           static_cast<uint64_t>(std::llround(share(i, modelled) * static_cast<double>(count_))),
                           count_ - 1)),
                       {});
        const double times = share(count_, modelled);
        const Workload small = timing.finish();
        const bool has_all_waves = static_cast<double>(modelled) >= static_cast<double>(count_) * gpu.scale;
        hindsight_.workload = scaled(small, times, times * gpu.scale, gpu.scale);
        if (has_all_waves) hindsight_.workload.span = small.span;
    }
    hindsight_.workload.blocks = observed_.size() * shape_.blocks_per_cluster();
    return hindsight_.workload;
}

}  // namespace ww::sim
