#pragma once

#include <functional>
#include <utility>

#include "sim/exec/warp.hpp"

namespace ww::sim {

/// All that attends to one block. With nothing in it, the block only executes.
struct Audience {
    Observers observers;                  ///< each is told in this order
    const CycleCounter* clock = nullptr;  ///< needed if Program::reads_clock
    /// Called for one block at a time, in the order of their indices. False leaves the rest of the grid out.
    std::function<bool(const BlockResult&)> on_finish;
};

struct FinishedBlock {
    BlockResult result;
    Audience audience;
};

/// One block's warps, shared memory and barriers. It can be used again for another block.
class BlockRunner {
public:
    enum class Pause : uint8_t {
        finished,
        out_of_turn,
        polling,  ///< it seems to be waiting for another block
        held,     ///< all that is left to do begins with an ordered run
    };

    explicit BlockRunner(const LaunchState& launch) : launch_(launch) {}

    void start(uint64_t block, Audience audience);
    /// Runs for some milliseconds at most. Throws Error for a fault or a deadlock.
    Pause run();
    /// Lets it go on to ordered runs. False if it already could.
    bool release();
    std::string take_printed() { return std::exchange(context_.result.printed, {}); }
    uint64_t index() const { return context_.result.index; }
    uint64_t instructions() const { return context_.result.instructions; }
    /// After Pause::finished.
    FinishedBlock take() { return {std::move(context_.result), std::move(audience_)}; }
    /// "block 3: warp 0 at line 12, warp 1 at line 14".
    Message whereabouts() const;

private:
    enum class State : uint8_t { ready, waiting, stuck, held, finished };

    struct Barrier {
        uint32_t warps = 0;  ///< that have arrived
        uint32_t threads = 0;
        uint32_t lanes = 0;
        uint32_t votes = 0;
        std::vector<uint32_t> waiting;
    };

    WarpRunner::Pause run_warp(uint32_t warp);
    void arrive(uint32_t warp);
    void finish(uint32_t warp);
    void open_if_full(uint32_t number);

    const LaunchState& launch_;
    std::vector<WarpRunner> warps_;
    std::vector<State> states_;
    uint32_t unfinished_ = 0;
    bool is_released_ = false;
    std::array<Barrier, kBarriers> barriers_;
    std::vector<std::byte> shared_;
    Context context_;
    Audience audience_;
};

}  // namespace ww::sim
