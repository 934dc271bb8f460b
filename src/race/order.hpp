#pragma once

#include <map>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "capture/units.hpp"
#include "race/knowledge.hpp"

namespace ww::race {

/// What has been published at each global address, for any block to learn. Safe on any host thread.
class Channels {
public:
    void publish(uint64_t address, const Knowledge& knowledge);
    Knowledge at(uint64_t address);

private:
    std::mutex mutex_;
    std::unordered_map<uint64_t, Knowledge> published_;
};

/// How one block's threads are ordered with each other, and with other blocks. A fence or a flag counts for the
/// whole of the warp that uses it.
class BlockOrder {
public:
    BlockOrder(Channels& channels, uint64_t block, uint32_t warps)
        : channels_(channels), block_(block), warps_(warps) {}

    uint64_t block() const { return block_; }
    uint32_t phase() const { return phase_; }
    /// The time of an access that the warp makes now.
    Time stamp(uint32_t warp);
    const Knowledge& known_to(uint32_t warp) const { return warps_[warp].known; }

    /// __syncwarp() orders all that its lanes do. Without `orders_stores`, as at a shuffle, only loads must have
    /// ended.
    void meet(uint32_t warp, LaneMask lanes, bool orders_stores);
    void fence(uint32_t warp, bool is_for_grid);
    /// Writes that publish what the warp has fenced, and reads that learn it, at a capture's addresses.
    void signal(uint32_t warp, std::span<const uint64_t> addresses);
    void observe(uint32_t warp, std::span<const uint64_t> addresses);
    /// All that the warp has done or knows of, for an mbarrier or a cluster's barrier to pass on.
    Knowledge release(uint32_t warp);
    void acquire(uint32_t warp, const Knowledge& knowledge);
    /// A barrier of some warps. Those that wait learn of all that have arrived.
    void arrive(uint32_t warp, uint32_t barrier);
    void open(uint32_t barrier, std::span<const uint32_t> waiting);
    /// A barrier of them all. Unless it `keeps_history`, nothing is asked about the phase that ends.
    void next_phase(bool keeps_history);

    /// Whether meetings lead from one lane's access to another's in the same warp and phase.
    bool have_met(uint32_t warp, uint32_t lane, Time time, bool is_load, uint32_t later_lane, Time later) const;

    /// A signal, or a read of one, on the far side of an access: by its own warp in its phase, or by anyone of its
    /// block who is ordered with it.
    struct Contact {
        bool in_phase = false;
        bool at_all = false;

        auto operator<=>(const Contact&) const = default;
    };
    Contact signals_after(uint32_t warp, Time time) const;
    Contact has_observed(uint32_t warp) const;

    /// Phases with equal digests and accesses have the same races, unless they `passes_knowledge`.
    uint64_t digest() const { return digest_; }
    bool passes_knowledge() const { return passes_knowledge_; }

private:
    static constexpr uint32_t kNever = UINT32_MAX;

    struct Meeting {
        Time time;
        LaneMask lanes = 0;
        bool orders_stores = false;
    };

    struct WarpOrder {
        uint32_t count = 0;
        bool has_accessed = false;  ///< since `count` last rose
        uint32_t idle_meetings = 0;
        uint32_t observed_in = kNever;  ///< the latest such phase
        std::vector<Time> signals;      ///< the last of each phase
        Knowledge known;
        Knowledge for_block;  ///< what its signals publish, beside `known`
        Knowledge for_grid;
        std::vector<Meeting> meetings;
    };

    struct Arrival {
        uint32_t warp = 0;
        Time time;
        Knowledge known;
        Knowledge for_grid;
    };

    /// A time after all of the warp's accesses so far, and no later than those to come.
    Time advance(uint32_t warp);

    Channels& channels_;
    uint64_t block_;
    std::vector<WarpOrder> warps_;
    uint32_t phase_ = 0;
    uint32_t first_observed_ = kNever;
    uint32_t last_signalled_ = 0;
    uint64_t digest_ = 0;
    bool passes_knowledge_ = false;
    std::unordered_map<uint64_t, Knowledge> own_channels_;
    std::map<uint32_t, std::vector<Arrival>> arrivals_;  ///< by barrier
};

}  // namespace ww::race
