#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "base/half.hpp"
#include "capture/trace.hpp"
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

using ptx::Modifier;
using ptx::Opcode;
using ptx::Type;

struct Op;
struct Context;

using Handler = void (*)(const Op&, Context&);
/// One lane's inputs, zero-extended, and its result.
using Inputs = std::array<uint64_t, 4>;
using Scalar = uint64_t (*)(const Op&, const Inputs&);

/// How a result is brought to its type.
struct ResultFormat {
    Type type;
    Rounding rounding = Rounding::nearest;
    bool flush_subnormals = false;
    bool saturate = false;
    bool relu = false;
    bool finite = false;  ///< the largest number stands for any beyond it
};

/// The tables of an op whose lanes' results come from other lanes' inputs.
struct LaneMixer {
    using Visitor = std::function<void(size_t output, uint32_t lane, size_t input, LaneMask from)>;

    virtual ~LaneMixer() = default;
    virtual void for_each_source(const Visitor& visit) const = 0;
};

/// An instruction, or one of the steps that it is taken in.
struct Op : ResultFormat {
    static constexpr uint8_t kPatterns = 16;

    bool guarded = false;
    bool is_vectorized = false;
    Handler run = nullptr;
    Slot guard;
    uint32_t number = 0;  ///< in the program, for observers to keep their own tables by
    /// Which of Context::patterns a vectorized shared access uses; 0 is for those that are not remembered.
    uint8_t pattern = 0;
    bool repeats_pattern = false;  ///< it differs only by a constant from the access that left that pattern
    std::vector<Slot> outputs;
    std::vector<Slot> inputs;

    // Of a load, store or atomic, whose address is inputs[0] + offset.
    int64_t offset = 0;
    ptx::Memory memory = ptx::Memory::none;
    ptx::Space space = ptx::Space::generic;
    uint8_t bytes = 0;  ///< for each lane

    Opcode opcode = Opcode::unknown;
    Modifier mode = Modifier::unknown;  ///< where the opcode needs one of several, such as a comparison
    Type source_type;
    ptx::SpecialRegister special;  ///< that a mov reads
    ptx::Modifiers modifiers;
    Scalar scalar = nullptr;
    Handler careful = nullptr;  ///< the plain access, which `run` stands in for or adds to
    const ptx::Statement* statement = nullptr;
    bool is_step = false;  ///< another op of the same statement follows

    // Of an access.
    Route route = Route::plain;
    uint8_t piece = 0;                      ///< among its statement's accesses
    const ptx::Operand* address = nullptr;  ///< that it is computed from

    // Of a wait or a signal, as kernel/synchronization.hpp has them. Slots of no bytes if it has none.
    Slot object;
    int64_t object_offset = 0;
    Slot count;

    std::shared_ptr<const LaneMixer> mixer;

    bool has(Modifier modifier) const { return modifiers.has(modifier); }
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
