#pragma once

#include <cstdint>
#include <string>

#include "base/numbers.hpp"
#include "capture/units.hpp"

namespace ww {

/// An extent, or an index within one. x varies fastest, as in CUDA.
struct Dim3 {
    uint32_t x = 1;
    uint32_t y = 1;
    uint32_t z = 1;

    bool operator==(const Dim3&) const = default;
    uint64_t volume() const { return saturating_mul(uint64_t{x} * y, z); }
    /// How many axes are needed to write it: 1, 2 or 3.
    int rank() const { return z != 1 ? 3 : (y != 1 ? 2 : 1); }
    uint32_t operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
    uint32_t& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
    bool contains(Dim3 index) const { return index.x < x && index.y < y && index.z < z; }
    uint64_t linear(Dim3 index) const { return index.x + uint64_t{x} * (index.y + uint64_t{y} * index.z); }
    Dim3 index_of(uint64_t linear) const {
        return {static_cast<uint32_t>(linear % x), static_cast<uint32_t>(linear / x % y),
                static_cast<uint32_t>(linear / x / y)};
    }
};

/// "32×8".
std::string to_string(Dim3 extent);
inline std::string to_value(Dim3 extent) { return to_string(extent); }

/// An index with as many axes as `extent` has: "5", "(5, 2)".
std::string index_text(Dim3 index, Dim3 extent);

/// What stands between `<<<` and `>>>`, and how the blocks are gathered.
struct LaunchShape {
    Dim3 grid;
    Dim3 block;
    uint32_t dynamic_shared = 0;  ///< bytes
    Dim3 cluster;                 ///< in blocks. Without clusters, each block is one of its own

    bool operator==(const LaunchShape&) const = default;
    uint64_t blocks() const { return grid.volume(); }
    uint32_t threads_per_block() const { return static_cast<uint32_t>(block.volume()); }
    uint32_t warps_per_block() const { return ceil_div(threads_per_block(), kWarpSize); }
    uint64_t threads() const { return saturating_mul(blocks(), threads_per_block()); }
    uint64_t warps() const { return saturating_mul(blocks(), warps_per_block()); }
    uint32_t blocks_per_cluster() const { return static_cast<uint32_t>(cluster.volume()); }
    bool has_clusters() const { return cluster != Dim3{}; }
    /// The grid, counted in clusters.
    Dim3 clusters() const { return {grid.x / cluster.x, grid.y / cluster.y, grid.z / cluster.z}; }
    // These take and give linear indices.
    uint64_t cluster_of(uint64_t block_index) const;
    uint32_t rank_of(uint64_t block_index) const;
    uint64_t block_at(uint64_t cluster_index, uint32_t rank) const;

    /// Lanes of each block's last warp that no thread fills.
    uint32_t idle_lanes_per_block() const { return warps_per_block() * kWarpSize - threads_per_block(); }
    /// The lanes that hold a thread in a block's `warp`.
    LaneMask lanes_of(uint32_t warp) const { return lowest_lanes(threads_per_block() - warp * kWarpSize); }
};

/// In CUDA's spelling: "<<<3, dim3(32, 8)>>>".
std::string to_string(const LaunchShape& shape);
inline std::string to_value(const LaunchShape& shape) { return to_string(shape); }

}  // namespace ww
