#include "kernel/register_facts.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace ww {
namespace {

constexpr uint64_t kMostAlignment = uint64_t{1} << 20;

bool is_integer(const ptx::Operand& operand) { return operand.kind == ptx::Operand::Kind::integer; }

uint64_t alignment_of_number(int64_t value) {
    return uint64_t{1} << std::countr_zero(static_cast<uint64_t>(value) | kMostAlignment);
}

int64_t wrapping_sum(int64_t a, int64_t b) {
    return static_cast<int32_t>(static_cast<uint32_t>(a) + static_cast<uint32_t>(b));
}

}  // namespace

RegisterFacts::RegisterFacts(const ptx::Function& function, std::map<std::string, uint64_t> alignments)
    : function_(function), alignments_(std::move(alignments)) {
    for (uint32_t at = 0; at < function.body.size(); ++at) {
        for (const std::string& result : results_of(function.body[at])) {
            writers_[result].push_back(at);
            alignments_[result] = kMostAlignment;
        }
    }
    // They only fall, so this ends.
    for (bool has_fallen = true; std::exchange(has_fallen, false);) {
        for (const ptx::Statement& statement : function.body) {
            for (const std::string& result : results_of(statement)) {
                const uint64_t own = alignment_from(statement.instruction);
                has_fallen |= own < alignments_[result];
                alignments_[result] = std::min(alignments_[result], own);
            }
        }
    }
}

uint64_t RegisterFacts::alignment_of(const std::string& name) const {
    const auto found = alignments_.find(name);
    return name.empty() ? kMostAlignment : (found == alignments_.end() ? 1 : found->second);
}

uint64_t RegisterFacts::alignment_of(const ptx::Operand& operand) const {
    if (!is_integer(operand) && operand.kind != ptx::Operand::Kind::name) return 1;
    return std::min(alignment_of(operand.name), alignment_of_number(operand.value));
}

uint64_t RegisterFacts::alignment_from(const ptx::Instruction& instruction) const {
    const std::vector<ptx::Operand>& operands = instruction.operands;
    const auto input = [&](size_t number) { return number < operands.size() ? alignment_of(operands[number]) : 1; };
    if (std::ranges::any_of(instruction.types, &ptx::Type::is_float) || !operands[0].items.empty() ||
        instruction.has(ptx::Modifier::hi))
        return 1;
    const auto shift =
        operands.size() == 3 && is_integer(operands[2]) ? std::clamp<int64_t>(operands[2].value, 0, 32) : -1;
    using enum ptx::Opcode;
    switch (instruction.opcode) {
        case mov:
        case cvt: return input(1);
        case add:
        case sub:
        case or_:
        case xor_:
        case selp: return std::min(input(1), input(2));
        case and_: return std::max(input(1), input(2));
        case mul: return input(1) * input(2);
        case mad: return std::min(input(1) * input(2), input(3));
        case shl: return input(1) << std::max<int64_t>(shift, 0);
        case shr: return shift < 0 ? 1 : std::max<uint64_t>(input(1) >> shift, 1);
        default: return 1;
    }
}

const std::vector<uint32_t>& RegisterFacts::writers_of(const std::string& name) const {
    static const std::vector<uint32_t> none;
    const auto found = writers_.find(name);
    return found == writers_.end() ? none : found->second;
}

std::optional<RegisterFacts::Sum> RegisterFacts::sum_from(const ptx::Statement& statement, int depth) const {
    const std::vector<ptx::Operand>& operands = statement.instruction.operands;
    const bool has_constant = operands.size() == 3 && is_integer(operands[2]);
    const bool adds =
        has_constant &&
        (statement.is(ptx::Opcode::add) ||
         (statement.is(ptx::Opcode::or_) && static_cast<uint64_t>(operands[2].value) < alignment_of(operands[1])));
    const bool copies = statement.is(ptx::Opcode::mov) && operands.size() == 2 && operands[0].items.empty();
    if ((!adds && !copies) || statement.is_guarded() || !operands[1].items.empty() ||
        writers_of(operands[1].name).size() > 1)
        return std::nullopt;
    Sum sum = sum_of(operands[1].name, depth + 1);
    sum.constant = wrapping_sum(wrapping_sum(sum.constant, operands[1].value), adds ? operands[2].value : 0);
    return sum;
}

RegisterFacts::Sum RegisterFacts::sum_of(const std::string& name, int depth) const {
    constexpr int kDeepest = 16;
    const std::vector<uint32_t>& writers = writers_of(name);
    if (writers.size() != 1 || depth > kDeepest) return {name};
    return sum_from(function_.body[writers[0]], depth).value_or(Sum{name});
}

RegisterFacts::Sum RegisterFacts::sum_of(const std::string& name) const { return sum_of(name, 0); }

std::optional<RegisterFacts::Induction> RegisterFacts::induction_of(const std::string& name,
                                                                    const ptx::BasicBlock& loop) const {
    const std::vector<uint32_t>& writers = writers_of(name);
    const auto is_inside = [&](uint32_t at) { return std::ranges::binary_search(loop.instructions, at); };
    if (writers.size() != 2 || is_inside(writers[0]) || !is_inside(writers[1])) return std::nullopt;
    const ptx::Statement& advance = function_.body[writers[1]];
    const std::vector<ptx::Operand>& operands = advance.instruction.operands;
    if (!advance.is(ptx::Opcode::add) || advance.is_guarded() || operands.size() != 3 || operands[1].name != name ||
        !is_integer(operands[2]))
        return std::nullopt;
    const ptx::Statement& first = function_.body[writers[0]];
    return Induction{sum_from(first, 0).value_or(Sum{name}), wrapping_sum(operands[2].value, 0)};
}

std::optional<int64_t> RegisterFacts::rounds_of(const ptx::BasicBlock& loop) const {
    const std::vector<uint32_t>& tests = writers_of(function_.body[loop.instructions.back()].instruction.guard);
    if (tests.size() != 1 || !function_.body[tests[0]].is(ptx::Opcode::setp)) return std::nullopt;
    const std::vector<ptx::Operand>& operands = function_.body[tests[0]].instruction.operands;
    if (operands.size() != 3 || !is_integer(operands[2])) return std::nullopt;
    const std::optional<Induction> counter = induction_of(operands[1].name, loop);
    if (!counter || !counter->start.root.empty() || counter->step == 0) return std::nullopt;
    const int64_t rounds = (wrapping_sum(operands[2].value, 0) - counter->start.constant) / counter->step;
    return rounds > 0 ? std::optional(rounds) : std::nullopt;
}

}  // namespace ww
