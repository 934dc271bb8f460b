#pragma once

#include <cstdint>

#include "capture/launch.hpp"
#include "kernel/sites.hpp"
#include "kernel/tensor_map.hpp"

// The device buffer that probes write and the decoder reads. docs/measuring.md gives the reasons for its shape.
namespace ww::probe {

/// The name of the variable that holds a Config.
inline constexpr const char* kConfigSymbol = "__ww_config";

/// Warp starts keep this many bits of %clock64; events keep kEventClockBits, relative to their warp's start.
inline constexpr int kWarpClockBits = 46;
inline constexpr int kEventClockBits = 40;
inline constexpr uint32_t kMaxSites = 0xFFFE;
inline constexpr uint32_t kChunkEvents = 64;
inline constexpr size_t kMaxSharedVariables = 256;

/// Where the probes find the buffer's tables, as device addresses.
struct Config {
    uint64_t warps = 0;
    uint64_t clock_pairs = 0;
    uint64_t threads = 0;
    uint64_t events = 0;
    uint64_t owners = 0;
    uint64_t losses = 0;
    uint64_t cursors = 0;
    uint64_t next_chunk = 0;
    uint64_t shared_addresses = 0;
    uint64_t address_lists = 0;
};

/// What open probes take as their kernel's last parameter.
struct OpenConfig {
    Config tables;
    uint32_t warps_per_block = 0;
    uint32_t threads_per_block = 0;
    // Of the blocks that get thread records.
    uint32_t sample_shift = 0;
    uint32_t last_group = 0;
    uint32_t last_block = 0;
    uint32_t padding = 0;
};

struct WarpRecord {
    uint64_t start = 0;  ///< the clock, then 8 bits of %warpid, then 10 of %smid
    uint64_t end = 0;
};

/// Both clocks read together, by a block's first warp, at its start and at its end.
struct ClockPair {
    uint64_t cycles = 0;
    uint64_t nanoseconds = 0;
};

struct ThreadRecord {
    uint32_t block_x = 0;
    uint32_t block_yz = 0;  ///< 16 bits each
    uint32_t thread = 0;    ///< x: 10 bits, y: 10, z: 6, %laneid: 5
    uint32_t place = 0;     ///< linear index: 10 bits, warp in block: 5, %warpid: 7, %smid: 10
    uint64_t start = 0;
    uint64_t end = 0;
};

/// In the order that leaves the clock's two words where reading it puts them.
struct EventRecord {
    uint32_t time = 0;
    uint16_t site = 0;  ///< the site's number plus one; 0 in an unused slot
    uint8_t time_high = 0;
    uint8_t detail_high = 0;
    uint32_t detail = 0;  ///< the taken mask, or the time of a barrier's release
    uint32_t active = 0;
};

// A wait's time is its release, and its 40 bits of detail are its object and then its length. That is exact below
// kLongWait cycles, which is 8 ms on an H100; with that bit set, the others count in units of 2^kLongWaitShift.
// A signal's are the top of its count, its object, and the rest of its count.
inline constexpr uint32_t kLongWait = 1 << 24;
inline constexpr int kLongWaitShift = 12;
inline constexpr int kWaitBits = 25;
inline constexpr int kLowCountBits = 12;
/// An mbarrier is aligned, so its offset drops three bits. A signal has the rank above these.
inline constexpr int kObjectShift = 3;
inline constexpr int kObjectBits = 15;

/// What a list of addresses holds for a bulk copy.
struct CopyRecord {
    uint64_t shared = 0;
    uint64_t far = 0;
    uint32_t bytes = 0;
    uint32_t has_map = 0;
    TensorMap::Coordinates corner{};
    alignas(16) TensorMap::Words map{};
};

/// The second half of an event with addresses. Each active lane after the first lies one step past the previous
/// one, in the low 32 bits: by `jump` if it is in `jumpers`, and otherwise by the event's `detail`. That covers
/// rows, columns, tiles and broadcasts. Any other pattern is listed in full elsewhere. A wmma load or store
/// has only its `first`, and its stride as the event's `detail`.
struct AddressRecord {
    static constexpr uint32_t kListed = kAllLanes;

    uint64_t first = 0;  ///< the first active lane's address; with kListed, the list's number in its low half
    uint32_t jump = 0;
    uint32_t jumpers = 0;
};

/// Where everything lies in one launch's buffer, which must be zeroed before the launch.
///
/// Events fill chunks. Chunks are columns of a matrix with kChunkEvents rows, so that neighbouring warps fill
/// whole sectors between them. The first `seeded_lanes` lanes of each recorded warp own a chunk from the start;
/// the others are claimed with an atomic add.
struct Layout {
    LaunchShape shape;
    ProbeLevel level = ProbeLevel::schedule;
    BlockSample thread_sample;
    BlockSample event_sample;
    bool names_shared_memory = false;
    /// The probes, of the `schedule` level, are told the shape and the buffer with each launch. One compiled kernel
    /// then serves for any number of launches at once.
    bool is_open = false;
    uint32_t chunks = 0;
    uint32_t seeded_lanes = 0;
    uint32_t seeded_chunks = 0;
    uint32_t lists = 0;  ///< room for this many full lists of addresses

    // Byte offsets. The count of claimed chunks is at 0, and that of address lists at 8.
    uint64_t warps = 0;
    uint64_t clock_pairs = 0;
    uint64_t threads = 0;
    uint64_t losses = 0;            ///< per recorded warp, the complement of the clock at its first dropped event
    uint64_t shared_addresses = 0;  ///< per shared variable, its address plus one
    uint64_t owners = 0;            ///< per claimed chunk, its warp
    uint64_t cursors = 0;           ///< per recorded thread, the probes' state across a call
    uint64_t events = 0;
    uint64_t addresses = 0;  ///< a second matrix, of AddressRecords
    uint64_t address_lists = 0;
    uint64_t bytes = 0;

    uint64_t recorded_warps() const { return event_sample.size(shape.blocks()) * shape.warps_per_block(); }
    uint64_t event_bytes() const { return uint64_t{chunks} * kChunkEvents * sizeof(EventRecord); }
    uint64_t row_offset(uint64_t row) const { return events + row * chunks * sizeof(EventRecord); }
    Config config(uint64_t base) const;
    OpenConfig open_config(uint64_t base) const;
    /// How many chunks hold events, and how many events were dropped, given the count at offset 0.
    uint32_t used_chunks(uint64_t claims) const;
    uint64_t dropped_events(uint64_t claims) const { return seeded_chunks + claims - used_chunks(claims); }
};

/// A layout whose events take at most `event_bytes`.
Layout plan_layout(const LaunchShape& shape, ProbeLevel level, BlockSample event_sample, uint64_t event_bytes,
                   const SiteTable& sites);

/// One for open probes, with few thread records.
Layout plan_open_layout(const LaunchShape& shape);

}  // namespace ww::probe
