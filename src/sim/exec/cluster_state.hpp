#pragma once

#include <functional>
#include <map>
#include <memory>

#include "capture/launch.hpp"
#include "sim/exec/observer.hpp"

namespace ww::sim {

using Observers = std::vector<std::shared_ptr<Observer>>;

/// What the blocks of a cluster share. Without clusters, each block is one of its own.
struct ClusterState {
    struct Member {
        uint64_t block = 0;
        std::span<std::byte> shared;
        std::span<const std::shared_ptr<Observer>> observers;
        bool has_exited = false;
        /// Another block's use of its memory, if nothing has yet told it that this is over.
        Stray visit;
    };

    std::vector<Member> members;  ///< by rank

    /// By mbarrier, the copies that are to signal it. They land only when a wait would otherwise fail, so that a
    /// kernel which forgets to wait finds what was there before.
    std::map<Gate, std::vector<std::function<void()>>> in_flight;

    bool has_progressed = false;  ///< in this round of turns, something happened that could end a wait
    bool is_starved = false;      ///< in the last round, nothing did
    double skipped_cycles = 0;    ///< while it starved, which lets a wait with a time limit end

    /// Of the latest wait for an mbarrier that failed.
    const Op* failed_poll = nullptr;
    uint64_t failed_state = 0;
};

}  // namespace ww::sim
