#pragma once

#include <algorithm>
#include <bitset>
#include <functional>
#include <utility>

#include "sim/exec/warp.hpp"

namespace ww::sim {

/// All that attends to one block. With nothing in it, the block only executes.
struct Audience {
    Observers observers;                  ///< each is told in this order
    const CycleCounter* clock = nullptr;  ///< needed if Program::reads_clock
    /// Called for one block at a time, cluster by cluster and then by rank. False leaves the rest of the grid out.
    std::function<bool(const BlockResult&)> on_finish;
};

struct FinishedBlock {
    BlockResult result;
    Audience audience;
};

/// One block's warps, shared memory and barriers. It can be used again for another block.
class BlockRunner {
public:
    /// What the warps of a cluster did with a turn each.
    struct Round {
        bool has_run = false;
        bool has_polled = false;
        bool is_held = false;  ///< one of them stands before an ordered run
    };

    BlockRunner(const LaunchState& launch, ClusterState& cluster) : launch_(launch), cluster_(cluster) {}

    void start(uint64_t block, uint32_t rank, Audience audience);

    /// Gives a turn to each warp that can use one. Throws Error for a fault.
    void take_turns(Round& round);
    bool has_finished() const { return unfinished_ == 0; }

    /// Lets it go on to ordered runs.
    void release();

    /// Whether all its threads that are left have come to the cluster's barrier.
    bool has_arrived() const { return std::ranges::all_of(warps_, &WarpRunner::has_arrived); }
    void open_cluster_barrier();

    std::string take_printed() { return std::exchange(context_.result.printed, {}); }
    uint64_t index() const { return context_.result.index; }
    uint64_t instructions() const { return context_.result.instructions; }
    /// Once it has finished.
    FinishedBlock take() { return {std::move(context_.result), std::move(audience_)}; }
    /// "block 3: warp 0 at line 12, warp 1 at line 14".
    Message whereabouts() const;

private:
    enum class State : uint8_t { ready, waiting, at_cluster_barrier, stuck, held, finished };

    struct Barrier {
        uint32_t warps = 0;  ///< that have arrived
        uint32_t threads = 0;
        uint32_t lanes = 0;
        uint32_t votes = 0;
        std::vector<uint32_t> waiting;
        uint32_t marching = 0;  ///< a bit for each other warp that waits, having come by WarpRunner::march()
    };

    WarpRunner::Pause run_warp(uint32_t warp, uint64_t budget);
    WarpRunner::Pause march(uint32_t warp, Stint& stint);
    void arrive(uint32_t warp);
    void finish(uint32_t warp);
    void open_if_full(uint32_t number);

    void pass_cluster_barrier(uint32_t warp);

    const LaunchState& launch_;
    ClusterState& cluster_;
    std::vector<WarpRunner> warps_;
    std::vector<State> states_;
    uint32_t unfinished_ = 0;
    std::bitset<kWarpSize> may_pass_;  ///< by warp: the cluster's barrier has opened since it last waited there
    std::array<Barrier, kAllBarriers> barriers_;
    uint32_t arrivals_ = 0;  ///< at all of them
    std::vector<std::byte> shared_;
    Context context_;
    Audience audience_;
};

}  // namespace ww::sim
