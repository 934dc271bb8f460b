#pragma once

#include <array>
#include <bitset>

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
    /// blocks of a cluster have one of these, or none. A warp keeps its first `most_touches`,
    /// and beyond those the first of each instruction.
    CostObserver(const Prices& prices, const Profile& profile, DeviceClock* clock, uint64_t cluster, uint32_t warps,
                 size_t most_touches);

    Moment now(uint32_t warp) const {
        return {static_cast<uint32_t>(demand_.warps[warp].segments.size()),
                {static_cast<int64_t>(warps_[warp].open.demand.latency)}};
    }
    Cycles start_of(const Op& op) const { return {static_cast<int64_t>(prices_.ops[op.number].start)}; }
    /// Once the cluster has finished, for each block by rank. The last tells the clock.
    BlockDemand take();

    double cycles_at(uint32_t warp, const Op& op) const override;
    void scheduled(uint32_t warp) override;
    void reached(const Group& group, const Run& run) override;
    void executed(const Group& group, const Op& op) override;
    void ran(const Group& group, const Run& run, LaneMask chosen) override;
    void finished(uint32_t warp) override { close_segment(warp); }
    void arrived(uint32_t warp, uint32_t barrier, bool waits) override;
    void opened(uint32_t barrier, std::span<const uint32_t> waiting_warps) override;

    // In cost_of_memory.cpp.
    void accessing(const Group& group, const Op& op, const Addresses& addresses) override;

    // In cost_of_waiting.cpp.
    void joined(uint32_t rank, Observer& peer) override;
    void signalled(uint32_t warp, Gate gate) override { arrive(warp, book_->open[gate], Segment::End::arrives); }
    void promised(uint32_t warp, Gate gate) override { send_off(warp, Mechanism::copy_group, book_->open[gate]); }
    void completed(Gate gate) override { book_->closed[gate] = std::exchange(book_->open[gate], {}); }
    void passed(uint32_t warp, Gate gate) override;
    void copying(const Group& group, const Transfer& transfer) override;
    void multiplying(const Group& group, const Op& op, std::span<const uint32_t> chunks) override;

private:
    /// A segment that is not yet closed.
    struct Work {
        Demand demand;
        std::vector<Touch> touches;
        uint16_t place = 0;
        bool is_novel = false;  ///< it has an access that has seldom been made yet
    };

    struct Round {
        uint32_t number = kNowhere;
        double latest = 0;
    };

    /// Asynchronous work of one kind.
    struct Queue {
        Work unsent;
        std::vector<Round> groups;  ///< that have yet to be waited for
    };

    struct WarpCost {
        Work open;
        float longest_issue = 0;  ///< at which that will be closed
        float trips = 0;          ///< that it has begun
        float unmade_spills = 0;  ///< stores, of which a run may have a part
        double loads_land = 0;    ///< the latest that nothing has waited for yet
        double segment_start = 1;
        double run_start = 0;
        std::map<Mechanism, Queue> queues;
    };

    /// What the blocks of a cluster have in common.
    struct Book {
        std::vector<uint32_t> round_sizes;
        std::map<Gate, Round> open;
        std::map<Gate, Round> closed;
        std::map<uint64_t, Round> flags;  ///< by address, the latest write
        uint32_t untaken = 1;             ///< blocks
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
    Segment& add_segment(uint32_t warp, Work& work, Segment::End end);
    void pass_flag(const Group& group, const Op& op, uint64_t address);

    Work& work_for(uint32_t warp, const Op& op);
    void count_at(uint8_t spot, const Tally::Spot& more);
    void charge_shared(const Group& group, const Op& op, const Addresses& addresses, LaneMask lanes);
    void charge_shared_atomic(uint32_t warp, const Op& op, const Addresses& addresses, LaneMask lanes);
    void charge_constant(const Group& group, const Addresses& addresses);
    void charge_local(const Group& group, const Op& op, const Addresses& addresses, LaneMask lanes);
    void charge_lines(const Group& group, const Op& op, const Addresses& addresses, LaneMask lanes, bool is_local);
    void charge_spills(uint32_t number, const RunPrice& price);
    void charge_box(const Box& box, Errand errand, Work& work);

    const Prices& prices_;
    const Profile& profile_;
    DeviceClock* clock_;
    uint64_t cluster_;
    size_t most_touches_;
    std::shared_ptr<Book> book_ = std::make_shared<Book>();
    std::vector<WarpCost> warps_;
    std::vector<uint32_t> requests_;  ///< by Op::number, of warps that have had their share of touches
    std::array<Round, kAllBarriers> rounds_;
    uint32_t contenders_ = 0;      ///< the warps that have added floats in shared memory
    std::bitset<1024> contested_;  ///< and the words
    BlockDemand demand_;
};

}  // namespace ww::sim
