#include "check/script.hpp"

#include <algorithm>

#include "check/habits.hpp"
#include "kernel/regions.hpp"

namespace ww::check {
namespace {

using ptx::Space;

bool is_followed(const sim::Op& op) {
    const Space space = op.route == Route::plain ? op.statement->instruction.space : op.space;
    return op.memory != ptx::Memory::none && op.bytes > 0 && op.space != Space::param &&
           (space == Space::global || space == Space::shared || space == Space::cluster_shared ||
            space == Space::local || space == Space::generic);
}

bool can_tell_host(const ptx::Instruction& instruction) {
    if (instruction.space == Space::shared) return false;
    return instruction.spelling.find(".sys") != std::string::npos ||
           (instruction.opcode == ptx::Opcode::st && instruction.has(ptx::Modifier::volatile_));
}

/// The compiler puts all of a function's arrays in one, and takes the address of each by adding to %SP or %SPL.
class StackArrays {
public:
    StackArrays(const sim::Routine& routine, const Dataflow& flow) : flow_(flow) {
        const auto depot = std::ranges::find_if(
            routine.variables, [](const auto& entry) { return entry.first.second.starts_with("__local_depot"); });
        if (depot == routine.variables.end()) return;
        const auto start_of = [&](const ptx::Statement& statement) -> std::optional<uint64_t> {
            const auto& operands = statement.instruction.operands;
            if (!statement.is(ptx::Opcode::add) || operands.size() != 3 ||
                operands[2].kind != ptx::Operand::Kind::integer ||
                (operands[1].name != "%SP" && operands[1].name != "%SPL"))
                return std::nullopt;
            return depot->second.address + static_cast<uint64_t>(operands[2].value);
        };
        std::set<uint64_t> starts;
        for (const ptx::Statement& statement : routine.function->body) {
            if (const auto start = start_of(statement)) starts.insert(*start);
        }
        constexpr size_t kMostArrays = 64;
        if (starts.size() > kMostArrays) return;
        for (auto start = starts.begin(); start != starts.end(); ++start) {
            const uint64_t end =
                std::next(start) != starts.end() ? *std::next(start) : depot->second.address + depot->second.bytes;
            arrays_.push_back(
                {{*start, end - *start},
                 flow.downstream_of(
                     [&](const ptx::Statement& one) { return start_of(one) == *start; },
                     [](const ptx::Statement& one) { return one.instruction.access().has_value(); })});
        }
    }

    /// Of no bytes, unless that register can point into only one.
    checks::Extent array_of(const std::string& address) const {
        const auto is_source = [&](const Array& array) { return flow_.is_written_by(address, array.pointers); };
        if (std::ranges::count_if(arrays_, is_source) != 1 || flow_.roots_of(address).size() != 1) return {};
        return std::ranges::find_if(arrays_, is_source)->extent;
    }

private:
    struct Array {
        checks::Extent extent;
        Dataflow::Statements pointers;
    };

    const Dataflow& flow_;
    std::vector<Array> arrays_;
};

/// By the function's name.
std::map<std::string, Habits> habits_of(const Job& job, const sim::Program& program) {
    std::map<std::string, Habits> all;
    std::vector<std::string> pending;
    for (const sim::Routine& routine : program.routines) {
        const Habits& own = all.try_emplace(routine.function->name, *job.module, *routine.function).first->second;
        std::ranges::copy(own.heeded_callees(), std::back_inserter(pending));
    }
    for (std::set<std::string> heeded; !pending.empty();) {
        const auto callee = all.find(pending.back());
        pending.pop_back();
        if (callee == all.end() || !heeded.insert(callee->first).second) continue;
        callee->second.heed_result();
        std::ranges::copy(callee->second.heeded_callees(), std::back_inserter(pending));
    }
    return all;
}

class ScriptWriter {
public:
    ScriptWriter(const Job& job, const sim::Program& program, Script& script)
        : job_(job),
          script_(script),
          sites_(*job.module, *job.kernel, job.files),
          calls_(calls_into_libraries(sites_.functions(), job.files)) {
        script.instruction_of.assign(program.op_count, Script::kNone);
        script.places.resize(program.op_count);
        for (size_t i = 0; i < program.shared_addresses.size(); ++i) {
            const ptx::Variable& variable = *sites_.shared_variables()[i].variable;
            const uint32_t offset = program.shared_addresses[i].value_or(0);
            shared_numbers_[variable.name] = static_cast<uint32_t>(i);
            script.shared.push_back(
                {{source_name(variable.name), shared_address(offset), variable.is_extern ? 0 : variable.bytes()},
                 offset,
                 variable.is_extern});
        }
        if (std::ranges::count(script.shared, true, &Script::SharedArray::is_dynamic) > 1) {
            for (const Script::SharedArray& array : script.shared)
                script.code.extern_arrays.push_back(array.region.name);
        }
    }

    void add(const sim::Routine& routine, const Habits& habits) {
        const ptx::Function& function = *routine.function;
        const StackArrays arrays(routine, habits.flow());
        const std::vector<Site> places = places_in(function, job_.files, calls_[&function]);
        for (const sim::Run& run : routine.runs) {
            script_.places[run.last.number] = places[routine.index_of(run.last)];
            for (const sim::Op& op : run.ops) {
                script_.places[op.number] = places[routine.index_of(op)];
                script_.signals_to_host |= can_tell_host(op.statement->instruction);
                if (function.is_kernel && habits.is_compared(*op.statement)) add_bound(*op.statement);
                if (is_followed(op)) add_access(op, routine.index_of(op), habits, arrays);
                if (op.opcode == ptx::Opcode::bulk_copy || op.opcode == ptx::Opcode::wgmma)
                    add_transfer(op, routine.index_of(op), habits);
            }
            if (script_.code.extern_arrays.empty()) group_loads(run);
        }
        for (const std::string& name : habits.unset_registers()) {
            const auto slot = routine.registers.find({0, name});
            if (slot != routine.registers.end()) script_.unset[routine.runs.front().number].push_back(slot->second);
        }
        first_number_ += static_cast<uint32_t>(function.body.size()) + 1;
    }

private:
    void add_bound(const ptx::Statement& statement) {
        const ptx::Instruction& instruction = statement.instruction;
        if (instruction.type().is_float() || instruction.operands.size() < 2) return;
        const ptx::Operand& last = instruction.operands.back();
        if (statement.is(ptx::Opcode::ld) && instruction.space == Space::param) {
            for (uint32_t part = 0; part < instruction.vector; ++part)
                script_.compared_parameters.emplace(last.name, last.value + part * instruction.type().bytes());
        } else if (statement.is(ptx::Opcode::setp) && last.kind == ptx::Operand::Kind::integer && last.value > 1) {
            // `i < 1000` may have become `i > 999`.
            const bool includes = instruction.modifiers.has_any(
                {ptx::Modifier::gt, ptx::Modifier::le, ptx::Modifier::hi, ptx::Modifier::ls});
            script_.compared_constants.insert(static_cast<uint64_t>(last.value) + (includes ? 1 : 0));
        }
    }

    /// The one shared array among `roots`. A parameter beside it is an index.
    uint32_t shared_array_among(const Roots& roots, Space space) const {
        uint32_t found = Script::kNone;
        for (const auto& [name, offset] : roots) {
            const auto array = shared_numbers_.find(name);
            if (array == shared_numbers_.end() && !name.empty() && space == Space::shared) continue;
            if (array == shared_numbers_.end() || found != Script::kNone) return Script::kNone;
            found = array->second;
        }
        return found;
    }

    race::Instruction describe(const sim::Op& op, uint32_t statement, const Habits& habits,
                               const ptx::MemoryAccess& access) const {
        race::Instruction instruction = habits.describe(statement, first_number_, access);
        instruction.line = script_.places[op.number].where;
        instruction.called_from = script_.places[op.number].called_from;
        return instruction;
    }

    void add_transfer(const sim::Op& op, uint32_t statement, const Habits& habits) {
        const ptx::Instruction& own = op.statement->instruction;
        const bool is_copy = op.opcode == ptx::Opcode::bulk_copy;
        const bool fills = is_copy && own.loads_in_bulk();
        const auto add = [&](bool writes, bool is_near) {
            race::Instruction instruction =
                describe(op, statement, habits, {writes ? ptx::Memory::store : ptx::Memory::load, Script::kChunk});
            instruction.is_async = is_copy;
            instruction.multiplies = !is_copy;
            instruction.is_atomic = writes && op.has(ptx::Modifier::reducing);
            if (instruction.is_atomic) instruction.operation = Operation::atomic;
            Script::Reach reach{.op = op.number, .is_transfer = true};
            reach.may_be_global = !is_near && (fills || own.space == Space::global);
            if (is_copy && (is_near || !op.has(ptx::Modifier::by_tensor_map)))
                reach.roots = habits.flow().roots_of(own.operands[writes ? 0 : 1].name);
            if (!reach.may_be_global) reach.shared = shared_array_among(reach.roots, Space::shared);
            script_.code.instructions.push_back(std::move(instruction));
            script_.reaches.push_back(std::move(reach));
        };
        script_.transfers[op.number] = static_cast<uint32_t>(script_.reaches.size());
        add(fills, true);
        if (is_copy) add(!fills, false);
    }

    void add_access(const sim::Op& op, uint32_t statement, const Habits& habits, const StackArrays& arrays) {
        const ptx::Instruction& own = op.statement->instruction;
        const ptx::Operand& place = op.address != nullptr ? *op.address : own.operands[own.has_result() ? 1 : 0];
        const std::string& address = place.name;
        const bool is_copy = op.route == Route::async_copy;
        // How much such a copy reads is known only as it runs.
        const bool is_cut = is_copy && op.memory == ptx::Memory::load && source_limit_of(own) != nullptr;
        race::Instruction instruction =
            describe(op, statement, habits, {op.memory, is_cut ? 1U : op.bytes, &place});
        instruction.is_async = is_copy && op.memory == ptx::Memory::store;
        Script::Reach reach{.op = op.number,
                            .roots = habits.flow().roots_of(address),
                            .local = arrays.array_of(address),
                            .end = instruction.bytes,
                            .is_steered = habits.is_steered(statement),
                            .is_copied = habits.is_copied(*op.statement)};
        reach.shared = shared_array_among(reach.roots, op.space);
        reach.may_be_global =
            op.space == Space::global || (op.space == Space::generic && address != "%SP" &&
                                          reach.shared == Script::kNone && reach.local.bytes == 0);
        if (reach.shared != Script::kNone && !script_.code.extern_arrays.empty() &&
            script_.shared[reach.shared].is_dynamic)
            instruction.extern_array = reach.shared + 1;
        script_.instruction_of[op.number] = static_cast<uint32_t>(script_.reaches.size());
        script_.code.instructions.push_back(std::move(instruction));
        script_.reaches.push_back(std::move(reach));
    }

    /// An unrolled loop has many loads of shared memory through one register, and only the first need be watched.
    void group_loads(const sim::Run& run) {
        std::map<uint32_t, const sim::Op*> leaders;  // by the slot of the address
        for (const sim::Op& op : run.ops) {
            const uint32_t number = script_.instruction_of[op.number];
            const race::Instruction* own = number != Script::kNone ? &script_.code.instructions[number] : nullptr;
            if (op.statement->sync() != ptx::Sync::none || op.route != Route::plain ||
                script_.transfers.contains(op.number) ||
                (own != nullptr && (!own->is_load() || own->is_atomic || own->is_volatile))) {
                leaders.clear();
            } else if (own != nullptr && op.space == Space::shared && !op.guarded && !script_.code.maps_ranks) {
                const auto [leader, is_new] = leaders.try_emplace(op.inputs[0].offset, &op);
                if (!is_new)
                    follow(script_.instruction_of[leader->second->number], number,
                           op.offset - leader->second->offset);
            }
            for (const sim::Slot output : op.outputs) leaders.erase(output.offset);
        }
    }

    void follow(uint32_t leader, uint32_t follower, int64_t offset) {
        Script::Reach& group = script_.reaches[leader];
        group.lowest = std::min(group.lowest, offset);
        group.end = std::max(group.end, offset + script_.code.instructions[follower].bytes);
        script_.code.instructions[leader].followers.push_back({follower, offset});
        script_.reaches[follower].is_follower = true;
    }

    const Job& job_;
    Script& script_;
    SiteTable sites_;
    std::map<const ptx::Function*, Site> calls_;
    std::map<std::string, uint32_t> shared_numbers_;
    uint32_t first_number_ = 0;
};

}  // namespace

Script::Script(const Job& job, const sim::Program& program) {
    const std::map<std::string, Habits> habits = habits_of(job, program);
    code.maps_ranks = program.maps_ranks;
    ScriptWriter writer(job, program, *this);
    for (const sim::Routine& routine : program.routines) writer.add(routine, habits.at(routine.function->name));
}

}  // namespace ww::check
