#pragma once

#include <span>

#include <map>
#include "sim/cost/cache.hpp"
#include "sim/cost/demand.hpp"
#include "sim/profile.hpp"

namespace ww::sim {

/// What the caches have left for the parts beyond L1 to do.
enum class Toll : uint8_t {
    port_cycles,
    l2_cycles,
    atomic_cycles,  ///< in the busiest slice of L2, for requests that are not followed
    l2_read_bytes,
    l2_write_bytes,
    dram_read_bytes,
    dram_write_bytes,
    dram_cycles,
};
using Tolls = Table<Toll, double, static_cast<size_t>(Toll::dram_cycles) + 1>;

/// How requests have fared so far, and so how those whose addresses are not known will.
struct History {
    std::array<Tolls, kErrands> tolls{};
    Table<Errand, double, kErrands> sectors{};
    double scattered_sectors = 0;
    double trips = 0;
    double l2_trips = 0;    ///< in the share of a trip to L2 that they have taken, beyond L1's
    double dram_trips = 0;  ///< likewise beyond that
    uint8_t busiest_spot = UINT8_MAX;

    /// For one whose L2 and DRAM take `times` as long.
    void change_gpu(double times) {
        for (Tolls& own : tolls) {
            own[Toll::l2_cycles] *= times;
            own[Toll::dram_cycles] *= times;
        }
    }
};

/// Each SM's L1, and L2, DRAM and the queues of atomics. It is told of segments in the order in which they start.
class MemorySystem {
public:
    struct Conditions {
        double l1_bytes = 0;   ///< that shared memory leaves
        double footprint = 0;  ///< the bytes of the launch's buffers. What L2 can keep, it has from the start
    };

    struct Visitor {
        uint32_t sm = 0;
        uint64_t slot = 0;  ///< of the warp, in the whole GPU
    };

    struct Service {
        Tolls tolls{};
        double trip_latency = 0;
        double atomics_end = 0;
    };

    MemorySystem(const Profile& profile, const Conditions& conditions, const History& history = {});

    Service serve(const Segment& segment, std::span<const Touch> touches, const Visitor& visitor, double start);
    History history() const;
    double busiest_slice_cycles() const { return busiest_.first; }

    static bool fits_in_l2(const Speeds& speeds, double footprint) {
        return footprint <= speeds.l2_bytes * speeds.l2_usable;
    }

private:
    struct InL1 {
        uint8_t sectors = 0;
        float ready = 0;
    };

    struct InL2 {
        uint32_t sectors : 4 = 0;
        uint32_t dirty : 4 = 0;
        uint32_t partial : 4 = 0;  ///< sectors that must be filled from DRAM, unless more of them is written first
        uint32_t written : 8 = 0;  ///< bytes of those
        uint32_t moved : 12 = 0;   ///< the `era_` in which DRAM last moved any of it
    };

    /// The atomics of one part of L2.
    struct Slice {
        double free = 0;
        double busy = 0;
        uint64_t latest = 0;  ///< the line and sectors that it served last
    };

    Service follow(std::span<const Touch> touches, const Visitor& visitor, double start);
    Service expect(const Demand& demand, double start);
    /// These return its latency.
    double load(const Touch& touch, uint64_t line, uint32_t sm, double now, Tolls& tolls);
    double update(const Touch& touch, uint64_t line, double start, Service& service, Tolls& tolls);
    void store(const Touch& touch, uint64_t line, uint32_t sm, Tolls& tolls);
    bool is_resident(uint64_t line) const;
    /// Says whether DRAM had to be asked.
    bool fetch(const Touch& touch, uint64_t line, uint8_t sectors, Tolls& tolls);
    void dirty(const Touch& touch, uint64_t line, uint32_t bytes, Tolls& tolls);
    /// The sectors of a line that it moves that way in one go rise, or fall, from `before` to `after`.
    void move_in_dram(Toll way, bool is_lone, uint32_t before, uint32_t after, Tolls& tolls) const;
    /// Whether it is so soon after the last move of that line that the two are one.
    bool moves_along(InL2& held) const;
    double latency_from(bool is_from_dram);
    /// How much longer than usual something takes, in units of its spread.
    double luck();
    double dram_latency() const { return dram_latency_; }
    void note_dram(const Tolls& tolls, double now);

    const Speeds& speeds_;
    double dram_bytes_per_cycle_;
    double resident_share_;  ///< of the lines, which stay in L2 from one launch to the next
    bool is_warm_ = resident_share_ >= 1;
    std::vector<Cache<InL1>> l1_;
    Cache<InL2> l2_;
    std::vector<Slice> slices_;
    History history_;
    std::pair<double, uint8_t> busiest_{};  ///< a slice's cycles, and the spot that it last served
    uint64_t draws_ = 0;
    uint64_t lookups_ = 0;
    std::map<uint16_t, uint64_t> lookups_at_;  ///< by Segment::place
    double expected_atomics_free_ = 0;
    double dram_load_ = 0;   ///< the share of late that it has been busy
    double write_load_ = 0;  ///< and busy writing
    double dram_latency_ = speeds_.dram_latency;
    uint32_t era_ = 0;
    double dram_noted_ = 0;
};

}  // namespace ww::sim
