#pragma once

#include "sim/warp.hpp"

namespace ww::sim {

/// One block's warps, shared memory and barriers. It can be used again for another block.
class BlockRunner {
public:
    enum class Pause : uint8_t {
        finished,
        out_of_turn,
        polling,  ///< it seems to be waiting for another block
    };

    explicit BlockRunner(const LaunchState& launch) : launch_(launch) {}

    void start(uint64_t block);
    /// Runs for some milliseconds at most. Throws Error for a fault or a deadlock.
    Pause run();
    BlockTrace& trace() { return trace_; }
    /// "block 3: warp 0 at line 12, warp 1 at line 14".
    std::string whereabouts() const;

private:
    enum class State : uint8_t { ready, waiting, stuck, finished };

    struct Barrier {
        uint32_t round = kNowhere;
        uint32_t threads = 0;
        uint32_t lanes = 0;
        uint32_t votes = 0;
        double latest = 0;
        std::vector<uint32_t> waiting;
    };

    WarpRunner::Pause run_warp(uint32_t warp);
    void arrive(uint32_t warp);
    void open_if_full(Barrier& barrier);

    const LaunchState& launch_;
    std::vector<WarpRunner> warps_;
    std::vector<State> states_;
    uint32_t unfinished_ = 0;
    std::vector<uint32_t> exits_counted_;  ///< the rounds that waited for a warp to exit
    std::array<Barrier, kBarriers> barriers_;
    std::vector<std::byte> shared_;
    Context context_;
    BlockTrace trace_;
};

}  // namespace ww::sim
