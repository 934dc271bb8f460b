#pragma once

#include <span>
#include <vector>

#include "capture/capture.hpp"

namespace ww {

/// One block's stay on its SM.
struct Stay {
    Nanoseconds start;
    Nanoseconds end;
    uint32_t block = 0;  ///< position in Launch::blocks
    uint32_t wave = 0;   ///< blocks are counted into waves in the order they started
};

/// Stays that do not overlap, in time order.
using Track = std::vector<Stay>;

inline constexpr size_t kTimeBins = 4096;

struct SmSchedule {
    uint16_t sm = 0;
    uint32_t blocks = 0;
    std::vector<Track> tracks;  ///< as many as it ever held at once
    /// If it ran very many blocks: their time on it before each of kTimeBins + 1 even moments of the span, in bins.
    std::vector<float> resident_before;
};

/// Where and when the blocks ran, in the run with probes.
struct Schedule {
    std::vector<SmSchedule> sms;  ///< those that ran something, by id
    Nanoseconds span;             ///< from the first warp's start to the last one's end
    Nanoseconds last_start;       ///< of any block
    uint64_t wave_size = 1;       ///< how many blocks the whole GPU holds
    std::vector<Nanoseconds> wave_starts;
    uint64_t tail_blocks = 0;     ///< in a last wave that follows full ones and is at most half full
    Nanoseconds tail_alone_from;  ///< when the last block before the tail ended
    uint32_t most_tracks = 0;
    double mean_resident = 0;  ///< blocks on the GPU, averaged over the span
    bool starved =
        false;  ///< blocks were waiting, yet the SMs stayed far from full: they end faster than they start
    uint32_t last_block = 0;  ///< the one that ended last

    bool in_tail(const Stay& stay) const { return tail_blocks > 0 && stay.wave + 1 == wave_starts.size(); }
    /// The part of the span in which only the tail runs; 0 without a tail.
    double tail_share() const { return tail_blocks == 0 ? 0 : share((span - tail_alone_from).count, span.count); }
    size_t row_of(uint16_t sm) const;
};

Schedule make_schedule(const Device& device, const Launch& launch);

/// The stays of `track` that overlap the time from `from` to `to`.
std::span<const Stay> stays_between(const Track& track, Nanoseconds from, Nanoseconds to);

}  // namespace ww
