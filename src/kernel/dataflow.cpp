#include "kernel/dataflow.hpp"

#include <algorithm>

namespace ww {
namespace {

/// Beside the three axes: computed from what lanes have exchanged.
constexpr uint8_t kExchanged = 8;
constexpr uint8_t kAllAxes = 7;

bool is_any(const ptx::Statement& statement, std::initializer_list<ptx::Opcode> opcodes) {
    return std::ranges::find(opcodes, statement.instruction.opcode) != opcodes.end();
}

uint8_t axes_in(ptx::SpecialRegister special) {
    if (special.name == ptx::Special::tid) return static_cast<uint8_t>(1U << special.part);
    return special.name == ptx::Special::laneid ? kAllAxes : 0;
}

void add_names(const ptx::Operand& operand, std::vector<std::string>& names) {
    if (!operand.name.empty()) names.push_back(operand.name);
    for (const ptx::Operand& item : operand.items) add_names(item, names);
}

/// The statements that pass `is_start`, and all that `step` leads to from them.
template <class Step>
Dataflow::Statements closure_of(const ptx::Function& function, const Dataflow::Test& is_start, Step step) {
    Dataflow::Statements found;
    std::vector<const ptx::Statement*> pending;
    for (const ptx::Statement& statement : function.body) {
        if (statement.kind == ptx::Statement::Kind::instruction && is_start(statement))
            pending.push_back(&statement);
    }
    const auto follow = [&](const auto& links, const std::string& name) {
        if (const auto next = links.find(name); next != links.end())
            pending.insert(pending.end(), next->second.begin(), next->second.end());
    };
    while (!pending.empty()) {
        const ptx::Statement* statement = pending.back();
        pending.pop_back();
        if (found.insert(statement).second) step(*statement, follow);
    }
    return found;
}

}  // namespace

std::vector<std::string> inputs_of(const ptx::Statement& statement) {
    std::vector<std::string> names;
    const auto& operands = statement.instruction.operands;
    for (size_t i = statement.instruction.has_result() ? 1 : 0; i < operands.size(); ++i)
        add_names(operands[i], names);
    return names;
}

std::vector<std::string> results_of(const ptx::Statement& statement) {
    std::vector<std::string> names;
    if (statement.instruction.has_result()) add_names(statement.instruction.operands[0], names);
    return names;
}

Dataflow::Dataflow(const ptx::Function& function, const std::map<std::string, ptx::Space>& variables)
    : function_(function) {
    for (const auto& [name, space] : variables) roots_[name] = {{name, 0}};
    for (const ptx::Statement& statement : function.body) {
        for (const std::string& name : inputs_of(statement)) users_[name].push_back(&statement);
        for (const std::string& name : results_of(statement)) writers_[name].push_back(&statement);
        if (statement.is_guarded()) guarded_[statement.instruction.guard].push_back(&statement);
    }
    // Each round carries a fact once more around a loop. Deeper nests than this lose only precision.
    constexpr int kMostRounds = 8;
    bool changed = true;
    for (int round = 0; changed && round < kMostRounds; ++round) {
        changed = false;
        for (const ptx::Statement& statement : function.body) changed |= propagate(statement);
    }
}

Roots Dataflow::roots_from(const ptx::Statement& statement) const {
    const ptx::Instruction& instruction = statement.instruction;
    using enum ptx::Opcode;
    const bool is_wide = instruction.type().bits == 64 && !instruction.type().is_float();
    if (instruction.access() || statement.is(shfl)) {
        if (!is_wide || instruction.operands.size() < 2) return {};
        const ptx::Operand& address = instruction.operands[1];
        const bool is_parameter =
            function_.is_kernel && instruction.space == ptx::Space::param && instruction.operands[0].items.empty();
        return {{is_parameter ? address.name : "", is_parameter ? address.value : 0}};
    }
    if (statement.is(mapa) && instruction.operands.size() > 1) return roots_of(instruction.operands[1].name);
    if (!is_any(statement, {mov, cvta, cvt, add, sub, selp, mad, or_})) return {};
    Roots roots;
    for (size_t i = statement.is(mad) ? 3 : 1; i < instruction.operands.size(); ++i)
        roots.merge(roots_of(instruction.operands[i].name));
    return roots;
}

bool Dataflow::propagate(const ptx::Statement& statement) {
    const std::vector<std::string> results = results_of(statement);
    if (results.empty()) return false;
    const Roots roots = roots_from(statement);
    uint8_t axes = statement.instruction.has(ptx::Modifier::sync) ? kExchanged : 0;
    if (statement.instruction.info().memory == ptx::Memory::atomic) axes = kAllAxes;
    for (size_t i = 1; i < statement.instruction.operands.size(); ++i)
        axes |= sources_of(statement.instruction.operands[i]);

    bool changed = false;
    for (const std::string& result : results) {
        constexpr size_t kMostRoots = 8;
        for (const auto& root : roots) {
            Roots& known = roots_[result];
            changed |=
                known.insert(known.size() < kMostRoots || known.contains(root) ? root : Roots::value_type{}).second;
        }
        if (axes == 0) continue;
        uint8_t& known = axes_[result];
        changed |= (axes & ~known) != 0;
        known |= axes;
    }
    return changed;
}

Roots Dataflow::roots_of(const std::string& name) const {
    const auto found = roots_.find(name);
    return found == roots_.end() ? Roots{} : found->second;
}

uint8_t Dataflow::sources_of(const ptx::Operand& operand) const {
    const auto found = axes_.find(operand.name);
    uint8_t axes = found == axes_.end() ? axes_in(operand.special) : found->second;
    for (const ptx::Operand& item : operand.items) axes |= sources_of(item);
    return axes;
}

uint8_t Dataflow::axes_of(const ptx::Operand& operand) const {
    const uint8_t sources = sources_of(operand);
    return (sources & kExchanged) != 0 ? 0 : sources;
}

bool Dataflow::is_result_used(const ptx::Statement& statement) const {
    return std::ranges::any_of(results_of(statement),
                               [&](const std::string& name) { return users_.contains(name); });
}

bool Dataflow::reaches_past_selects(const std::string& name, const ptx::Statement& from, bool computed,
                                    int depth) const {
    const auto users = users_.find(name);
    if (users == users_.end() || depth == 0) return false;
    return std::ranges::any_of(users->second, [&](const ptx::Statement* user) {
        if (user->is(ptx::Opcode::selp) || user->is(ptx::Opcode::setp) || user->is_guarded()) return false;
        // What lies beyond a branch may be conditional, unless the arithmetic has been done already.
        const bool is_straight = user > &from && std::none_of(&from, user, [](const ptx::Statement& between) {
                                     return !between.targets.empty();
                                 });
        if (!is_straight || !user->instruction.has_result() || user->is(ptx::Opcode::shfl)) return computed;
        const bool computes = computed || !is_any(*user, {ptx::Opcode::mov, ptx::Opcode::cvt});
        return std::ranges::any_of(results_of(*user), [&](const std::string& next) {
            return reaches_past_selects(next, *user, computes, depth - 1);
        });
    });
}

bool Dataflow::is_result_always_used(const ptx::Statement& statement) const {
    const std::vector<std::string> results = results_of(statement);
    return !results.empty() && reaches_past_selects(results[0], statement, false, 6);
}

Dataflow::Statements Dataflow::downstream_of(const Test& is_source, const Test& ends) const {
    Statements found = closure_of(function_, is_source, [&](const ptx::Statement& statement, const auto& follow) {
        if (ends && ends(statement)) return;
        for (const std::string& name : results_of(statement)) {
            follow(users_, name);
            follow(guarded_, name);
        }
    });
    if (ends) std::erase_if(found, [&](const ptx::Statement* statement) { return ends(*statement); });
    return found;
}

Dataflow::Statements Dataflow::upstream_of(const Test& is_sink, const Test& ends) const {
    return closure_of(function_, is_sink, [&](const ptx::Statement& statement, const auto& follow) {
        if (ends && ends(statement) && !is_sink(statement)) return;
        for (const std::string& name : inputs_of(statement)) follow(writers_, name);
        follow(writers_, statement.instruction.guard);
    });
}

bool Dataflow::is_written_by(const std::string& name, const Statements& statements) const {
    const auto writers = writers_.find(name);
    return writers != writers_.end() && std::ranges::any_of(writers->second, [&](const ptx::Statement* one) {
               return statements.contains(one);
           });
}

}  // namespace ww
