#pragma once

#include "capture/launch.hpp"

namespace ww {

/// Rows of bytes, stacked in up to four more dimensions.
struct Box {
    uint64_t start = 0;
    uint64_t row_bytes = 0;
    std::array<uint64_t, 4> counts{1, 1, 1, 1};
    std::array<uint64_t, 4> strides{};

    bool operator==(const Box&) const = default;

    uint64_t rows() const { return counts[0] * counts[1] * counts[2] * counts[3]; }
    uint64_t bytes() const { return rows() * row_bytes; }
    uint64_t start_of(uint64_t row) const;
};

/// What one thread's bulk or tensor copy moves. Which way is for its site to say: a load fills `shared`.
struct BulkCopy {
    /// Of a tensor, only what lies inside it. It is in shared memory too, if one block copies to another.
    Box far;
    uint64_t shared = 0;  ///< as a capture has addresses
    uint64_t shared_bytes = 0;
    uint64_t swizzle_bytes = 0;  ///< 0, or the 32, 64 or 128 within which pieces of 16 change places

    bool operator==(const BulkCopy&) const = default;

    /// An event keeps `far.start` as its address, and the rest as its pattern. False if the table is full.
    bool describe(Event& event, PatternTable& patterns) const;
    static BulkCopy in(const Launch& launch, const Event& event);
    /// It is no larger than any GPU's shared memory.
    bool is_sound() const;
};

/// Where the byte that would be at `offset` in shared memory is instead.
constexpr uint32_t swizzled(uint32_t offset, uint32_t swizzle_bytes) {
    return swizzle_bytes == 0 ? offset : offset ^ (offset >> 3 & (swizzle_bytes - 16));
}

}  // namespace ww
