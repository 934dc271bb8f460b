#include "check/habits.hpp"

#include <algorithm>

#include "kernel/sites.hpp"
#include "ptx/loops.hpp"

namespace ww::check {
namespace {

using ptx::Modifier;
using ptx::Opcode;
using ptx::Statement;

bool is_atomic_update(const Statement& statement) {
    return statement.instruction.info().memory == ptx::Memory::atomic;
}

/// Not from the kernel's parameters, its constants or a thread's stack.
bool reads_common_memory(const Statement& statement) {
    const ptx::Instruction& instruction = statement.instruction;
    const auto access = instruction.access();
    if (instruction.info().memory > ptx::Memory::atomic && instruction.has_result()) return true;
    if (!access || access->effect == ptx::Memory::store) return false;
    return instruction.space == ptx::Space::global || instruction.space == ptx::Space::shared ||
           (instruction.space == ptx::Space::generic && access->address->name != "%SP");
}

bool is_jump_on_condition(const Statement& statement) {
    return statement.flow() != ptx::Flow::next && (statement.is_guarded() || statement.is(Opcode::brx));
}

bool only_moves(const Statement& statement) { return statement.is(Opcode::st) || statement.is(Opcode::mov); }

bool accumulates(const Statement& statement) {
    using enum Opcode;
    constexpr std::array kOpcodes{add, sub, mul, mad, fma, min, max};
    return std::ranges::count(kOpcodes, statement.instruction.opcode) > 0;
}

}  // namespace

Habits::Habits(const ptx::Module& module, const ptx::Function& function)
    : function_(function),
      flow_(function, variables_in_memory(module, function)),
      graph_(function),
      from_memory_(flow_.downstream_of(reads_common_memory)),
      compared_(flow_.upstream_of([](const Statement& one) { return one.is(Opcode::setp); }, reads_common_memory)),
      branched_on_(flow_.upstream_of(is_jump_on_condition, reads_common_memory)),
      stored_(flow_.upstream_of([](const Statement& one) { return one.is(Opcode::st); }, is_atomic_update)),
      computed_with_(
          flow_.upstream_of([](const Statement& one) { return !only_moves(one) && !one.is(Opcode::ld); })) {
    find_steered_blocks();
    find_loops();
    pair_updates();
    for (const Statement& statement : function.body) {
        const auto access = statement.instruction.access();
        if (access && statement.instruction.modifiers.has_any({Modifier::cas, Modifier::exch}))
            locks_.merge(flow_.roots_of(access->address->name));
    }
}

void Habits::find_steered_blocks() {
    const auto& blocks = graph_.blocks();
    const auto meetings = graph_.meeting_points();
    steered_.assign(blocks.size(), !function_.is_kernel);
    for (uint32_t block = 0; block < blocks.size(); ++block) {
        const Statement& last = graph_.last_of(block);
        if (!is_jump_on_condition(last) || !from_memory_.contains(&last)) continue;
        std::vector<bool> seen(blocks.size());
        if (const auto& meeting = meetings[block];
            meeting && !graph_.ends_thread(last) && !graph_.falls_to_exit(block))
            seen[*meeting] = true;
        for (std::vector<uint32_t> pending = blocks[block].successors; !pending.empty();) {
            const uint32_t next = pending.back();
            pending.pop_back();
            if (seen[next]) continue;
            seen[next] = steered_[next] = true;
            pending.insert(pending.end(), blocks[next].successors.begin(), blocks[next].successors.end());
        }
    }
}

void Habits::find_loops() {
    std::vector<ptx::Loop> loops = ptx::loops_in(graph_);
    std::ranges::stable_sort(loops, std::greater(),
                             [](const ptx::Loop& loop) { return std::ranges::count(loop.blocks, true); });
    innermost_loop_.resize(graph_.blocks().size());
    outermost_loop_.assign(graph_.blocks().size(),
                           function_.is_kernel ? 0 : static_cast<uint32_t>(function_.body.size()));
    for (const ptx::Loop& loop : loops) {
        for (size_t block = 0; block < loop.blocks.size(); ++block) {
            if (!loop.blocks[block]) continue;
            innermost_loop_[block] = loop.header + 1;
            if (outermost_loop_[block] == 0) outermost_loop_[block] = loop.header + 1;
        }
    }
}

void Habits::pair_updates() {
    std::map<std::pair<std::string, int64_t>, uint32_t> loads;  // by address, since the latest barrier
    updates_.resize(function_.body.size());
    uint32_t barriers = 0;
    for (uint32_t i = 0; i < function_.body.size(); ++i) {
        const Statement& statement = function_.body[i];
        if (waits_at_barrier(statement)) ++barriers;
        if (waits_at_barrier(statement) || statement.is(Opcode::warp_sync)) loads.clear();
        barriers_before_.push_back(barriers);
        const auto access = statement.instruction.access();
        if (!access || access->effect == ptx::Memory::atomic) continue;
        const std::pair address(access->address->name, access->address->value);
        if (access->effect == ptx::Memory::load) {
            loads[address] = i;
        } else if (const auto load = loads.find(address); load != loads.end()) {
            updates_[i] = updates_[load->second] = load->second + 1;
        }
    }
}

bool Habits::is_heeded(const Statement& statement) const {
    return compared_.contains(&statement) || (is_result_heeded_ && flow_.is_result_used(statement));
}

std::vector<std::string> Habits::heeded_callees() const {
    std::vector<std::string> names;
    const Statement* call = nullptr;
    for (const Statement& statement : function_.body) {
        if (statement.is(Opcode::call)) {
            call = &statement;
        } else if (!statement.is(Opcode::ld) || statement.instruction.space != ptx::Space::param) {
            call = nullptr;
        } else if (call != nullptr && is_heeded(statement)) {
            names.push_back(callee_of(call->instruction).name);
        }
    }
    return names;
}

/// A plain store gives a signal if it is the first after a fence, or puts a constant where a lock is taken.
bool Habits::opens_lock(uint32_t statement) const {
    const ptx::Instruction& store = function_.body[statement].instruction;
    if (flow_.is_written_by(store.operands.back().name, from_memory_)) return false;
    if (std::ranges::any_of(flow_.roots_of(store.operands[0].name),
                            [&](const auto& root) { return !root.first.empty() && locks_.contains(root); }) &&
        is_steered(statement))
        return true;
    for (uint32_t i = statement; i-- > 0;) {
        const Statement& before = function_.body[i];
        if (before.sync() == ptx::Sync::fence) return true;
        if (before.is(Opcode::st) || is_atomic_update(before)) break;
    }
    return false;
}

race::Instruction Habits::describe(uint32_t statement, uint32_t first_number,
                                   const ptx::MemoryAccess& access) const {
    const Statement& own = function_.body[statement];
    const ptx::Instruction& instruction = own.instruction;
    const auto numbered = [&](uint32_t number) { return number == 0 ? 0 : first_number + number; };
    race::Instruction facts{
        .operation = operation_of(access.effect),
        .bytes = static_cast<uint8_t>(access.bytes),
        .is_atomic = instruction.orders_memory(),
        .is_volatile = instruction.has(Modifier::volatile_),
        .update = numbered(updates_[statement]),
        .is_indirect = access.address != nullptr && flow_.is_written_by(access.address->name, from_memory_),
        .position = first_number + statement,
        .function = first_number,
        .barriers_before = barriers_before_[statement],
        .loop = numbered(innermost_loop_[graph_.block_of(statement)]),
        .repeated_with = numbered(outermost_loop_[graph_.block_of(statement)])};
    if (!instruction.access()) return facts;  // nobody passes a flag in a matrix, or by a copy
    const bool is_marked = facts.is_atomic || facts.is_volatile;
    if (facts.operation != Operation::store) {
        // A look-back scan keeps its flag and its value in one word, and waits for that in a loop.
        const bool is_awaited = instruction.space != ptx::Space::shared && facts.loop != 0 && facts.update == 0;
        const bool is_fresh = facts.is_volatile || instruction.modifiers.has_any({Modifier::cg, Modifier::cv});
        facts.reads_flag = is_fresh && branched_on_.contains(&own) && (is_awaited || !stored_.contains(&own));
        facts.observes =
            facts.reads_flag || (facts.is_atomic && (is_heeded(own) || instruction.has(Modifier::acquire)));
        facts.only_peeks = facts.is_load() && !stored_.contains(&own);
    }
    if (facts.operation == Operation::atomic) {
        using enum Modifier;
        facts.signals = true;
        facts.settles = instruction.modifiers.has_any({min, max, cas, exch, or_, and_});
    } else if (facts.operation == Operation::store) {
        const ptx::Operand& value = instruction.operands.back();
        facts.signals = is_marked || opens_lock(statement);
        facts.settles = is_steered(statement) && value.items.empty() && flow_.axes_of(value) == 0 &&
                        !flow_.is_written_by(value.name, from_memory_);
    }
    return facts;
}

std::vector<std::string> Habits::unset_registers() const {
    const Dataflow::Statements computed =
        flow_.upstream_of(accumulates, [](const Statement& one) { return !one.is(Opcode::mov); });
    std::set<std::string> written;
    std::vector<std::string> unset;
    for (const Statement& statement : function_.body) {
        const ptx::Instruction& instruction = statement.instruction;
        const bool is_read = accumulates(statement) || (statement.is(Opcode::mov) && computed.contains(&statement));
        for (size_t i = 1; is_read && i < instruction.operands.size(); ++i) {
            const std::string& name = instruction.operands[i].name;
            if (name.starts_with('%') && !written.contains(name)) unset.push_back(name);
        }
        for (std::string& name : results_of(statement)) written.insert(std::move(name));
    }
    return unset;
}

}  // namespace ww::check
