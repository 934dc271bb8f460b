#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ptx/modifiers.hpp"
#include "ptx/opcode.hpp"
#include "ptx/special_register.hpp"

namespace ww::ptx {

/// The bytes or half-words of a register that a video instruction picks: the .b2 of "%r1.b2", or .h10.
struct Selector {
    uint8_t bits = 0;    ///< 8 or 16; 0 if the operand has no selector
    uint8_t count = 0;   ///< of digits
    uint16_t parts = 0;  ///< four bits for each digit

    /// Counted from the last digit.
    uint32_t part(uint32_t index) const { return parts >> (4 * index) & 15U; }
};

struct Operand {
    enum class Kind : uint8_t {
        name,     ///< a register, variable, function or label, plus `value`
        integer,  ///< `value`
        float32,  ///< `value` holds the bits
        float64,
        address,      ///< [name + value]; the name may be empty
        coordinates,  ///< [name + value, items]: a place in a tensor map, a texture or a surface
        vector,       ///< {items}
        list,         ///< (items)
        pair,         ///< items[0]|items[1]
        apply,        ///< name(items[0]) + value in an initializer: generic(x), or a byte mask such as 0xFF00(x)
        other,
    };

    Kind kind = Kind::other;
    bool negated = false;  ///< !p, or vmad's -a
    Selector selector;
    SpecialRegister special;  ///< what `name` stands for, if it is one
    std::string name;
    int64_t value = 0;
    std::vector<Operand> items;
};

/// A load, store or atomic in which each lane reaches a few bytes at an address of its own.
struct MemoryAccess {
    static constexpr uint32_t kMostBytes = 32;

    Memory effect = Memory::load;
    uint32_t bytes = 0;  ///< for each lane
    const Operand* address = nullptr;
};

struct Instruction {
    std::string guard;  ///< the predicate after @; empty when there is none
    bool guard_negated = false;
    std::string spelling;  ///< "ld.global.f32", for messages

    Opcode opcode = Opcode::unknown;
    Modifiers modifiers;
    std::vector<Type> types;              ///< in the order written
    Space space = Space::generic;         ///< the first written
    Space source_space = Space::generic;  ///< of a copy: the second
    uint32_t vector = 1;
    std::vector<Operand> operands;

    const OpcodeInfo& info() const { return info_of(opcode); }
    bool has(Modifier modifier) const { return modifiers.has(modifier); }
    /// For the modifiers that too little asks about to give them a name.
    bool is_spelled_with(std::string_view word) const;
    /// The first of `types`; Kind::none if there are none.
    Type type() const { return types.empty() ? Type{} : types.front(); }
    Role role_of(size_t operand) const;
    bool has_result() const { return !operands.empty() && role_of(0) == Role::result; }
    /// Nothing for any other instruction. It points into this one.
    std::optional<MemoryAccess> access() const;
    /// Whether it is an atomic, or marked as relaxed, acquire or release.
    bool orders_memory() const;
    /// Of a bulk copy: whether it goes from global memory to shared.
    bool loads_in_bulk() const { return source_space == Space::global; }
    /// The guard as an operand: "%p1" or "!%p1". Without `holds`, its opposite.
    std::string condition(bool holds = true) const { return (guard_negated == holds ? "!" : "") + guard; }
};

/// The instruction with that opcode and those modifiers, and as yet no guard or operands.
Instruction instruction_spelled(std::string spelling);

}  // namespace ww::ptx
