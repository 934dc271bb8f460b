#pragma once

#include <array>

#include "sim/cost/device_clock.hpp"
#include "sim/cost/prices.hpp"

namespace ww::sim {

/// A point in a warp's life, before the timing model has said when that is.
struct Moment {
    uint32_t segment = 0;
    Cycles into;  ///< of latency, from the segment's start
};

/// Adds up what one block asks of the GPU, and keeps its time as if it had its SM to itself.
class CostObserver final : public Observer, public CycleCounter {
public:
    /// The launch must watch what `prices` asks for. `clock` is needed if Program::reads_clock. Either all the
    /// blocks of a cluster have one of these, or none.
    CostObserver(const Prices& prices, const Profile& profile, DeviceClock* clock, uint64_t cluster,
                 uint32_t warps);

    Moment now(uint32_t warp) const {
        return {static_cast<uint32_t>(demand_.warps[warp].size()),
                {static_cast<int64_t>(warps_[warp].open.latency)}};
    }
    Cycles start_of(const Op& op) const { return {static_cast<int64_t>(prices_.ops[op.number].start)}; }
    /// Once the cluster has finished, for each block by rank. The last tells the clock.
    BlockDemand take();

    double cycles_at(uint32_t warp, const Op& op) const override;
    void scheduled(uint32_t warp) override;
    void reached(const Group& group, const Run& run) override;
    void accessing(const Group& group, const Op& op, const Addresses& addresses) override;
    void executed(const Group& group, const Op& op) override;
    void ran(const Group& group, const Run& run, LaneMask chosen) override;
    void finished(uint32_t warp) override { close_segment(warp); }
    void arrived(uint32_t warp, uint32_t barrier, bool waits) override;
    void opened(uint32_t barrier, std::span<const uint32_t> waiting_warps) override;

    // In cost_of_waiting.cpp.
    void joined(uint32_t rank, Observer& peer) override;
    void signalled(uint32_t warp, Gate gate) override { arrive(warp, book_->open[gate], Segment::End::arrives); }
    void promised(uint32_t warp, Gate gate) override { send_off(warp, Mechanism::copy_group, book_->open[gate]); }
    void completed(Gate gate) override { book_->closed[gate] = std::exchange(book_->open[gate], {}); }
    void passed(uint32_t warp, Gate gate) override;
    void copying(const Group& group, const Transfer& transfer) override;
    void multiplying(const Group& group, const Op& op, std::span<const uint32_t> chunks) override;

private:
    static constexpr int kCacheBits = 9;

    struct Round {
        uint32_t number = kNowhere;
        double latest = 0;
    };

    /// Asynchronous work of one kind.
    struct Queue {
        Demand unsent;
        std::vector<Round> groups;  ///< that have yet to be waited for
    };

    struct WarpCost {
        Demand open;              ///< of the segment that is not yet closed
        float longest_issue = 0;  ///< at which it will be
        double segment_start = 1;
        double run_start = 0;
        std::map<Mechanism, Queue> queues;
    };

    /// What the blocks of a cluster have in common.
    struct Book {
        std::vector<uint32_t> round_sizes;
        std::map<Gate, Round> open;
        std::map<Gate, Round> closed;
        uint32_t untaken = 1;  ///< blocks
        double end = 0;
    };

    void arrive(uint32_t warp, Round& round, Segment::End end);
    void await(uint32_t warp, const Round& round);
    /// Starts the queue's unsent work, which is to arrive at `round`.
    void send_off(uint32_t warp, Mechanism queue, Round& round);
    void commit(uint32_t warp, Mechanism queue);
    void wait_for_groups(uint32_t warp, Mechanism queue, size_t groups_left);
    void count_in(Round& round, Segment& segment, double time);
    void close_segment(uint32_t warp);
    void charge_global(Demand& demand, const Op& op, const Addresses& addresses, LaneMask lanes);

    const Prices& prices_;
    const Profile& profile_;
    DeviceClock* clock_;
    uint64_t cluster_;
    std::shared_ptr<Book> book_ = std::make_shared<Book>();
    std::vector<WarpCost> warps_;
    std::array<Round, kAllBarriers> rounds_;
    std::array<uint64_t, 1 << kCacheBits> cached_sectors_{};  ///< the block's share of L1, direct-mapped
    BlockDemand demand_;
};

}  // namespace ww::sim
