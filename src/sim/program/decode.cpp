#include "sim/program/decode.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "capture/note.hpp"
#include "ptx/flow_graph.hpp"
#include "ptx/matrix.hpp"
#include "sim/isa/instructions.hpp"
#include "sim/program/polling.hpp"

namespace ww::sim {
namespace {

Run::End end_by_waiting(const Op& op) {
    using enum ptx::Sync;
    const ptx::Sync sync = ptx::info_of(op.opcode).sync;
    if (sync == warp) return Run::End::rendezvous;
    return sync == block || sync == block_arrive || op.opcode == Opcode::cluster_wait ||
                   op.opcode == Opcode::wgmma_commit
               ? Run::End::barrier
               : Run::End::next;
}

/// A matrix product takes about as long to simulate as one other instruction for each 16 of its multiplications.
uint32_t effort_of(const Op& op) {
    if (op.is_step) return 0;
    const auto product = ptx::info_of(op.opcode).cost == ptx::CostClass::tensor
                             ? ptx::product_of(op.statement->instruction)
                             : std::nullopt;
    return product ? uint32_t{product->d.rows} * product->d.columns * product->a.columns / 16 : 1;
}

void append(Run& run, const Op& op) {
    run.stores |= op.memory == ptx::Memory::store && op.space != ptx::Space::local;
    run.gathers |= op.mixer && !op.guarded;
    run.instructions += effort_of(op);
    run.last = op;
    if (run.end == Run::End::next || op.is_step) run.ops.push_back(op);
}

bool is_syncthreads(const ptx::Statement& statement) {
    const std::vector<ptx::Operand>& operands = statement.instruction.operands;
    return statement.sync() == ptx::Sync::block && !statement.is_guarded() && operands.size() == 1 &&
           operands[0].kind == ptx::Operand::Kind::integer && operands[0].value == 0;
}

/// Whether a run should begin here, so that the time before it has been counted when it waits or signals.
bool needs_own_run(const ptx::Statement& statement, const SiteTable::Point& point) {
    using enum ptx::Sync;
    const ptx::Sync sync = statement.sync();
    return point.polls || sync == mbarrier || sync == group_commit || sync == group_wait || sync == cluster ||
           statement.is(Opcode::bulk_copy) || statement.instruction.has(Modifier::signals_mbarrier);
}

/// Spares all but the first vectorized access of a group from working out its lanes' offsets.
void share_patterns(Run& run) {
    uint8_t pattern = 0;
    for (const std::vector<size_t>& group : shared_word_groups(run)) {
        if (++pattern == Op::kPatterns) return;
        bool is_known = false;
        for (const size_t member : group) {
            Op& op = run.ops[member];
            if (op.careful == nullptr || op.has(Modifier::async)) continue;
            op.pattern = pattern;
            op.repeats_pattern = std::exchange(is_known, true);
        }
    }
}

void link_runs(Routine& routine, const ptx::FlowGraph& graph, const std::vector<uint32_t>& first_run) {
    const auto meetings = graph.meeting_points();
    for (Run& run : routine.runs) {
        for (const uint32_t target : run.last.statement->targets)
            run.targets.push_back(first_run[graph.block_of(target)]);
        if (const auto& meeting = meetings[graph.block_of(routine.index_of(run.last))])
            run.meeting = first_run[*meeting];
    }
}

/// Whether the kernel, or anything that it calls, has such an instruction.
bool uses(const SiteTable& sites, bool (*matches)(const ptx::Instruction&)) {
    return std::ranges::any_of(sites.functions(), [&](const ptx::Function* function) {
        return std::ranges::any_of(function->body, matches, &ptx::Statement::instruction);
    });
}

constexpr std::string_view kReservedShared = "%reserved_smem_offset_";

bool names_reserved_shared(const ptx::Instruction& instruction) {
    return instruction.operands.size() == 2 && instruction.operands[1].name.starts_with(kReservedShared);
}

class ProgramDecoder {
public:
    ProgramDecoder(const ptx::Module& module, const SiteTable& sites, const DecodeOptions& options,
                   const Locator& locator)
        : module_(module), sites_(sites), options_(options), locator_(locator) {}

    Program decode(const Globals& globals) {
        for (const auto& [name, address] : globals) places_[name] = {ptx::Space::global, address};
        for (const ptx::Function* function : sites_.functions()) {
            const uint64_t address = function_address(module_, function->name).value_or(0);
            places_[function->name] = {ptx::Space::global, address};
            program_.by_address[address] = static_cast<uint32_t>(program_.routines.size());
            program_.routines.push_back({.function = function});
        }
        for (const ptx::Variable& variable : module_.variables) {
            if (variable.space != ptx::Space::constant) continue;
            program_.read_only.push_back(
                {variable.space, places_.at(variable.name).address, static_cast<uint32_t>(variable.bytes())});
        }
        place_parameters();
        place_shared();
        for (Routine& routine : program_.routines) decode_routine(routine);
        return std::move(program_);
    }

private:
    void place_parameters() {
        for (const ptx::Variable& parameter : sites_.functions().front()->parameters) {
            const auto bytes = static_cast<uint32_t>(std::min<uint64_t>(parameter.bytes(), 1 << 16));
            const uint32_t offset = round_up(program_.parameter_bytes, std::min(parameter.alignment, 256U));
            places_[parameter.name] = {ptx::Space::param, options_.parameters + offset, bytes};
            program_.parameter_offsets.push_back(offset);
            program_.parameter_bytes = offset + bytes;
        }
        program_.read_only.push_back({ptx::Space::param, options_.parameters, program_.parameter_bytes});
    }

    /// Cooperative groups keep the barriers of tiles larger than a warp in the shared memory that CUDA reserves.
    /// Here it lies between the static and the dynamic.
    void place_reserved_shared() {
        constexpr uint32_t kBytes = 1024;
        const uint32_t start = round_up(program_.static_shared, 16U);
        for (const char* name : {"begin", "0", "1"})
            places_[std::string(kReservedShared) + name] = {ptx::Space::shared, start};
        for (const char* name : {"end", "cap"})
            places_[std::string(kReservedShared) + name] = {ptx::Space::shared, start + kBytes};
        program_.dynamic_shared_offset = start + kBytes;
    }

    void place_shared() {
        const auto& variables = sites_.shared_variables();
        auto& addresses = program_.shared_addresses;
        addresses.resize(variables.size());
        for (size_t i = 0; i < variables.size(); ++i) {
            const ptx::Variable& variable = *variables[i].variable;
            if (variable.is_extern) continue;
            const uint64_t offset =
                std::min<uint64_t>(round_up<uint64_t>(program_.static_shared, variable.alignment), 1 << 26);
            addresses[i] = static_cast<uint32_t>(offset);
            program_.static_shared = static_cast<uint32_t>(
                std::min<uint64_t>(offset + std::min<uint64_t>(variable.bytes(), 1 << 26), 1 << 26));
        }
        uint32_t alignment = 1;
        for (const SiteTable::SharedVariable& shared : variables) {
            if (shared.variable->is_extern)
                alignment = std::clamp(std::max(alignment, shared.variable->alignment), 16U, 1024U);
        }
        program_.dynamic_shared_offset = program_.static_shared;
        if (uses(sites_, names_reserved_shared)) place_reserved_shared();
        program_.dynamic_shared_offset = round_up(program_.dynamic_shared_offset, alignment);
        for (size_t i = 0; i < variables.size(); ++i) {
            const auto& [variable, function, statement] = variables[i];
            const uint32_t address = addresses[i].value_or(program_.dynamic_shared_offset);
            addresses[i] = address;
            places_[function == nullptr ? variable->name
                                        : Operands::shared_key(*function, statement->scope, variable->name)] = {
                ptx::Space::shared, address};
        }
    }

    void decode_call(Decoding& d, Run& run) const {
        const ptx::Operand& callee = ptx::callee_of(d.instruction);
        for (const ptx::Operand& operand : d.instruction.operands) {
            for (const ptx::Operand& item : operand.items)
                (&operand < &callee ? run.results : run.arguments).push_back(d.operands.area_of(item));
        }
        if (const auto address = function_address(module_, callee.name);
            address && program_.by_address.contains(*address)) {
            run.callee = program_.by_address.at(*address);
        } else if (callee.name.starts_with('%')) {
            d.add_input(callee, kU64);
        } else {
            run.builtin = builtin_named(callee.name);
            if (callee.name.find("cudaLaunchDevice") != std::string::npos ||
                callee.name.find("cudaGetParameterBuffer") != std::string::npos ||
                callee.name.starts_with("__cudaCDP"))
                throw Unsupported{note("unsupported.child-launch")};
            if (run.builtin == nullptr) throw Unsupported{note("unsupported.callee", callee.name)};
            return;
        }
        if (allocates_) run.arguments.insert(run.arguments.begin(), {.slot = d.operands.stack_pointer()});
    }

    /// Finishes the op, and says how it ends its run.
    Run::End decode_statement(Decoding& d, Run& run, const ptx::FlowGraph& graph) const {
        if (graph.ends_thread(*d.op.statement)) return Run::End::exit;
        switch (d.op.statement->flow()) {
            case ptx::Flow::ret: return Run::End::ret;
            case ptx::Flow::call: decode_call(d, run); return Run::End::call;
            case ptx::Flow::jump:
                if (d.op.opcode == Opcode::bra) return Run::End::branch;
                d.add_input(d.operand(0), kU32);
                return Run::End::indexed_branch;
            default:
                decode_instruction(d);
                if (options_.vectorize) vectorize(d.instruction, d.op, options_.allow_avx2);
                return end_by_waiting(d.op);
        }
    }

    void add_statement(const ptx::Statement& statement, Operands& operands, Run& run, const ptx::FlowGraph& graph,
                       bool falls_to_exit) {
        operands.move_to(statement);
        Op op = op_for(statement, operands);
        Decoding decoding{statement.instruction, operands, op};
        run.end = decode_statement(decoding, run, graph);
        if (falls_to_exit) {
            run.end = Run::End::exit;
            op.guard.negated = !op.guard.negated;
            run.stay_at_target = true;
        }
        run.ends_in_syncthreads = run.end == Run::End::barrier && is_syncthreads(statement);
        program_.reads_clock |= op.special.is_clock();
        program_.maps_ranks |= op.opcode == Opcode::mapa || op.has(Modifier::multicast);
        program_.has_cluster_barrier |= op.opcode == Opcode::cluster_wait;
        decoding.steps.push_back(std::move(op));
        for (Op& step : decoding.steps) {
            step.number = program_.op_count++;
            append(run, step);
        }
    }

    void decode_routine(Routine& routine) {
        const ptx::Function& function = *routine.function;
        const ptx::Statement* current = &function.body.back();
        try {
            Operands operands(function, places_, routine);
            if (allocates_)
                routine.parameters.insert(routine.parameters.begin(), {.slot = operands.stack_pointer()});
            const ptx::FlowGraph graph(function);
            const Polling polling(function);
            std::vector<uint32_t> first_run;
            for (uint32_t block = 0; block < graph.blocks().size(); ++block) {
                const std::vector<uint32_t>& instructions = graph.blocks()[block].instructions;
                first_run.push_back(static_cast<uint32_t>(routine.runs.size()));
                for (const uint32_t index : instructions) {
                    current = &function.body[index];
                    const SiteTable::Point point = sites_.at(function, index);
                    if (index == instructions.front() || routine.runs.back().end != Run::End::next ||
                        needs_own_run(*current, point))
                        routine.runs.push_back({.number = program_.run_count++});
                    Run& run = routine.runs.back();
                    run.polls |= polling.may_wait(current->instruction);
                    run.only_waits = point.wait != SiteTable::kNone &&
                                     sites_.sites()[point.wait].sync.mechanism == Mechanism::mbarrier &&
                                     (run.ops.empty() || run.only_waits);
                    add_statement(*current, operands, run, graph,
                                  index == instructions.back() && graph.falls_to_exit(block));
                }
            }
            link_runs(routine, graph, first_run);
        } catch (const Unsupported& unsupported) {
            fail(note("sim.unsupported", current->instruction.spelling, locator_.place_of(*current),
                      unsupported.why));
        }
        for (Run& run : routine.runs) share_patterns(run);
        for (const FixedRegister& fixed : routine.fixed)
            program_.reads_placement |=
                fixed.special.name == ptx::Special::smid || fixed.special.name == ptx::Special::warpid;
    }

    const ptx::Module& module_;
    const SiteTable& sites_;
    const DecodeOptions& options_;
    const Locator& locator_;
    /// If so, each call passes a copy of the stack pointer, and a return thereby frees what the callee took.
    bool allocates_ =
        uses(sites_, [](const ptx::Instruction& instruction) { return instruction.opcode == Opcode::alloca; });
    Places places_;
    Program program_;
};

}  // namespace

Program decode_program(const ptx::Module& module, const SiteTable& sites, const Globals& globals,
                       const DecodeOptions& options, const Locator& locator) {
    return ProgramDecoder(module, sites, options, locator).decode(globals);
}

}  // namespace ww::sim
