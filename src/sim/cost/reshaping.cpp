#include "sim/cost/reshaping.hpp"

#include <algorithm>

namespace ww::sim {
namespace {

double instructions_in(const Run& run, const OpCosts& costs) {
    double count = 0;
    for (const Op& op : run.ops) count += costs.of(op).cycles[Resource::issue];
    return count;
}

size_t position_of(const Routine& routine, const Run& run) {
    return static_cast<size_t>(&run - routine.runs.data());
}

bool forbids_unrolling(const Routine& routine, const Run& run) {
    const std::vector<ptx::Statement>& body = routine.function->body;
    for (size_t i = routine.index_of(run.ops.front());
         i > 0 && body[i - 1].kind != ptx::Statement::Kind::instruction; --i) {
        if (body[i - 1].text.find("nounroll") != std::string::npos) return true;
    }
    return false;
}

}  // namespace

Unrolling unrolling_of(const Routine& routine, const Run& run, const OpCosts& costs) {
    constexpr uint32_t kRounds = 4;
    constexpr double kMostInstructions = 20;
    constexpr double kMostWithLoads = 140;
    if (run.end != Run::End::branch || !run.last.guarded || run.targets[0] != position_of(routine, run) ||
        run.ops.empty() || run.polls || forbids_unrolling(routine, run))
        return {};
    const bool has_loads = std::ranges::any_of(run.ops, [&](const Op& op) { return costs.of(op).makes_trip; });
    if (instructions_in(run, costs) > (has_loads ? kMostWithLoads : kMostInstructions)) return {};

    std::map<uint32_t, int> writes;  // by slot
    for (const Op& op : run.ops) {
        for (const Slot output : op.outputs) ++writes[output.offset];
    }
    Unrolling unrolling{kRounds};
    std::set<uint32_t> counters;
    const auto is_steady = [&](Slot slot) {
        return !writes.contains(slot.offset) || counters.contains(slot.offset);
    };
    bool is_counted = false;
    for (const Op& op : run.ops) {
        const bool counts = op.opcode == Opcode::add && !op.type.is_float() && writes[op.outputs[0].offset] == 1 &&
                            op.inputs[0].offset == op.outputs[0].offset && !writes.contains(op.inputs[1].offset);
        const bool tests = op.opcode == Opcode::setp && op.outputs[0].offset == run.last.guard.offset &&
                           std::ranges::all_of(op.inputs, is_steady);
        // With a step that is not a constant, it would take a division to know how many rounds there are.
        if (counts && op.statement->instruction.operands.back().kind == ptx::Operand::Kind::integer)
            counters.insert(op.outputs[0].offset);
        if (counts || tests) unrolling.once.insert(op.number);
        is_counted |= tests;
    }
    return is_counted ? unrolling : Unrolling{};
}

const Run* guarded_instead(const Routine& routine, const Run& run, const OpCosts& costs) {
    constexpr double kMostInstructions = 7;
    const size_t here = position_of(routine, run);
    if (run.end != Run::End::branch || !run.last.guarded || run.targets[0] != here + 2 || run.meeting == kNowhere)
        return nullptr;
    // The compiler may jump to the body, past a jump that skips it.
    const Run& next = routine.runs[here + 1];
    const bool is_inverted = next.ops.empty() && next.end == Run::End::branch && !next.last.guarded;
    const size_t skipped = here + (is_inverted ? 2 : 1);
    const Run& body = routine.runs[skipped];
    return body.end == Run::End::next && run.meeting == skipped + 1 &&
                   instructions_in(body, costs) <= kMostInstructions
               ? &body
               : nullptr;
}

std::vector<LongLives> long_lives_in(const Routine& routine) {
    constexpr size_t kLong = 16;  // instructions
    const auto words_of = [](Slot slot) { return slot.bytes / 4.0; };
    std::set<uint32_t> inherited;  // slots that some run finds as another left them
    std::set<uint32_t> written;
    std::vector<LongLives> lives(routine.runs.size());
    std::vector<std::map<uint32_t, Slot>> left(routine.runs.size());
    for (const Run& run : routine.runs) {
        for (const Op& op : run.ops) {
            for (const Slot output : op.outputs) written.insert(output.offset);
        }
    }
    for (size_t index = 0; index < routine.runs.size(); ++index) {
        std::map<uint32_t, size_t> touched;
        for (size_t step = 0; const Op& op : routine.runs[index].ops) {
            for (const Slot input : op.inputs) {
                if (!written.contains(input.offset)) continue;
                const auto [latest, is_first] = touched.try_emplace(input.offset, step);
                if (is_first) inherited.insert(input.offset);
                const bool is_late = step - std::exchange(latest->second, step) > kLong;
                lives[index].reads += is_first || is_late ? words_of(input) : 0;
                if (is_late && left[index].erase(input.offset) > 0) lives[index].writes += words_of(input);
            }
            for (const Slot output : op.outputs) {
                touched[output.offset] = step;
                left[index][output.offset] = output;
            }
            ++step;
        }
    }
    for (size_t index = 0; index < lives.size(); ++index) {
        for (const auto& [offset, slot] : left[index])
            lives[index].writes += inherited.contains(offset) ? words_of(slot) : 0;
    }
    return lives;
}

}  // namespace ww::sim
