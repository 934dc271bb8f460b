#include <algorithm>

#include "base/error.hpp"
#include "ptx/flow_graph.hpp"
#include "sim/costs.hpp"
#include "sim/instructions.hpp"

namespace ww::sim {
namespace {

/// The guard, the types and the modifiers that every family reads the same way.
void decode_common(Decoding& d) {
    Op& op = d.op;
    op.guarded = !d.instruction.guard.empty();
    if (op.guarded) {
        op.guard = d.operands.input(
            {.kind = ptx::Operand::Kind::name, .negated = d.instruction.guard_negated, .name = d.instruction.guard},
            kPredicate);
        if (op.guard.bytes != 0) throw Unsupported{"its guard is not a predicate"};
    }
    if (const std::vector<Type> types = types_of(d.instruction); !types.empty()) {
        op.type = types.front();
        op.source_type = types.back();
    }
    op.rounding = static_cast<Rounding>(d.choice({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}) % 4);
    constexpr std::array kSpaces{ptx::Space::param,    ptx::Space::local,  ptx::Space::shared,
                                 ptx::Space::constant, ptx::Space::global, ptx::Space::shared,
                                 ptx::Space::param,    ptx::Space::param,  ptx::Space::generic};
    op.space = kSpaces[d.choice(
        {"param", "local", "shared", "const", "global", "shared::cta", "param::entry", "param::func"})];
    op.flush_subnormals = d.has("ftz");
    op.saturate = d.has("sat");
    op.relu = d.has("relu");
}

/// bar and barrier. `variant` is sync, arrive, popc, and, or; the inputs are the barrier, the count and the
/// predicate.
void decode_barrier(Decoding& d) {
    if (d.has("cluster")) {  // each block is a cluster of its own, so the wait is an ordinary barrier
        for (int i = 0; i < 2; ++i) d.add_input({.kind = ptx::Operand::Kind::integer}, kU32);
        return;
    }
    d.op.variant = d.choice({"sync", "arrive", "popc", "and", "or"});
    const size_t first = d.has("red") ? 1 : 0;
    const bool counted = d.instruction.operands.size() > 1 + 2 * first;
    if (first == 1) d.add_output(d.operand(0));
    d.add_input(d.operand(first), kU32);
    d.add_input(counted ? d.operand(first + 1) : ptx::Operand{.kind = ptx::Operand::Kind::integer}, kU32);
    if (first == 1) d.add_input(d.instruction.operands.back(), kPredicate);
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
        const bool has_dynamic = std::ranges::count(addresses, std::optional<uint32_t>()) > 0;
        program_.dynamic_shared_offset =
            has_dynamic ? round_up(program_.static_shared, 16U) : program_.static_shared;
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
            if (run.builtin == nullptr)
                throw Unsupported{fmt::format("it calls {}, which is not in the file", callee.name)};
        }
    }

    /// How an instruction ends its run; End::next for one that does not, which is then fully decoded.
    Run::End decode_statement(Decoding& d, Run& run, const ptx::FlowGraph& graph) const {
        decode_common(d);
        if (graph.ends_thread(*d.op.statement)) return Run::End::exit;
        if (d.is("ret")) return Run::End::ret;
        if (d.is("bra")) return Run::End::branch;
        if (d.is("brx")) {
            d.add_input(d.operand(0), kU32);
            return Run::End::indexed_branch;
        }
        if (d.is("call")) {
            decode_call(d, run);
            return Run::End::call;
        }
        if (decode_rendezvous(d)) return Run::End::rendezvous;
        if ((d.is("bar") || d.is("barrier")) && !(d.has("cluster") && d.has("arrive"))) {
            decode_barrier(d);
            return Run::End::barrier;
        }
        for (const auto family : {decode_moves, decode_access, decode_mbarrier, decode_comparison,
                                  decode_conversion, decode_float, decode_integer, decode_bits}) {
            if (!family(d)) continue;
            if (options_.vectorize) vectorize(d.instruction, d.op, options_.allow_avx2);
            return Run::End::next;
        }
        throw Unsupported{"that instruction is not modelled"};
    }

    void decode_routine(Routine& routine) {
        const ptx::Function& function = *routine.function;
        const ptx::Statement* current = &function.body.back();
        try {
            if (function.directives.contains(".reqnctapercluster") ||
                function.directives.contains(".explicitcluster"))
                fail(
                    "the simulator cannot run a kernel with __cluster_dims__: clusters are not modelled. On a GPU, "
                    "--backend gpu can.");
            Operands operands(function, places_, routine);
            const ptx::FlowGraph graph(function);
            std::vector<uint32_t> first_run;
            for (const ptx::BasicBlock& block : graph.blocks()) {
                first_run.push_back(static_cast<uint32_t>(routine.runs.size()));
                for (const uint32_t index : block.instructions) {
                    current = &function.body[index];
                    const SiteTable::Point point = sites_.at(function, index);
                    if (index == block.instructions.front() || routine.runs.back().end != Run::End::next)
                        routine.runs.push_back({.path_site = point.path});
                    Run& run = routine.runs.back();
                    Op op{.statement = current, .site = point.memory, .site_offset = point.offset};
                    operands.move_to(*current);
                    Decoding decoding{current->instruction, operands, op};
                    run.end = decode_statement(decoding, run, graph);
                    run.end_site = point.own;
                    if (point.leaves_unless_taken) {
                        run.end = Run::End::exit;
                        op.guard.negated = !op.guard.negated;
                        run.stay_at_target = true;
                    }
                    run.last = op;
                    if (run.end == Run::End::next) run.ops.push_back(op);
                }
            }
            link_runs(routine, graph, first_run);
        } catch (const Unsupported& unsupported) {
            fail("the simulator cannot run `{}` at {}: {}. On a GPU, --backend gpu can.",
                 current->instruction.spelling(), locator_.name_of(*current), unsupported.why);
        }
        for (const FixedRegister& fixed : routine.fixed) {
            program_.reads_placement |=
                fixed.name == FixedRegister::Name::smid || fixed.name == FixedRegister::Name::warpid;
        }
    }

    void link_runs(Routine& routine, const ptx::FlowGraph& graph, const std::vector<uint32_t>& first_run) const {
        const auto meetings = graph.meeting_points();
        for (Run& run : routine.runs) {
            const ptx::Statement& last = *run.last.statement;
            for (const uint32_t target : last.targets) run.targets.push_back(first_run[graph.block_of(target)]);
            const auto& meeting =
                meetings[graph.block_of(static_cast<uint32_t>(&last - routine.function->body.data()))];
            if (meeting) run.meeting = first_run[*meeting];
            price_run(run, options_.speeds);
        }
    }

    const ptx::Module& module_;
    const SiteTable& sites_;
    const DecodeOptions& options_;
    const Locator& locator_;
    Places places_;
    Program program_;
};

}  // namespace

Program decode_program(const ptx::Module& module, const SiteTable& sites, const Globals& globals,
                       const DecodeOptions& options, const Locator& locator) {
    return ProgramDecoder(module, sites, options, locator).decode(globals);
}

}  // namespace ww::sim
