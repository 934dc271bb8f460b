#include "session/effects.hpp"

#include <algorithm>

#include "kernel/dataflow.hpp"

namespace ww::session {
namespace {

bool may_be_global(const ptx::Instruction& instruction) {
    return instruction.space == ptx::Space::global || instruction.space == ptx::Space::generic;
}

/// The place that an instruction may write to; null if there is none.
const ptx::Operand* destination_of(const ptx::Instruction& instruction) {
    const size_t index = instruction.opcode == ptx::Opcode::atom ? 1 : 0;
    if (index >= instruction.operands.size() || instruction.role_of(index) != ptx::Role::address) return nullptr;
    if (instruction.operands[index].kind == ptx::Operand::Kind::integer) return nullptr;  // cp.async.wait_group
    const bool only_fetches =
        instruction.opcode == ptx::Opcode::prefetch || instruction.opcode == ptx::Opcode::prefetchu;
    return only_fetches || !may_be_global(instruction) ? nullptr : &instruction.operands[index];
}

void add_external_call(Effects& effects, const std::string& name) {
    if (name == "vprintf") {
        effects.prints = true;
    } else if (name == "malloc" || name == "free") {
        effects.allocates = true;
    } else if (name != "__assertfail") {  // which ends the first run, and so all of them
        effects.unknown.insert(name);
    }
}

void add_write(Effects& effects, const PointerFlow& flow, const ptx::Function& function,
               const ptx::Instruction& instruction, const ptx::Operand& destination) {
    if (destination.kind != ptx::Operand::Kind::address) {
        effects.writes_by_handle = true;
        return;
    }
    if (instruction.has(ptx::Modifier::by_tensor_map)) {
        effects.written.insert(Provenance::loaded);  // the address is the first word of the map
        return;
    }
    const Provenances address = flow.of(function, destination);
    effects.written.insert(address.begin(), address.end());
    const auto is_in_module = [&](const ptx::Operand& value) {
        return flow.of(function, value).contains(Provenance::module);
    };
    const ptx::Operand& stored = instruction.operands.back();
    if (address.contains(Provenance::saved) || address.contains(Provenance::unsaved))
        effects.leaks_module_address |= is_in_module(stored) || std::ranges::any_of(stored.items, is_in_module);
}

bool has_loop(const ptx::Function& function) {
    for (uint32_t i = 0; i < function.body.size(); ++i) {
        if (std::ranges::any_of(function.body[i].targets, [&](uint32_t target) { return target <= i; }))
            return true;
    }
    return false;
}

/// Whether it asks for a value that is fresh from memory.
bool reads_afresh(const ptx::Function& function) {
    const Dataflow dataflow(function, {});
    return std::ranges::any_of(function.body, [&](const ptx::Statement& statement) {
        const ptx::Instruction& instruction = statement.instruction;
        if (statement.sync() == ptx::Sync::fence) return true;
        if (!may_be_global(instruction)) return false;
        if (statement.is(ptx::Opcode::atom)) return dataflow.is_result_used(statement);
        return statement.is(ptx::Opcode::ld) &&
               (instruction.orders_memory() ||
                instruction.modifiers.has_any({ptx::Modifier::volatile_, ptx::Modifier::cv, ptx::Modifier::cg}));
    });
}

}  // namespace

Effects effects_of(const Call& call, const std::function<Provenance(uint64_t)>& classify) {
    const ptx::Module& module = *call.kernel.module;
    const PointerFlow flow(call, classify);
    Effects effects;
    for (const ptx::Function* function : module.reachable_from(*call.kernel.code)) {
        for (const ptx::Statement& statement : function->body) {
            const ptx::Instruction& instruction = statement.instruction;
            if (statement.is(ptx::Opcode::unknown)) {
                effects.unknown.insert(instruction.spelling);
            } else if (statement.is(ptx::Opcode::call)) {
                const std::string& callee = ptx::callee_of(instruction).name;
                if (module.find(callee) == nullptr) add_external_call(effects, callee);
            } else if (const ptx::Operand* destination = destination_of(instruction)) {
                add_write(effects, flow, *function, instruction, *destination);
            }
        }
    }
    return effects;
}

bool may_poll(const Kernel& kernel) {
    const std::vector<const ptx::Function*> functions = kernel.module->reachable_from(*kernel.code);
    return std::ranges::any_of(functions, [](const ptx::Function* function) { return has_loop(*function); }) &&
           std::ranges::any_of(functions, [](const ptx::Function* function) { return reads_afresh(*function); });
}

bool may_recurse(const Kernel& kernel) {
    const ptx::Module& module = *kernel.module;
    return std::ranges::any_of(module.reachable_from(*kernel.code), [&](const ptx::Function* function) {
        return std::ranges::any_of(module.reachable_from(*function), [&](const ptx::Function* callee) {
            return std::ranges::count(ptx::names_used_by(*callee), function->name) > 0;
        });
    });
}

bool may_call(const Kernel& kernel, std::string_view name) {
    return std::ranges::any_of(kernel.module->reachable_from(*kernel.code), [&](const ptx::Function* function) {
        return std::ranges::count(ptx::names_used_by(*function), name) > 0;
    });
}

bool uses_function_pointers(const Kernel& kernel) {
    const auto takes_address = [&](const ptx::Statement& statement) {
        return statement.is(ptx::Opcode::mov) &&
               kernel.module->find(statement.instruction.operands.back().name) != nullptr;
    };
    return std::ranges::any_of(kernel.module->reachable_from(*kernel.code), [&](const ptx::Function* function) {
        return std::ranges::any_of(function->body, takes_address) || ptx::calls_indirectly(*function);
    });
}

}  // namespace ww::session
