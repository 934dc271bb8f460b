#pragma once

#include <cstdint>

#include "capture/shape.hpp"

namespace ww {

/// One block out of every 2^shift consecutive ones. Its place in the group varies, so that the sample does
/// not line up with a column of a 2D grid. The first and the last block of the grid are always in it.
struct BlockSample {
    static constexpr uint32_t kScatter = 0x9E3779B9;

    uint32_t shift = 0;

    bool operator==(const BlockSample&) const = default;
    bool is_everything() const { return shift == 0; }
    uint64_t stride() const { return uint64_t{1} << shift; }
    uint64_t size(uint64_t blocks) const { return ceil_div(blocks, stride()); }
    /// The block that stands for `group`.
    uint64_t pick(uint64_t group, uint64_t blocks) const {
        if (group + 1 == size(blocks)) return blocks - 1;
        const uint32_t scattered = static_cast<uint32_t>(group) * kScatter;
        return (group << shift) + (scattered * stride() >> 32);
    }
    bool contains(uint64_t block, uint64_t blocks) const { return pick(block >> shift, blocks) == block; }

    /// The densest sample of at most `most` blocks (two at the least).
    static BlockSample of_at_most(uint64_t most, uint64_t blocks) {
        BlockSample sample;
        while (sample.size(blocks) > 2 && sample.size(blocks) > most && sample.shift < 31) ++sample.shift;
        return sample;
    }
};

/// The blocks that get per-thread records: all of them up to about a million threads.
inline BlockSample thread_sample_for(const LaunchShape& shape) {
    constexpr uint64_t kAllUpTo = 1'100'000;
    constexpr uint64_t kSampledThreads = 65'536;
    if (shape.threads() <= kAllUpTo) return {};
    return BlockSample::of_at_most(kSampledThreads / shape.threads_per_block(), shape.blocks());
}

}  // namespace ww
