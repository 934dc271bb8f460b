#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/message.hpp"
#include "sim/program/program.hpp"

namespace ww::sim {

/// Thrown while decoding; the decoder adds the instruction and its line.
struct Unsupported {
    Message why;
};

inline constexpr Type kU32{Type::Kind::unsigned_integer, 32};
inline constexpr Type kU64{Type::Kind::unsigned_integer, 64};
inline constexpr Type kPredicate{Type::Kind::predicate, 1};

/// Whether a slot can hold it.
inline bool is_modelled(Type type) { return type.kind != Type::Kind::none && type.bits <= 64; }

/// A literal as a value of `type`.
uint64_t literal_bits(const ptx::Operand& literal, Type type);

using Places = std::map<std::string, Place, std::less<>>;

/// Gives one function's registers, constants and variables their places in its frame.
class Operands {
public:
    /// `outer` has the module's variables and functions, the kernel's parameters, and all shared variables.
    Operands(const ptx::Function& function, const Places& outer, Routine& routine);

    /// Names are looked up from this statement's scope.
    void move_to(const ptx::Statement& statement) { scope_ = statement.scope; }
    Slot input(const ptx::Operand& operand, Type type);
    Slot output(const ptx::Operand& operand);
    Slot constant(uint64_t bits, Type type);
    Slot by_lane(const std::array<uint32_t, kWarpSize>& values);
    /// A predicate that holds in those.
    Slot lanes(LaneMask mask);
    /// For values between the steps of one instruction.
    Slot scratch(size_t number, Type type);
    /// The operands that one stands for: those in "{a, b}" or "a|b", the elements of a vector register, the halves
    /// of a 128-bit one, or else itself.
    std::vector<ptx::Operand> parts_of(const ptx::Operand& operand) const;
    /// Where the next alloca may begin.
    Slot stack_pointer();
    /// A variable, if `name` is one.
    std::optional<Place> place_of(const std::string& name) const;
    /// A call's argument or result.
    Area area_of(const ptx::Operand& operand);

    /// The key under which `outer` has a shared variable that a function declares.
    static std::string shared_key(const ptx::Function& function, uint32_t scope, const std::string& name);

private:
    Area declare(const ptx::Variable& variable, uint32_t scope);
    Slot allocate(uint32_t bytes);
    /// Of a register, with the scope that it is in.
    std::optional<std::pair<uint32_t, const ptx::Variable*>> declaration_of(const std::string& name) const;
    std::optional<Slot> register_named(const std::string& name);
    std::optional<Slot> fixed_register(const ptx::Operand& operand);

    const ptx::Function& function_;
    const Places& outer_;
    Routine& routine_;
    uint32_t scope_ = 0;
    std::optional<Slot> stack_pointer_;
    std::map<ScopedName, const ptx::Variable*> declared_;
    std::map<std::pair<uint64_t, uint32_t>, Slot> constants_;
    std::map<std::array<uint32_t, kWarpSize>, Slot> tables_;
    std::map<LaneMask, Slot> masks_;
    std::map<std::pair<size_t, uint32_t>, Slot> scratch_;
};

}  // namespace ww::sim
