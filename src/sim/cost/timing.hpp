#pragma once

#include <array>
#include <map>
#include <queue>
#include <tuple>

#include "sim/cost/meter.hpp"
#include "sim/exec/placement.hpp"
#include "sim/profile.hpp"
#include "sim/trace/block_trace.hpp"

namespace ww::sim {

/// Decides where and when blocks run, given what each asks of the GPU, and writes the launch's records.
///
/// A warp's segment ends when its own latency has passed and every shared part that it needs has served it.
/// Each Resource serves segments in the order they start, and the caches say how far their requests go.
/// A seat holds a cluster, whose blocks start together on neighbouring SMs.
class TimingModel {
public:
    struct Conditions {
        Placement placement;
        MemorySystem::Conditions memory;
        bool reads_placement = false;  ///< as Program's
        uint64_t most_events = 0;
    };

    /// `launch` has its shape and sites, and as yet no blocks.
    TimingModel(const Profile& profile, const Prices& prices, const Conditions& conditions, Launch& launch,
                const History& history = {});

    /// The next cluster, in the order of their indices, with a trace for each of its blocks or for none.
    void add(BlockDemand demand, std::vector<BlockTrace> traces);
    /// Runs the resident blocks to their ends, and says what they all took.
    Workload finish();
    const MemorySystem& memory() const { return memory_; }

private:
    static constexpr uint32_t kSchedulers = 4;

    struct Sm {
        // When each is free.
        std::array<std::array<double, kOfScheduler>, kSchedulers> pipes{};
        double l1 = 0;
        double constant = 0;
        double port = 0;
        uint32_t warps_started = 0;
    };

    /// An SM, or as many as a cluster takes.
    struct Berth {
        double next_start = 0;
        /// Free seats that wait for its turn. Only the last stands in `free_seats_`, for all of them.
        std::vector<uint32_t> waiting;
    };

    struct Round {
        uint32_t arrived = 0;
        double latest = 0;
        std::vector<uint32_t> waiting;
    };

    struct Cursor {
        uint32_t segment = 0;
        uint32_t event = 0;
        uint32_t touch = 0;
        uint32_t scheduler = 0;
        uint16_t sm = 0;
        double since = 0;                ///< it has awaited a round
        std::array<double, 2> landed{};  ///< its latest copy, and its latest wgmma: each kind lands in order
        uint32_t unreleased = 0;         ///< the first event that may be a barrier still waited at
    };

    struct Arrival {
        size_t cluster = 0;
        BlockDemand demand;
        std::vector<BlockTrace> traces;
    };

    /// As Placement numbers them.
    struct Seat {
        BlockDemand demand;
        std::vector<WarpTrace> traces;
        std::vector<std::vector<uint32_t>> patterns;  ///< by rank, the launch's number for each of the block's
        size_t first_block = 0;                       ///< in Launch::blocks
        std::vector<Cursor> warps;
        std::map<uint32_t, Round> rounds;  ///< that have yet to open
        std::vector<double> opened;        ///< when each round did; negative until then
        uint32_t unfinished = 0;
        double end = 0;
    };

    /// A warp that is ready for its next segment, or a seat that is free.
    struct Wakeup {
        double time = 0;
        uint32_t seat = 0;
        uint32_t warp = 0;

        bool operator<(const Wakeup& other) const {
            return std::tie(time, seat, warp) > std::tie(other.time, other.seat, other.warp);
        }
    };

    void dispatch_round();
    void dispatch(Arrival arrival);
    Wakeup claim_seat(uint64_t block);
    void take_turn(uint32_t seat, double start);
    void place_threads(size_t position, Cycles start);
    void step();
    /// When the shared parts will have served the warp's next segment, and its latency given the caches.
    std::pair<double, double> serve(const Segment& segment, const Wakeup& now);
    void arrive(uint32_t seat, uint32_t warp, const Segment& segment, double time);
    void await(uint32_t seat, uint32_t warp, uint32_t round, double time);
    void release(uint32_t seat, uint32_t warp, const Round& round);
    void open_grid_barrier();
    void continue_warp(uint32_t seat, uint32_t warp, double time);
    void finish_warp(Seat& seat, uint32_t warp, double time);

    const Profile& profile_;
    const Prices& prices_;
    Conditions conditions_;
    Launch& launch_;
    MemorySystem memory_;
    Meter meter_;
    double turnover_;
    std::vector<Sm> sms_;
    std::vector<Berth> berths_;
    std::vector<Seat> seats_;
    std::vector<Arrival> round_;  ///< blocks of the first wave, until the rest of their round has come
    std::priority_queue<Wakeup> ready_;
    std::priority_queue<Wakeup> free_seats_;
    std::vector<Wakeup> at_grid_barrier_;
    double next_start_ = 0;
    double l2_free_ = 0;
    double dram_free_ = 0;
    double end_ = 0;
    PatternTable patterns_;
};

}  // namespace ww::sim
