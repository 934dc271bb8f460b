#pragma once

#include <unordered_set>

#include "race/aliases.hpp"
#include "race/flights.hpp"
#include "race/judge.hpp"

namespace ww::race {

/// What was found in one launch, and what could not be looked at.
struct Verdict {
    std::vector<Race> races;
    std::optional<Alias> alias;
    bool shared_is_cut_short = false;
    bool global_is_cut_short = false;
    uint64_t shadow_bytes = 0;
};

/// Finds the races of one launch. Its blocks are fed on any host threads, and what is found depends only on the
/// order in which they are taken.
class Detector {
public:
    /// Takes what one block does, in an order in which it could have happened.
    class Feed {
    public:
        Feed(Detector& detector, uint64_t block);

        /// From now on it shares mbarriers and copies with the first block of its cluster.
        void join(const Feed& first) { cluster_ = first.cluster_; }

        /// Of an asynchronous copy, this is the beginning.
        void access(const Access& access);
        /// The copy has been waited for; or it is over, though nobody here can know.
        void land(const Access& access);
        void abandon(const Access& access);

        /// A wgmma begins to read; its warp closes a group of them; and waits for all but the latest groups.
        void multiply(const Access& access);
        void commit_products(uint32_t warp) { ++products_[warp].committed; }
        void await_products(uint32_t warp, uint32_t groups_left);

        /// A gate is an mbarrier, or the cluster's barrier. Those who pass it learn of all who had arrived when its
        /// latest phase was complete.
        void release(uint32_t warp, uint32_t gate) { cluster_->gates[gate].arrived.learn(order_.release(warp)); }
        void complete(uint32_t gate) { cluster_->gates[gate].completed = cluster_->gates[gate].arrived; }
        void acquire(uint32_t warp, uint32_t gate) { order_.acquire(warp, cluster_->gates[gate].completed); }

        BlockOrder& order() { return order_; }
        /// At a barrier of the whole block, and at its end.
        void end_phase();

    private:
        friend class Detector;

        struct Gate {
            Knowledge arrived;
            Knowledge completed;
        };
        struct Cluster {
            Flights flights;
            std::unordered_map<uint32_t, Gate> gates;
        };

        /// One warp's counts of groups of wgmmas.
        struct Products {
            uint32_t committed = 0;
            uint32_t awaited = 0;
        };

        const std::shared_ptr<Flights::Waits>& waits_for(uint32_t warp, uint32_t group);
        /// Whether `warp` is sure to come after what `other` of that side's block did at `time`.
        bool knows_of(uint32_t warp, uint64_t block, uint32_t other, Time time) const;
        void log(const Access& access);
        void look_for_flights(const Access& access, uint32_t instruction, int64_t offset);
        void check_shared();

        Detector& detector_;
        BlockOrder order_;
        Log shared_;
        Log global_;
        std::shared_ptr<Cluster> cluster_ = std::make_shared<Cluster>();
        std::map<uint32_t, Products> products_;  ///< by warp
        /// By warpgroup and group.
        std::map<std::pair<uint32_t, uint32_t>, std::shared_ptr<Flights::Waits>> waits_;
        std::optional<Judge> judge_;  ///< of this phase's shared memory
        std::optional<Aliases> aliases_;
        std::unordered_set<uint64_t> racy_phases_;
        Races races_;
        Verdict gaps_;
        uint32_t accesses_ = 0;
    };

    /// `code` must outlive it. `buffer_bytes` is the size of the buffers that the launch is given.
    Detector(const Code& code, const LaunchShape& shape, uint64_t buffer_bytes);

    /// The blocks of a cluster use each other's shared memory, whose addresses must then all have ranks.
    bool spans_clusters() const { return code_.maps_ranks && shape_.has_clusters(); }

    /// For one finished block at a time, cluster by cluster.
    void take(Feed& feed);
    Verdict verdict() const;

private:
    bool is_known_clean(uint64_t digest);
    void note_clean(uint64_t digest);

    const Code& code_;
    LaunchShape shape_;
    uint64_t most_log_bytes_;
    Channels channels_;
    Judge global_;
    std::optional<Judge> of_cluster_;  ///< if it spans clusters, of the latest one's shared memory
    Races races_;
    Verdict verdict_;

    std::mutex mutex_;
    std::unordered_set<uint64_t> clean_phases_;
};

}  // namespace ww::race
