#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "base/half.hpp"
#include "capture/units.hpp"
#include "ptx/module.hpp"

// An instruction, decoded once into a form that is quick to run on 32 lanes.
namespace ww::sim {

/// A register or a constant in a frame: 32 values of 4 or 8 bytes, or for a predicate one LaneMask.
/// Narrower values take 4 bytes, and whoever reads them ignores the rest.
struct Slot {
    uint32_t offset = 0;
    uint8_t bytes = 0;  ///< 0 for a predicate
    bool negated = false;
};

struct Type {
    enum class Kind : uint8_t { none, bits, unsigned_integer, signed_integer, floating, brain_float, predicate };

    Kind kind = Kind::none;
    uint8_t bits = 0;     ///< of one value
    bool packed = false;  ///< two 16-bit values

    bool operator==(const Type&) const = default;
    bool is_float() const { return kind == Kind::floating || kind == Kind::brain_float; }
    bool is_signed() const { return kind == Kind::signed_integer; }
    uint32_t bytes() const { return (packed ? 2U : 1U) * bits / 8; }
    uint64_t truncate(uint64_t value) const { return bits >= 64 ? value : value & ((uint64_t{1} << bits) - 1); }
    /// To 64 bits, with the sign if it has one.
    uint64_t extend(uint64_t value) const {
        return is_signed() ? static_cast<uint64_t>(static_cast<int64_t>(value << (64 - bits)) >> (64 - bits))
                           : truncate(value);
    }
};

struct Op;
struct Context;

using Handler = void (*)(const Op&, Context&);
/// One lane's inputs, zero-extended, and its result.
using Inputs = std::array<uint64_t, 4>;
using Scalar = uint64_t (*)(const Op&, const Inputs&);

struct Op {
    Handler run = nullptr;
    Slot guard;
    bool guarded = false;
    uint8_t output_count = 0;
    uint8_t input_count = 0;
    uint8_t variant = 0;  ///< a comparison, a mode or the like; its handler says what
    std::array<Slot, 4> outputs{};
    std::array<Slot, 5> inputs{};
    int64_t offset = 0;  ///< added to an address

    Handler careful = nullptr;  ///< what a vectorized access falls back on when a lane is out of bounds
    Scalar scalar = nullptr;
    Type type;
    Type source_type;
    Rounding rounding = Rounding::nearest;
    ptx::Space space = ptx::Space::generic;
    bool flush_subnormals = false;
    bool saturate = false;
    bool relu = false;
    bool repeats_pattern =
        false;            ///< a shared access that differs only by a constant from the one noted in `pattern`
    bool merged = false;  ///< a shared load that ptxas would fold into a wider one
    uint8_t pattern = 0;
    const ptx::Statement* statement = nullptr;
    uint32_t site = UINT32_MAX;  ///< at which the memory level records it
    float start = 0;             ///< cycles into its run
    int64_t site_offset = 0;     ///< in place of `offset`, for that
};

template <class T>
T* lanes_of(std::byte* frame, Slot slot) {
    return reinterpret_cast<T*>(frame + slot.offset);
}

inline LaneMask read_mask(std::byte* frame, Slot slot) {
    return *lanes_of<LaneMask>(frame, slot) ^ (slot.negated ? kAllLanes : 0);
}

inline void write_mask(std::byte* frame, Slot slot, LaneMask value, LaneMask active) {
    LaneMask& held = *lanes_of<LaneMask>(frame, slot);
    held = (held & ~active) | (value & active);
}

inline uint64_t read_lane(std::byte* frame, Slot slot, uint32_t lane) {
    if (slot.bytes == 0) return has_lane(read_mask(frame, slot), lane) ? 1 : 0;
    return slot.bytes == 4 ? lanes_of<uint32_t>(frame, slot)[lane] : lanes_of<uint64_t>(frame, slot)[lane];
}

inline void write_lane(std::byte* frame, Slot slot, uint32_t lane, uint64_t value) {
    if (slot.bytes == 0) {
        write_mask(frame, slot, (value & 1) != 0 ? kAllLanes : 0, 1U << lane);
    } else if (slot.bytes == 4) {
        lanes_of<uint32_t>(frame, slot)[lane] = static_cast<uint32_t>(value);
    } else {
        lanes_of<uint64_t>(frame, slot)[lane] = value;
    }
}

}  // namespace ww::sim
