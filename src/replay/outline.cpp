#include "replay/outline.hpp"

#include <algorithm>
#include <utility>

#include "ptx/loops.hpp"
#include "replay/homes.hpp"

namespace ww::replay {
namespace {

using values::kNone;

class PlaceTable {
public:
    explicit PlaceTable(values::Trace& trace) : places_(trace.places) {}

    uint32_t number_of(SourceLine line, uint32_t scope) {
        const auto [entry, is_new] = numbers_.try_emplace({line, scope}, static_cast<uint32_t>(places_.size()));
        if (is_new) places_.push_back({line, scope});
        return entry->second;
    }

private:
    std::vector<values::Place>& places_;
    std::map<std::pair<SourceLine, uint32_t>, uint32_t> numbers_;
};

/// Outlines one routine.
class Surveyor {
public:
    Surveyor(const Code& code, const sim::Routine& routine, values::Trace& trace, Outline& outline)
        : code_(code), routine_(routine), function_(*routine.function), trace_(trace), outline_(outline) {
        for (const sim::Run& run : routine.runs) {
            for (const sim::Op& op : run.ops) ops_[routine.index_of(op)] = op.number;
            ops_[routine.index_of(run.last)] = run.last.number;
        }
    }

    void survey(const sim::Program& program, const std::string& kernel, PlaceTable& places) {
        std::vector<debug::Scope> scopes = find_scopes(kernel);
        const auto first_scope = static_cast<uint32_t>(trace_.scopes.size());
        Outline::Function& function = outline_.functions.emplace_back();
        function.is_users = !scopes.empty();
        if (!function.is_users) return;
        for (const debug::Scope& scope : scopes) {
            values::Scope& added = trace_.scopes.emplace_back(scope.nesting);
            if (added.parent != kNone) added.parent += first_scope;
        }
        place_instructions(scopes, first_scope, places);
        for (const sim::Run& run : routine_.runs) {
            for (const sim::Op& op : run.ops)
                outline_.instructions[op.number].place =
                    outline_.instructions[ops_.at(routine_.index_of(op))].place;
        }
        find_loops_and_exits(function);
        Housing housing(program, routine_, graph_, ops_, trace_, outline_);
        for (uint32_t s = 0; s < scopes.size(); ++s) {
            for (const debug::Variable& variable : scopes[s].variables)
                housing.add(variable, scopes[s], first_scope + s);
        }
        std::ranges::stable_sort(function.homes, {}, &Outline::Home::offset);
    }

private:
    SourceLine line_of(const ptx::Statement& statement) const {
        return locate(function_, statement.location, code_.files()).where;
    }

    /// Without debug information, a function with any line of the user's is one scope. So is a library's kernel.
    std::vector<debug::Scope> find_scopes(const std::string& kernel) const {
        std::vector<debug::Scope> scopes;
        if (code_.info() != nullptr) scopes = code_.info()->scopes_of(function_);
        const bool has_lines = code_.info() == nullptr && std::ranges::any_of(function_.body, [&](const auto& one) {
                                   return line_of(one).known();
                               });
        if (scopes.empty() && (function_.is_kernel || has_lines))
            scopes.push_back({{.function = function_.is_kernel ? kernel : function_.name}, 0, UINT32_MAX});
        return scopes;
    }

    /// The compiler's own moves and jumps have no line, and seem to be on whichever one stands above them.
    bool is_work(const ptx::Statement& statement, SourceLine line, bool is_fresh) const {
        const bool only_jumps =
            (statement.is(ptx::Opcode::bra) || statement.is(ptx::Opcode::ret)) && !statement.is_guarded();
        return (!only_jumps && !statement.is(ptx::Opcode::mov)) || (is_fresh && code_.jumps_at(line));
    }

    /// So does the end that all of a function's returns share.
    bool begins_epilogue(uint32_t statement) const {
        const uint32_t block = graph_.block_of(statement);
        const ptx::BasicBlock& whole = graph_.blocks()[block];
        return statement == whole.instructions[0] && whole.predecessors.size() > 1 &&
               graph_.last_of(block).is(ptx::Opcode::ret) && !function_.is_kernel;
    }

    void place_instructions(const std::vector<debug::Scope>& scopes, uint32_t first_scope, PlaceTable& places) {
        std::vector<uint32_t> scope_at(function_.body.size(), kNone);
        for (uint32_t s = 0; s < scopes.size(); ++s) {
            for (size_t i = scopes[s].first; i < std::min<size_t>(scopes[s].end, scope_at.size()); ++i)
                scope_at[i] = first_scope + s;
        }
        uint32_t latest_location = 0;
        uint32_t latest_place = kNone;
        bool is_in_epilogue = false;
        for (const auto& [index, op] : ops_) {
            const ptx::Statement& statement = function_.body[index];
            const SourceLine line = line_of(statement);
            const bool is_fresh = std::exchange(latest_location, statement.location) != statement.location;
            is_in_epilogue = !is_fresh && (is_in_epilogue || begins_epilogue(index));
            if (scope_at[index] == kNone) continue;
            // A library's inlined code follows the line that called it.
            if (line.known()) latest_place = places.number_of(line, scope_at[index]);
            outline_.instructions[op].place = latest_place;
            outline_.instructions[op].is_work =
                line.known() && !is_in_epilogue && is_work(statement, line, is_fresh);
        }
    }

    /// Lanes that branch to a bare `return` leave at the branch, and never run it.
    uint32_t exit_place_after(const sim::Run& run, uint32_t block) const {
        if (run.end != sim::Run::End::exit || !run.last.guarded || run.last.statement->targets.empty())
            return kNone;
        uint32_t next = run.stay_at_target ? block + 1 : graph_.block_of(run.last.statement->targets[0]);
        // Only jumps lie between here and the end, and the first may be the compiler's own.
        for (;; next = graph_.block_of(graph_.last_of(next).targets[0])) {
            const Outline::Instruction& jump =
                outline_.instructions[ops_.at(graph_.blocks()[next].instructions[0])];
            if (jump.is_work) return jump.place;
            if (graph_.last_of(next).targets.empty()) return kNone;
        }
    }

    void find_loops_and_exits(Outline::Function& function) const {
        std::map<uint32_t, uint32_t> by_first_instruction;
        for (ptx::Loop& loop : ptx::loops_in(graph_)) {
            const uint32_t first = graph_.blocks()[loop.header].instructions[0];
            const auto work = std::find_if(ops_.find(first), ops_.end(), [&](const auto& op) {
                return outline_.instructions[op.second].is_work && loop.blocks[graph_.block_of(op.first)];
            });
            if (work == ops_.end()) continue;  // it is a library's
            by_first_instruction[first] = static_cast<uint32_t>(function.loops.size());
            function.loops.push_back({std::move(loop.blocks), outline_.instructions[work->second].place});
        }
        for (const sim::Run& run : routine_.runs) {
            const uint32_t first = routine_.index_of(run.ops.empty() ? run.last : run.ops.front());
            const auto loop = by_first_instruction.find(first);
            outline_.stretches[run.number] = {graph_.block_of(first),
                                              loop == by_first_instruction.end() ? kNone : loop->second,
                                              exit_place_after(run, graph_.block_of(first))};
        }
    }

    const Code& code_;
    const sim::Routine& routine_;
    const ptx::Function& function_;
    ptx::FlowGraph graph_{function_};
    values::Trace& trace_;
    Outline& outline_;
    OpNumbers ops_;
};

}  // namespace

Outline outline_of(const Code& code, const sim::Program& program, const std::string& kernel, values::Trace& trace) {
    Outline outline{std::vector<Outline::Instruction>(program.op_count),
                    std::vector<Outline::Stretch>(program.run_count)};
    PlaceTable places(trace);
    for (const sim::Routine& routine : program.routines)
        Surveyor(code, routine, trace, outline).survey(program, kernel, places);
    const ptx::Function& entry = *program.routines.front().function;
    outline.first_place = places.number_of(first_line_of(entry, code.files()), 0);
    return outline;
}

}  // namespace ww::replay
