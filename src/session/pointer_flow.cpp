#include "session/pointer_flow.hpp"

#include <algorithm>

namespace ww::session {
namespace {

using ptx::Opcode;
using ptx::Operand;
using ptx::Space;

constexpr size_t kPointerBytes = sizeof(uint64_t);

bool can_hold_pointer(const ptx::Instruction& instruction) {
    const auto is_wide = [](ptx::Type type) { return type.bits == 64 && !type.is_float(); };
    return instruction.has(ptx::Modifier::wide) || is_wide(instruction.type());
}

bool is_pointer(Provenance provenance) { return provenance >= Provenance::saved; }

Provenance sum(Provenance a, Provenance b) { return std::max(a, b); }

/// A compiler may reach one array as another plus the distance between them.
Provenance difference(Provenance a, Provenance b) {
    if (b == Provenance::number || (a == Provenance::loaded && b == Provenance::loaded)) return a;
    if (!is_pointer(b)) return sum(a, Provenance::disguised);
    return a == b && a != Provenance::unsaved ? Provenance::number : Provenance::unsaved;
}

/// Aligning a pointer leaves it one. A word from memory may have had a tag, and so not looked like one.
Provenance masked(Provenance a, Provenance b) { return std::max({a, b, Provenance::disguised}); }

Provenances combine(const Provenances& left, const Provenances& right,
                    Provenance (*operation)(Provenance, Provenance)) {
    Provenances all;
    for (const Provenance a : left) {
        for (const Provenance b : right) all.insert(operation(a, b));
    }
    return all;
}

std::span<const Operand> elements_of(const Operand& operand) {
    return operand.items.empty() ? std::span(&operand, 1) : std::span(operand.items);
}

std::map<std::string_view, std::string_view> find_parameter_aliases(const ptx::Function& kernel) {
    std::map<std::string_view, std::string_view> aliases;
    std::map<std::string_view, int> definitions;
    for (const ptx::Statement& statement : kernel.body) {
        if (!statement.instruction.has_result()) continue;
        for (const Operand& result : elements_of(statement.instruction.operands[0])) ++definitions[result.name];
    }
    for (const ptx::Variable& parameter : kernel.parameters) aliases[parameter.name] = parameter.name;
    for (const ptx::Statement& statement : kernel.body) {
        if (!statement.is(Opcode::mov)) continue;
        const std::vector<Operand>& operands = statement.instruction.operands;
        const auto source = aliases.find(operands.at(1).name);
        if (source != aliases.end() && operands[1].value == 0 && definitions[operands[0].name] == 1)
            aliases[operands[0].name] = source->second;
    }
    return aliases;
}

}  // namespace

PointerFlow::PointerFlow(const Call& call, const std::function<Provenance(uint64_t)>& classify)
    : call_(call), classify_(classify), parameter_aliases_(find_parameter_aliases(*call.kernel.code)) {
    const std::vector<const ptx::Function*> functions = call.kernel.module->reachable_from(*call.kernel.code);
    declare_variables(call.kernel.module->variables);
    for (const ptx::Function* function : functions) {
        declare_variables(function->parameters);
        for (const ptx::Statement& statement : function->body) {
            declare_variables(statement.variables);
            if (statement.is(Opcode::call)) link_call(*function, statement);
        }
        for (const ptx::Statement& statement : function->body) {
            for (const auto& [cell, element] : results(*function, statement)) cells_.try_emplace(cell);
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (const ptx::Function* function : functions) {
            for (const ptx::Statement& statement : function->body) changed |= propagate(*function, statement);
        }
    }
}

void PointerFlow::declare_variables(const std::vector<ptx::Variable>& variables) {
    for (const ptx::Variable& variable : variables) {
        if (variable.space == Space::reg) continue;
        const auto shared = std::ranges::find(call_.memory, variable.name, &Allocation::name);
        const bool outlives_launch = variable.space == Space::global || variable.space == Space::constant;
        variables_[variable.name] = shared != call_.memory.end() ? classify_(shared->base)
                                    : outlives_launch            ? Provenance::module
                                                                 : Provenance::own;
    }
}

void PointerFlow::link_call(const ptx::Function& caller, const ptx::Statement& statement) {
    const Operand& name = ptx::callee_of(statement.instruction);
    const ptx::Function* callee = call_.kernel.module->find(name.name);
    if (callee == nullptr) return;
    for (const Operand& list : statement.instruction.operands) {
        const std::vector<ptx::Variable>& formal = &list < &name ? callee->results : callee->parameters;
        for (size_t i = 0; i < std::min(list.items.size(), formal.size()); ++i)
            links_[{&caller, statement.scope, list.items[i].name}] = {callee, formal[i].name, 0};
    }
}

PointerFlow::Cell PointerFlow::parameter_cell(const ptx::Function& function, const ptx::Statement& statement,
                                              size_t element) const {
    const Operand& address = statement.instruction.operands.at(statement.is(Opcode::st) ? 0 : 1);
    const auto link = links_.find({&function, statement.scope, address.name});
    Cell cell = link == links_.end() ? Cell{&function, address.name, 0} : link->second;
    std::get<int64_t>(cell) = address.value + static_cast<int64_t>(element * statement.instruction.type().bytes());
    return cell;
}

std::vector<std::pair<PointerFlow::Cell, size_t>> PointerFlow::results(const ptx::Function& function,
                                                                       const ptx::Statement& statement) const {
    const ptx::Instruction& instruction = statement.instruction;
    std::vector<std::pair<Cell, size_t>> cells;
    if (statement.is(Opcode::st) && instruction.space == Space::param) {
        for (size_t i = 0; i < instruction.vector; ++i)
            cells.emplace_back(parameter_cell(function, statement, i), i);
    } else if (instruction.has_result()) {
        for (const Operand& result : elements_of(instruction.operands[0]))
            cells.emplace_back(Cell{&function, result.name, 0}, cells.size());
    }
    return cells;
}

bool PointerFlow::propagate(const ptx::Function& function, const ptx::Statement& statement) {
    const ptx::Instruction& instruction = statement.instruction;
    bool changed = false;
    for (const auto& [cell, element] : results(function, statement)) {
        for (const Provenance provenance : compute(function, statement, element))
            changed |= cells_[cell].insert(provenance).second;
    }
    const ptx::Memory effect = instruction.info().memory;
    if ((effect == ptx::Memory::store || effect == ptx::Memory::atomic) && instruction.space != Space::param &&
        can_hold_pointer(instruction)) {
        for (const Operand& value : elements_of(instruction.operands.back())) {
            for (const Provenance provenance : of(function, value)) {
                if (provenance == Provenance::disguised || provenance == Provenance::unsaved)
                    changed |= in_memory_.insert(Provenance::disguised).second;
            }
        }
    }
    return changed;
}

Provenances PointerFlow::compute(const ptx::Function& function, const ptx::Statement& statement,
                                 size_t element) const {
    const ptx::Instruction& instruction = statement.instruction;
    // These hold the halves of the address of the driver's barrier for a grid sync.
    if (instruction.operands.back().special.name == ptx::Special::envreg) return {Provenance::own};
    if (!can_hold_pointer(instruction)) return {Provenance::number};
    const auto source = [&](size_t i) { return of(function, instruction.operands.at(i)); };
    switch (instruction.opcode) {
        case Opcode::ld:
        case Opcode::ldu:
        case Opcode::atom: return load(function, statement, element);
        case Opcode::st: return of(function, elements_of(instruction.operands.at(1))[element]);
        case Opcode::mov:
            return instruction.operands.at(1).items.empty() ? source(1) : Provenances{Provenance::disguised};
        case Opcode::cvt: return source(1);
        case Opcode::cvta:
            if (instruction.space == Space::global) return source(1);
            return {instruction.space == Space::constant ? Provenance::module : Provenance::own};
        case Opcode::mapa: return {Provenance::own};
        case Opcode::add: return combine(source(1), source(2), sum);
        case Opcode::sub: return combine(source(1), source(2), difference);
        case Opcode::mad: return source(3);
        case Opcode::and_:
        case Opcode::bfi:
        case Opcode::or_: return combine(source(1), source(2), masked);
        case Opcode::selp:
        case Opcode::min:
        case Opcode::max: {
            Provenances either = source(1);
            either.merge(source(2));
            return either;
        }
        case Opcode::mul:
        case Opcode::shl:
        case Opcode::shr:
        case Opcode::div:
        case Opcode::rem: return {Provenance::number};
        default: return {Provenance::disguised};
    }
}

Provenances PointerFlow::load(const ptx::Function& function, const ptx::Statement& statement,
                              size_t element) const {
    if (statement.instruction.space != Space::param) return in_memory_;
    const Operand& address = statement.instruction.operands.at(1);
    if (const auto provenance = function.is_kernel ? load_argument(address, element) : std::nullopt)
        return {*provenance};
    return variables_.contains(address.name) ? held_in(parameter_cell(function, statement, element)) : in_memory_;
}

std::optional<Provenance> PointerFlow::load_argument(const Operand& address, size_t element) const {
    const auto alias = parameter_aliases_.find(address.name);
    if (alias == parameter_aliases_.end()) return std::nullopt;
    const std::vector<ptx::Variable>& parameters = call_.kernel.code->parameters;
    const auto index = static_cast<size_t>(std::ranges::find(parameters, alias->second, &ptx::Variable::name) -
                                           parameters.begin());
    const uint64_t word =
        pointer_in(call_.parameters[index], static_cast<size_t>(address.value) + element * kPointerBytes);
    // An output that is not wanted: writing there would fault, and so be the last thing that the kernel did.
    if (word == 0 && call_.kernel.signature.parameters[index].is_pointer) return Provenance::saved;
    return classify_(word);
}

Provenances PointerFlow::held_in(const Cell& cell) const {
    const auto found = cells_.find(cell);
    return found == cells_.end() ? Provenances{Provenance::number} : found->second;
}

Provenances PointerFlow::of(const ptx::Function& function, const Operand& operand) const {
    const auto variable = variables_.find(operand.name);
    return variable == variables_.end() ? held_in({&function, operand.name, 0}) : Provenances{variable->second};
}

}  // namespace ww::session
