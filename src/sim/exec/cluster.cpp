#include "sim/exec/cluster.hpp"

#include <algorithm>
#include <cmath>

#include "capture/note.hpp"
#include "sim/isa/mbarrier.hpp"

namespace ww::sim {

ClusterRunner::ClusterRunner(const LaunchState& launch) : launch_(launch) {
    while (blocks_.size() < launch.shape.blocks_per_cluster()) blocks_.emplace_back(launch, state_);
}

void ClusterRunner::start(uint64_t cluster, const AudienceMaker& audience_for) {
    index_ = cluster;
    starved_rounds_ = 0;
    is_released_ = false;
    state_ = {.members = std::move(state_.members)};
    state_.members.resize(blocks_.size());
    for (uint32_t rank = 0; rank < blocks_.size(); ++rank) {
        const uint64_t block = launch_.shape.block_at(cluster, rank);
        blocks_[rank].start(block, rank, audience_for(block));
    }
    for (uint32_t rank = 0; blocks_.size() > 1 && rank < blocks_.size(); ++rank) {
        for (const ClusterState::Member& member : state_.members) {
            for (const auto& observer : member.observers) {
                for (const auto& peer : state_.members[rank].observers) observer->joined(rank, *peer);
            }
        }
    }
}

bool ClusterRunner::release() {
    if (std::exchange(is_released_, true)) return false;
    for (BlockRunner& block : blocks_) block.release();
    return true;
}

void ClusterRunner::open_barrier_if_full() {
    if (!std::ranges::all_of(blocks_, &BlockRunner::has_arrived) ||
        std::ranges::all_of(blocks_, &BlockRunner::has_finished))
        return;
    for (const auto& observer : state_.members.front().observers) observer->completed(kClusterGate);
    for (BlockRunner& block : blocks_) block.open_cluster_barrier();
    for (ClusterState::Member& member : state_.members) member.visit = {};
    state_.has_progressed = true;
}

/// Every warp that can run is in a loop that waits for an mbarrier.
void ClusterRunner::starve() {
    // Enough for each lane's path to have had its turns, and for hours to have passed.
    constexpr uint32_t kMostRounds = 256;
    constexpr uint32_t kRoundsToDouble = 6;
    if (++starved_rounds_ == kMostRounds) {
        const ArrivalCounter counter = counter_from(state_.failed_state);
        fail(note("hang.mbarrier", whereabouts(), launch_.locator.place_of(*state_.failed_poll->statement),
                  uint64_t{counter.pending}, uint64_t{counter.expected}, counter.bytes_awaited()));
    }
    state_.skipped_cycles += std::ldexp(1, static_cast<int>(starved_rounds_ / kRoundsToDouble));
}

ClusterRunner::Pause ClusterRunner::run() {
    constexpr uint64_t kTurn = 200'000;
    constexpr int kPatience = 32;
    // A wait that lanes of its own warp could end must first have failed for every path.
    constexpr uint32_t kRoundsToStarve = 2 * kWarpSize;
    int polls = 0;
    for (const uint64_t limit = instructions() + kTurn;
         !std::ranges::all_of(blocks_, &BlockRunner::has_finished);) {
        if (instructions() >= limit) return Pause::out_of_turn;
        BlockRunner::Round round;
        state_.has_progressed = false;
        for (BlockRunner& block : blocks_) block.take_turns(round);
        if (launch_.program.has_cluster_barrier) open_barrier_if_full();
        if (state_.has_progressed) {
            starved_rounds_ = 0;
        } else if (round.is_held) {
            return Pause::held;
        } else if (round.has_run) {
            starve();
        } else {
            fail(note("hang.deadlock", whereabouts()));
        }
        state_.is_starved = starved_rounds_ >= kRoundsToStarve;
        if (round.has_polled && ++polls == kPatience) return Pause::polling;
    }
    return Pause::finished;
}

std::string ClusterRunner::take_printed() {
    std::string printed;
    for (BlockRunner& block : blocks_) printed += block.take_printed();
    return printed;
}

uint64_t ClusterRunner::instructions() const {
    uint64_t total = 0;
    for (const BlockRunner& block : blocks_) total += block.instructions();
    return total;
}

std::vector<FinishedBlock> ClusterRunner::take() {
    std::vector<FinishedBlock> all;
    all.reserve(blocks_.size());
    for (BlockRunner& block : blocks_) all.push_back(block.take());
    return all;
}

Message ClusterRunner::whereabouts() const {
    const auto block = std::ranges::find_if_not(blocks_, &BlockRunner::has_finished);
    return block == blocks_.end() ? Message() : block->whereabouts();
}

}  // namespace ww::sim
