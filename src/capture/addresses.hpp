#pragma once

#include <array>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "capture/trace.hpp"

// How a capture holds the addresses of a warp's access.
namespace ww {

using Addresses = std::array<uint64_t, kWarpSize>;

/// Global addresses are the device's own. Shared memory lies above them all.
inline constexpr uint64_t kSharedBase = uint64_t{1} << 62;

/// An offset that has gone below zero stays just below the block's memory, since only its low 24 bits count.
inline constexpr uint32_t kSharedBias = 1 << 20;
inline constexpr uint32_t kSharedMask = (1 << 24) - 1;

constexpr uint64_t shared_address(uint32_t offset) { return kSharedBase | ((offset + kSharedBias) & kSharedMask); }
constexpr bool is_shared(uint64_t address) { return address >> 32 == kSharedBase >> 32; }

/// An offset in the shared memory of another block of the cluster has that block's rank, plus one, from this bit
/// up. So has its shared address.
inline constexpr int kRankShift = 24;
inline constexpr uint32_t kMostClusterBlocks = 16;
constexpr uint32_t cluster_offset(uint32_t rank, uint32_t offset) { return (rank + 1) << kRankShift | offset; }
constexpr std::optional<uint32_t> rank_in(uint32_t offset) {
    const uint32_t field = offset >> kRankShift;
    return field - 1 < kMostClusterBlocks ? std::optional(field - 1) : std::nullopt;
}
/// The same place in the block's own memory. Any other address stays as it is.
constexpr uint64_t without_rank(uint64_t address) {
    return is_shared(address) ? address & (kSharedBase | kSharedMask) : address;
}

/// A GPU's shared memory holds what an earlier block left. Which block that is changes from run to run, so the
/// simulator's always holds this word: 12345678 as a float, and no less out of place as any other type.
inline constexpr uint32_t kStaleWord = 0x4B3C614E;

/// A buffer, a __device__ variable or a shared array.
struct Region {
    std::string name;
    uint64_t base = 0;
    uint64_t bytes = 0;
    bool padded = false;  ///< it was allocated, so nothing else lies before the next multiple of 256

    bool operator==(const Region&) const = default;
    bool contains(uint64_t address, uint64_t size = 1) const {
        return size <= bytes && address - base <= bytes - size;
    }
};

/// Each lane's address less the lowest active lane's, modulo 2^64; 0 for the lanes that are not active.
/// Most kernels have only a few, which is what keeps their addresses small.
using Pattern = Addresses;

/// Numbers the distinct patterns of a launch.
class PatternTable {
public:
    /// Nothing if the table is full.
    std::optional<uint32_t> intern(const Pattern& pattern);
    /// Sets the address and the pattern of an event whose `active` is set. False if the table is full.
    bool describe(Event& event, const Addresses& addresses);
    std::vector<Pattern> take();

private:
    std::vector<Pattern> patterns_;
    std::unordered_multimap<uint64_t, uint32_t> by_hash_;
};

/// What stands in for a lane's address at a shuffle: the instruction's other three operands.
struct ShuffleOperands {
    static constexpr uint64_t pack(uint64_t distance, uint64_t clamp, uint64_t members) {
        return members << 32 | (clamp & 0x1F1F) << 8 | (distance & 31);
    }

    uint64_t packed = 0;

    uint32_t distance() const { return packed & 31; }
    LaneMask members() const { return static_cast<LaneMask>(packed >> 32); }
    /// The lane that `lane` reads; nothing if that is outside its segment, when it keeps its own value.
    std::optional<uint32_t> source(ShuffleMode mode, uint32_t lane) const;
};

}  // namespace ww
