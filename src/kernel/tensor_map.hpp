#pragma once

#include <optional>

#include "capture/bulk_copy.hpp"
#include "ptx/modifiers.hpp"

namespace ww {

/// What a CUtensorMap says. Its bytes are undocumented; these are as CUDA 13.0's driver writes them for an H100.
struct TensorMap {
    static constexpr uint32_t kMostRank = 5;
    static constexpr uint32_t kMostBoxBytes = 228 << 10;
    /// The first half of its 128 bytes. The rest follows from these.
    using Words = std::array<uint32_t, 16>;
    using Coordinates = std::array<int32_t, kMostRank>;

    uint64_t address = 0;
    uint32_t rank = 1;
    uint32_t format = 0;  ///< CUtensorMapDataType, in another order
    bool rounds_to_tf32 = false;
    bool fills_with_nan = false;
    uint32_t interleave = 0;
    uint32_t swizzle = 0;  ///< 1, 2 or 3 for 32, 64 or 128 bytes
    uint32_t l2_promotion = 0;
    std::array<uint64_t, kMostRank> sizes{1, 1, 1, 1, 1};
    std::array<uint64_t, kMostRank - 1> strides{};  ///< in bytes, of all but the first dimension
    std::array<uint32_t, kMostRank> box{1, 1, 1, 1, 1};
    std::array<uint32_t, kMostRank> steps{1, 1, 1, 1, 1};

    /// Nothing unless they are a tiled map's, without interleaving.
    static std::optional<TensorMap> from(const Words& words);
    /// Of one that a kernel may be in the middle of making.
    static TensorMap unchecked(const Words& words);
    Words words() const;

    /// False if there is no such CUtensorMapDataType.
    bool set_data_type(uint32_t data_type);
    /// As tensormap.replace numbers them.
    void set_element_type(uint32_t number);
    ptx::Type type() const;
    uint32_t swizzle_bytes() const { return swizzle == 0 ? 0 : 16U << swizzle; }

    /// How many elements a copy takes along a dimension.
    uint32_t taken(uint32_t axis) const { return (box[axis] + steps[axis] - 1) / steps[axis]; }
    /// Of those, from the corner `at`, the first that lies in the tensor and the end of those that do.
    std::pair<uint32_t, uint32_t> inside(uint32_t axis, const Coordinates& at) const;
    /// What a copy counts on its mbarrier.
    uint64_t box_bytes() const;
    /// From one of the box's rows to the next, in shared memory.
    uint32_t pitch() const { return std::max(taken(0) * type().bytes(), swizzle_bytes()); }

    BulkCopy copy_at(const Coordinates& at, uint64_t shared) const;
};

}  // namespace ww
