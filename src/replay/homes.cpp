#include "replay/homes.hpp"

#include <algorithm>

namespace ww::replay {

Housing::Housing(const sim::Program& program, const sim::Routine& routine, const ptx::FlowGraph& graph,
                 const OpNumbers& ops, values::Trace& trace, Outline& outline)
    : program_(program), routine_(routine), graph_(graph), ops_(ops), trace_(trace), outline_(outline) {
    for (const auto& [index, op] : ops) {
        const ptx::Instruction& instruction = routine.function->body[index].instruction;
        if (!instruction.has_result()) continue;
        writers_[instruction.operands[0].name].push_back(index);
        for (const ptx::Operand& item : instruction.operands[0].items) writers_[item.name].push_back(index);
    }
}

uint32_t Housing::declare(const debug::Variable& variable, uint32_t scope) {
    const auto first = static_cast<uint32_t>(trace_.parts.size());
    for (const debug::Leaf& leaf : variable.layout.leaves) {
        trace_.parts.push_back({static_cast<uint32_t>(trace_.variables.size()), leaf.field});
        outline_.points_to_aggregate.push_back(leaf.points_to_aggregate);
    }
    trace_.variables.push_back({variable.name, variable.layout.type, scope, variable.declared,
                                variable.is_parameter, variable.layout.has_more_leaves});
    return first;
}

void Housing::add(const debug::Variable& variable, const debug::Scope& scope, uint32_t scope_number) {
    const std::vector<debug::Leaf>& leaves = variable.layout.leaves;
    if (leaves.empty() || variable.name.starts_with("__")) return;  // such names are the compiler's
    // Wherever the kernel then keeps a parameter, the launch's own bytes say what it points to.
    const auto position = static_cast<size_t>(&variable - scope.variables.data());
    if (scope_number == 0 && variable.is_parameter) {
        const auto earlier = static_cast<size_t>(
            std::ranges::count(std::span(scope.variables).first(position), true, &debug::Variable::is_parameter));
        const bool has_all = std::ranges::count(scope.variables, true, &debug::Variable::is_parameter) ==
                             std::ssize(program_.parameter_offsets);
        for (const debug::Leaf& leaf : leaves) {
            if (leaf.field.type.is_address() && has_all)
                outline_.pointers.push_back({variable.name + leaf.field.path,
                                             program_.parameter_offsets[earlier] + leaf.field.offset,
                                             leaf.pointee});
        }
    }
    if (!variable.symbol.empty()) return add_in_memory(variable, scope_number);
    if (leaves.size() == 1 && variable.constant)
        return add_constant(variable, scope, declare(variable, scope_number));
    // A reference is given its one value where it is declared.
    const bool is_sure = variable.is_pinned || leaves[0].field.type.kind == values::Scalar::Kind::reference ||
                         variable.name == "this";
    if (!is_sure && std::ranges::count(outline_.in_registers, variable.name) == 0)
        outline_.in_registers.push_back(variable.name);
    if (leaves.size() == 1 && !variable.holders.empty())
        add_in_registers(variable, declare(variable, scope_number));
}

void Housing::add_in_memory(const debug::Variable& variable, uint32_t scope) {
    const std::vector<ptx::Variable>& parameters = routine_.function->parameters;
    const auto parameter = std::ranges::find(parameters, variable.symbol, &ptx::Variable::name);
    const auto local = routine_.variables.find({0, variable.symbol});
    const bool is_kernels = routine_.function->is_kernel && parameter != parameters.end();
    if (!is_kernels && local == routine_.variables.end()) return;
    const uint64_t start =
        variable.offset +
        (is_kernels ? program_.parameter_offsets[parameter - parameters.begin()] : local->second.address);
    std::vector<Outline::Home>& homes = is_kernels ? outline_.parameters : outline_.functions.back().homes;
    uint32_t part = declare(variable, scope);
    for (const debug::Leaf& leaf : variable.layout.leaves)
        homes.push_back({static_cast<uint32_t>(start + leaf.field.offset), part++, leaf.first_bit, leaf.bits});
}

/// Whether it is where the values of several paths come together, or a copy of that.
bool Housing::is_merged(const std::string& name) const {
    const auto count = [&](const std::string& of) { return writers_.contains(of) ? writers_.at(of).size() : 0; };
    if (count(name) != 1) return true;
    const ptx::Instruction& writer = routine_.function->body[writers_.at(name).front()].instruction;
    return writer.opcode == ptx::Opcode::mov && writer.operands.size() == 2 && count(writer.operands[1].name) > 1;
}

void Housing::add_in_registers(const debug::Variable& variable, uint32_t part) {
    bool has_own_assignment = false;
    for (const debug::Holder& holder : variable.holders) {
        const auto slot = routine_.registers.find({0, holder.name});
        if (slot == routine_.registers.end() || !writers_.contains(holder.name)) continue;
        const bool may_be_copy = holder.from && is_merged(holder.name);
        const Outline::Trigger trigger{part, slot->second, 0, may_be_copy, !may_be_copy || !has_own_assignment};
        has_own_assignment |= !may_be_copy;
        std::vector<uint32_t> after = writers_.at(holder.name);
        const uint32_t from = holder.from.value_or(0);
        if (const auto next = ops_.lower_bound(from); next != ops_.begin()) {
            const uint32_t before = std::prev(next)->first;
            const bool runs_on = routine_.function->body[before].flow() == ptx::Flow::next &&
                                 graph_.block_of(before) == graph_.block_of(from);
            if (runs_on) after = {before};
        }
        for (const uint32_t index : after) outline_.instructions[ops_.at(index)].triggers.push_back(trigger);
    }
}

/// It has no instruction, so the first one from its line on stands in.
void Housing::add_constant(const debug::Variable& variable, const debug::Scope& scope, uint32_t part) {
    for (auto op = ops_.lower_bound(scope.first); op != ops_.end() && op->first < scope.end; ++op) {
        Outline::Instruction& instruction = outline_.instructions[op->second];
        if (instruction.place == values::kNone || routine_.function->body[op->first].flow() != ptx::Flow::next ||
            trace_.places[instruction.place].line < variable.declared)
            continue;
        instruction.triggers.push_back({.part = part, .constant = variable.constant.value_or(0)});
        return;
    }
}

}  // namespace ww::replay
