#include "sim/program/operands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/numbers.hpp"
#include "capture/note.hpp"

namespace ww::sim {
namespace {

using Kind = Type::Kind;

uint32_t slot_bytes(Type type) { return type.is_predicate() ? 0 : (type.bytes() > 4 ? 8 : 4); }

constexpr std::string_view kElements = "xyzw";
constexpr std::string_view kColours = "rgba";  ///< other names for them

/// A 128-bit register is kept as a vector of two halves.
uint32_t elements_of(const ptx::Variable& variable) { return variable.type == "b128" ? 2 : variable.vector; }

}  // namespace

uint64_t literal_bits(const ptx::Operand& literal, Type type) {
    const auto bits = static_cast<uint64_t>(literal.value);
    const bool is_single = literal.kind == ptx::Operand::Kind::float32;
    const bool is_double = literal.kind == ptx::Operand::Kind::float64;
    if (type.kind != Kind::floating || type.packed || type.bits < 32 || (type.bits == 32 ? is_single : is_double))
        return bits;
    double value = is_double ? std::bit_cast<double>(bits) : static_cast<double>(literal.value);
    if (is_single) value = std::bit_cast<float>(static_cast<uint32_t>(bits));
    return type.bits == 64 ? std::bit_cast<uint64_t>(value) : std::bit_cast<uint32_t>(static_cast<float>(value));
}

Operands::Operands(const ptx::Function& function, const Places& outer, Routine& routine)
    : function_(function), outer_(outer), routine_(routine) {
    if (!function.is_kernel) {
        for (const ptx::Variable& result : function.results) routine.results.push_back(declare(result, 0));
        for (const ptx::Variable& parameter : function.parameters)
            routine.parameters.push_back(declare(parameter, 0));
    }
    for (const ptx::Statement& statement : function.body) {
        for (const ptx::Variable& variable : statement.variables) declare(variable, statement.scope);
    }
    routine.local_bytes = round_up(routine.local_bytes, 16U);
}

std::string Operands::shared_key(const ptx::Function& function, uint32_t scope, const std::string& name) {
    return fmt::format("{} {} {}", function.name, scope, name);
}

Area Operands::declare(const ptx::Variable& variable, uint32_t scope) {
    if (variable.space == ptx::Space::reg) {
        declared_[{scope, variable.name + (variable.range > 0 ? "<" : "")}] = &variable;
        const bool is_parameter = scope == 0 && variable.range == 0 && routine_.runs.empty();
        return {.slot = is_parameter ? register_named(variable.name) : std::nullopt};
    }
    if (const auto shared = outer_.find(shared_key(function_, scope, variable.name)); shared != outer_.end()) {
        routine_.variables[{scope, variable.name}] = shared->second;
        return {};
    }
    const uint64_t offset = round_up<uint64_t>(routine_.local_bytes, variable.alignment);
    if (variable.bytes() > kMostLocalBytes || offset + variable.bytes() > kMostLocalBytes)
        throw Unsupported{note("unsupported.local-memory", ByteSize{kMostLocalBytes})};
    const Area area{static_cast<uint32_t>(offset), static_cast<uint32_t>(variable.bytes()), std::nullopt};
    routine_.local_bytes = area.offset + area.bytes;
    if (variable.space == ptx::Space::local) routine_.stack_bytes += area.bytes;
    routine_.variables[{scope, variable.name}] = {ptx::Space::local, area.offset, area.bytes};
    return area;
}

Slot Operands::allocate(uint32_t bytes) {
    const Slot slot{static_cast<uint32_t>(routine_.initial_frame.size()), static_cast<uint8_t>(bytes)};
    routine_.initial_frame.resize(slot.offset + std::max(bytes, 1U) * kWarpSize);
    return slot;
}

std::optional<std::pair<uint32_t, const ptx::Variable*>> Operands::declaration_of(const std::string& name) const {
    const std::string family = name.substr(0, name.find_last_not_of("0123456789") + 1) + "<";
    for (uint32_t scope = scope_;; scope = function_.parent_scope[scope]) {
        auto found = declared_.find({scope, name});
        if (found == declared_.end()) found = declared_.find({scope, family});
        if (found != declared_.end()) return std::pair(scope, found->second);
        if (scope == 0) return std::nullopt;
    }
}

std::optional<Slot> Operands::register_named(const std::string& name) {
    const size_t dot = name.find('.');  // before one element of a vector register, as in "v.x"
    const auto declaration = declaration_of(name.substr(0, dot));
    if (!declaration) return std::nullopt;
    const auto [scope, variable] = *declaration;
    const Type type = ptx::type_named(variable->type);
    if (type.kind == Kind::none || (elements_of(*variable) > 1) != (dot != std::string::npos)) return std::nullopt;
    ScopedName key{scope, name};
    if (const size_t colour = kColours.find(name.back()); dot != std::string::npos && colour != std::string::npos)
        key.second.back() = kElements[colour];
    const auto [entry, is_new] = routine_.registers.try_emplace(key);
    if (is_new) entry->second = allocate(slot_bytes(type));
    return entry->second;
}

std::vector<ptx::Operand> Operands::parts_of(const ptx::Operand& operand) const {
    using OperandKind = ptx::Operand::Kind;
    if ((operand.kind == OperandKind::vector || operand.kind == OperandKind::pair) && !operand.items.empty())
        return operand.items;
    const auto declaration = operand.kind == OperandKind::name ? declaration_of(operand.name) : std::nullopt;
    if (!declaration || elements_of(*declaration->second) == 1) return {operand};
    std::vector<ptx::Operand> parts;
    for (const char element : kElements.substr(0, elements_of(*declaration->second)))
        parts.push_back({.kind = OperandKind::name, .name = operand.name + '.' + element});
    return parts;
}

Slot Operands::stack_pointer() {
    if (!stack_pointer_) {
        stack_pointer_ = allocate(4);
        std::fill_n(lanes_of<uint32_t>(routine_.initial_frame.data(), *stack_pointer_), kWarpSize, kAllocaBase);
    }
    return *stack_pointer_;
}

std::optional<Slot> Operands::fixed_register(const ptx::Operand& operand) {
    using enum ptx::Special;
    const ptx::Special name = operand.special.name;
    if (name == none || name == gridid || operand.special.is_clock()) return std::nullopt;
    if (name == current_graph_exec) return constant(0, kU64);
    const auto known = std::ranges::find(routine_.fixed, operand.special, &FixedRegister::special);
    if (known != routine_.fixed.end()) return known->slot;
    routine_.fixed.push_back({operand.special, allocate(name == is_explicit_cluster ? 0 : 4)});
    return routine_.fixed.back().slot;
}

std::optional<Place> Operands::place_of(const std::string& name) const {
    for (uint32_t scope = scope_;; scope = function_.parent_scope[scope]) {
        if (const auto found = routine_.variables.find({scope, name}); found != routine_.variables.end())
            return found->second;
        if (scope == 0) break;
    }
    const auto found = outer_.find(name);
    return found == outer_.end() ? std::nullopt : std::optional(found->second);
}

Slot Operands::constant(uint64_t bits, Type type) {
    const uint32_t bytes = slot_bytes(type);
    const auto [entry, is_new] = constants_.try_emplace({bits, bytes});
    if (!is_new) return entry->second;
    entry->second = allocate(bytes);
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
        write_lane(routine_.initial_frame.data(), entry->second, lane, bytes == 0 && bits != 0 ? 1 : bits);
    return entry->second;
}

Slot Operands::by_lane(const std::array<uint32_t, kWarpSize>& values) {
    if (!tables_.contains(values)) {
        const Slot slot = tables_[values] = allocate(4);
        std::ranges::copy(values, lanes_of<uint32_t>(routine_.initial_frame.data(), slot));
    }
    return tables_[values];
}

Slot Operands::lanes(LaneMask mask) {
    if (!masks_.contains(mask)) {
        const Slot slot = masks_[mask] = allocate(0);
        write_mask(routine_.initial_frame.data(), slot, mask, kAllLanes);
    }
    return masks_[mask];
}

Slot Operands::scratch(size_t number, Type type) {
    const auto [entry, is_new] = scratch_.try_emplace({number, slot_bytes(type)});
    if (is_new) entry->second = allocate(slot_bytes(type));
    return entry->second;
}

Slot Operands::input(const ptx::Operand& operand, Type type) {
    using OperandKind = ptx::Operand::Kind;
    const bool is_address = operand.kind == OperandKind::address;
    if (operand.kind == OperandKind::integer || operand.kind == OperandKind::float32 ||
        operand.kind == OperandKind::float64) {
        return constant(literal_bits(operand, type), type);
    }
    if (operand.selector.bits != 0) throw Unsupported{note("unsupported.operand")};
    if (is_address && operand.name.empty()) return constant(0, type);
    if (operand.kind != OperandKind::name && !is_address) throw Unsupported{note("unsupported.operand")};
    const uint64_t offset = is_address ? 0 : static_cast<uint64_t>(operand.value);
    if (auto slot = register_named(operand.name); slot && offset == 0) {
        slot->negated = operand.negated;
        return *slot;
    }
    if (const auto slot = fixed_register(operand)) return *slot;
    const auto place = place_of(operand.name);
    if (!place) throw Unsupported{note("unsupported.name", operand.name)};
    if (place->space != ptx::Space::local) return constant(place->address + offset, type);
    const auto address = static_cast<uint32_t>(place->address + offset);
    const auto known = std::ranges::find(routine_.local_addresses, address, &std::pair<Slot, uint32_t>::second);
    return known != routine_.local_addresses.end()
               ? known->first
               : routine_.local_addresses.emplace_back(allocate(8), address).first;
}

Slot Operands::output(const ptx::Operand& operand) {
    if (operand.name == "_") return allocate(8);
    const auto slot = operand.kind == ptx::Operand::Kind::name ? register_named(operand.name) : std::nullopt;
    if (!slot) throw Unsupported{note("unsupported.result")};
    return *slot;
}

Area Operands::area_of(const ptx::Operand& operand) {
    const auto place = place_of(operand.name);
    if (place && place->space == ptx::Space::local)
        return {static_cast<uint32_t>(place->address), place->bytes, std::nullopt};
    return {.slot = input(operand, kU64)};
}

}  // namespace ww::sim
