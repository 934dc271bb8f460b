#pragma once

#include <deque>

#include "sim/exec/block.hpp"

namespace ww::sim {

/// Called as each block starts, on any host thread.
using AudienceMaker = std::function<Audience(uint64_t block)>;

/// Runs the blocks of one cluster together, or one block of a launch without clusters. It can be used again.
class ClusterRunner {
public:
    enum class Pause : uint8_t {
        finished,
        out_of_turn,
        polling,  ///< it seems to be waiting for another cluster
        held,     ///< all that is left to do begins with an ordered run
    };

    explicit ClusterRunner(const LaunchState& launch);
    ClusterRunner(const ClusterRunner&) = delete;
    ClusterRunner& operator=(const ClusterRunner&) = delete;
    ~ClusterRunner() = default;

    void start(uint64_t cluster, const AudienceMaker& audience_for);

    /// Runs for some milliseconds at most. Throws Error for a fault or a deadlock.
    Pause run();

    /// Lets it go on to ordered runs. False if it already could.
    bool release();

    std::string take_printed();

    uint64_t index() const { return index_; }
    uint64_t instructions() const;

    /// After Pause::finished, by rank.
    std::vector<FinishedBlock> take();

    /// Those of its first block that has not finished.
    Message whereabouts() const;

private:
    void open_barrier_if_full();
    void starve();

    const LaunchState& launch_;
    uint64_t index_ = 0;
    ClusterState state_;
    std::deque<BlockRunner> blocks_;
    uint32_t starved_rounds_ = 0;
    bool is_released_ = false;
};

}  // namespace ww::sim
