#pragma once

#include <cstdint>
#include <string_view>

#include "capture/device.hpp"

namespace ww {

inline constexpr uint32_t kBarriersPerBlock = 16;

/// What a compiled kernel needs.
struct Resources {
    uint32_t registers = 0;      ///< per thread
    uint32_t static_shared = 0;  ///< bytes per block
    uint32_t local_bytes = 0;    ///< stack and spills per thread
    uint32_t blocks_per_sm = 0;  ///< how many blocks of this launch one SM can hold
    uint32_t barriers = 0;       ///< per block; __syncthreads() takes one
    uint32_t carveout = 100;     ///< the percentage of an SM's shared memory that it would rather not leave to L1

    bool operator==(const Resources&) const = default;
};

enum class Limiter { warp_slots, block_slots, registers, shared_memory, barriers };

Message to_value(Limiter limiter);

/// How many blocks of a launch each of an SM's resources has room for.
struct Occupancy {
    uint32_t by_block_slots = 0;
    uint32_t by_warp_slots = 0;
    uint32_t by_registers = 0;
    uint32_t by_shared_memory = 0;
    uint32_t by_barriers = 0;
    uint32_t registers_per_block = 0;  ///< as allocated, after rounding
    uint32_t shared_per_block = 0;     ///< likewise, with the driver's reserve
    uint32_t shared_per_sm = 0;        ///< what the carveout leaves

    uint32_t blocks() const;
    Limiter limiter() const;
};

Occupancy occupancy(const Device& device, const LaunchShape& shape, const Resources& resources);

/// The most registers per thread may use if `blocks` blocks are to fit on one SM.
uint32_t register_budget(const Device& device, const LaunchShape& shape, uint32_t blocks);

}  // namespace ww
