#pragma once

#include <algorithm>
#include <vector>

#include "capture/workload.hpp"
#include "sim/program/program.hpp"

// What a block asks of the GPU, but not yet when.
namespace ww::sim {

/// An array that an enumeration indexes.
template <class Key, class T, size_t Size>
struct Table : std::array<T, Size> {
    T& operator[](Key key) { return std::array<T, Size>::operator[](static_cast<size_t>(key)); }
    T operator[](Key key) const { return std::array<T, Size>::operator[](static_cast<size_t>(key)); }

    template <class Other>
    void add(const Other& other, T times = 1) {
        for (size_t i = 0; i < std::min(Size, other.size()); ++i) this->data()[i] += times * other.data()[i];
    }
};

inline constexpr size_t kOfScheduler = static_cast<size_t>(Resource::l1);
/// What lies beyond depends on the caches.
inline constexpr size_t kBeforeCaches = static_cast<size_t>(Resource::port);

enum class Errand : uint8_t { load, store, update };
inline constexpr size_t kErrands = 3;

/// What some instructions ask of the parts of a GPU that warps share.
struct Demand {
    float latency = 0;  ///< cycles, if the warp had the GPU to itself and each trip took Prices::far_latency
    float trips = 0;    ///< to global or local memory, one after another
    Table<Resource, float, kBeforeCaches> cycles{};
    Table<Errand, float, kErrands> sectors{};

    void add(const Demand& other, float times = 1) {
        latency += times * other.latency;
        trips += times * other.trips;
        cycles.add(other.cycles, times);
        sectors.add(other.sectors, times);
    }
};

/// The same sectors of some 128-byte lines, evenly apart, that one request reaches.
struct Touch {
    uint64_t line = 0;
    int16_t stride = 0;
    uint8_t count = 1;
    uint8_t sectors = 0;  ///< a bit for each
    Errand errand : 2 = Errand::load;
    bool is_local : 1 = false;  ///< its lines are counted from the start of the warp's local memory
    bool skips_l1 : 1 = false;
    bool is_scattered : 1 = false;  ///< the request has no order in it
    bool is_float : 1 = false;      ///< of an atomic
    /// Loads with one number are under way together. Of a store, the bytes that it writes in each line.
    uint8_t trip_or_bytes = 0;
    uint8_t turns = 0;  ///< of an atomic, one more than it repeats sectors for lanes at one address
    uint8_t spot = 0;   ///< likewise, into Prices::spots
};

/// A short piece of one warp's life.
struct Segment {
    /// What it ends with.
    enum class End : uint8_t {
        arrives,  ///< at its round, if it has one
        meets,    ///< arrives, and waits for the others
        awaits,   ///< waits for a round that it is no part of
        /// It is asynchronous work, which arrives at its round by itself. The warp goes on at once.
        lands,
        meets_grid,
    };

    Demand demand;
    uint32_t round = kNowhere;
    End end = End::arrives;
    uint16_t place = 0;    ///< tells the parts of a kernel apart: the low bits of its last access's Op::number
    uint32_t touches = 0;  ///< how many of its warp's are its own. With none, it fares as others have
};

struct WarpDemand {
    std::vector<Segment> segments;
    std::vector<Touch> touches;
};

/// What a block has done, added up.
struct Tally {
    struct Spot {
        double requests = 0;
        double operations = 0;
        double cycles = 0;  ///< in L1
    };

    Table<Total, double, kTotals> totals{};
    std::vector<Spot> spots;  ///< as in Prices

    void add(const Tally& other, double times = 1) {
        totals.add(other.totals, times);
        spots.resize(std::max(spots.size(), other.spots.size()));
        for (size_t i = 0; i < other.spots.size(); ++i) {
            spots[i].requests += times * other.spots[i].requests;
            spots[i].operations += times * other.spots[i].operations;
            spots[i].cycles += times * other.spots[i].cycles;
        }
    }
};

/// Of a cluster, it has the warps of all its blocks, by rank.
struct BlockDemand {
    std::vector<WarpDemand> warps;
    std::vector<uint32_t> round_sizes;  ///< how many segments arrive at each round
    Tally tally;

    /// Adds the cluster's next block.
    void join(BlockDemand next) {
        if (warps.empty()) {
            *this = std::move(next);
            return;
        }
        std::ranges::move(next.warps, std::back_inserter(warps));
        tally.add(next.tally);
    }

    /// For a block that does `times` as much, at addresses that are not known.
    BlockDemand stand_in(double times = 1) const {
        BlockDemand other{.warps = std::vector<WarpDemand>(warps.size()), .round_sizes = round_sizes};
        other.tally.add(tally, times);
        for (size_t warp = 0; warp < warps.size(); ++warp) {
            std::vector<Segment>& segments = other.warps[warp].segments;
            segments.reserve(warps[warp].segments.size());
            for (const Segment& own : warps[warp].segments)
                segments.emplace_back(Segment{{}, own.round, own.end})
                    .demand.add(own.demand, static_cast<float>(times));
        }
        return other;
    }
};

}  // namespace ww::sim
