// PTX is not what the GPU runs: some instructions vanish into their neighbours, and some become sequences.
#include "sim/cost/op_costs.hpp"

#include <cmath>

#include "ptx/matrix.hpp"

namespace ww::sim {
namespace {

/// How many machine instructions of each kind ptxas makes of one, and how many of them lie on its longest chain.
struct Sequence {
    double f32 = 0;
    double f64 = 0;
    double integer = 0;
    double multiply = 0;
    double special = 0;
    double other = 0;  ///< that take only their turn to issue
    double chain = 1;
    double branches = 0;
};

/// ptxas gives additions and moves to whichever of the two integer pipes is idle.
constexpr Sequence kAddition{.integer = 0.5, .multiply = 0.5};
constexpr Sequence kFloatDivision{.f32 = 5, .special = 2, .other = 3, .chain = 3, .branches = 1};
constexpr Sequence kFloatRoot{.f32 = 4, .integer = 2, .special = 1, .other = 5, .chain = 7, .branches = 1};
constexpr Sequence kDoubleDivision{
    .f32 = 1, .f64 = 8, .integer = 4, .special = 1, .other = 12, .chain = 10, .branches = 1};
constexpr Sequence kIntegerDivision{.integer = 13, .multiply = 7, .special = 3, .chain = 18};
constexpr Sequence kDivisionByKnown{.integer = 5, .multiply = 4, .chain = 14};
constexpr Sequence kLongDivision{
    .integer = 50, .multiply = 45, .special = 3, .other = 17, .chain = 56, .branches = 2};

OpCost cost_of(const Sequence& code, const Speeds& speeds) {
    OpCost cost;
    const auto set = [&](Resource pipe, double cycles) { cost.cycles[pipe] = static_cast<float>(cycles); };
    set(Resource::issue, code.f32 + code.f64 + code.integer + code.multiply + code.special + code.other);
    set(Resource::f32, code.f32 * speeds.f32_issue);
    set(Resource::f64, code.f64 * speeds.f64_issue);
    set(Resource::integer, code.integer * speeds.integer_issue);
    set(Resource::multiply, code.multiply * speeds.multiply_issue);
    set(Resource::special, code.special * speeds.special_issue);
    cost.latency = code.chain * (speeds.alu_latency + (code.f64 > 0 ? 2 * speeds.f64_issue : 0)) +
                   code.special * speeds.special_latency + code.branches * speeds.branch_latency;
    return cost;
}

OpCost lone_instruction(double latency) {
    OpCost cost{.latency = latency};
    cost.cycles[Resource::issue] = 1;
    return cost;
}

bool is_one_of(const Op& op, std::initializer_list<Opcode> opcodes) {
    return std::ranges::find(opcodes, op.opcode) != opcodes.end();
}

bool is_logic(const Op& op) { return is_one_of(op, {Opcode::and_, Opcode::or_, Opcode::xor_, Opcode::not_}); }

Sequence arithmetic(const Op& op) {
    using enum Opcode;
    const bool is_wide = op.type.bits == 64;
    if (op.type.is_float() && op.opcode != selp) {
        if (is_wide) return {.f64 = 1};
        if (!is_one_of(op, {add, sub, mul, fma, mad})) return {.integer = 1};
        return {.f32 = 1,
                .chain = op.type.bits == 32 && !op.statement->instruction.spelling.ends_with("x2") ? 1.0 : 2.0};
    }
    if (is_one_of(op, {mul, mad, mul24, mad24, madc, dp4a, dp2a})) {
        if (is_wide) return {.multiply = op.has(Modifier::hi) ? 8.0 : 4.0, .chain = 4};
        return {.multiply = op.modifiers.has_any({Modifier::hi, Modifier::wide}) ? 2.0 : 1.0,
                .chain = op.has(Modifier::hi) ? 2.25 : 1};
    }
    if (is_one_of(op, {add, sub, shl, neg}))
        return is_wide ? Sequence{.integer = 1, .multiply = 1, .chain = 2} : kAddition;
    return {.integer = is_wide ? 2.0 : 1.0};
}

Sequence conversion(const Op& op) {
    const Type to = op.type;
    const Type from = op.source_type;
    if (!to.is_float() && !from.is_float())
        return to.bits > from.bits && from.is_signed() ? Sequence{.integer = 1} : Sequence{.chain = 0};
    const bool is_quick = to.is_float() && std::max(to.bits, from.bits) <= 32 && to != from;
    return is_quick ? Sequence{.integer = 1} : Sequence{.special = 1, .chain = 0};
}

/// Without .ftz, an approximation scales its argument and its result. A sine always scales.
Sequence approximation(const Op& op) {
    if (!op.type.is_float()) return {.special = op.type.bits == 64 ? 2.0 : 1.0, .chain = 0};
    if (is_one_of(op, {Opcode::sin, Opcode::cos, Opcode::div})) return {.f32 = 1, .special = 1};
    if (op.has(Modifier::ftz) || op.opcode == Opcode::tanh) return {.special = 1, .chain = 0};
    return {.f32 = 2, .integer = 1, .special = 1, .chain = 3};
}

Sequence division(const Op& op, bool is_divisor_known) {
    if (!op.type.is_float()) {
        if (op.type.bits == 64) return kLongDivision;
        Sequence code = is_divisor_known ? kDivisionByKnown : kIntegerDivision;
        code.integer += op.type.is_signed() ? 4 : 0;
        return code;
    }
    if (!op.modifiers.has_any({Modifier::rn, Modifier::rz, Modifier::rm, Modifier::rp})) return approximation(op);
    if (op.type.bits == 64) return kDoubleDivision;
    return op.opcode == Opcode::div ? kFloatDivision : kFloatRoot;
}

/// A tensor core takes as long for a product as it has bits to multiply.
OpCost product_cost(const Op& op, const Speeds& speeds) {
    const ptx::Product product = ptx::product_of(op.statement->instruction).value_or(ptx::Product{});
    const double products = 1.0 * product.d.rows * product.d.columns * product.a.columns;
    const bool is_widened = op.opcode == Opcode::mma && product.a.type.is_float() && product.a.type.bits == 8;
    const double units = products * (is_widened ? 16 : product.a.type.bits) / (16 * 8 * 16 * 16);
    OpCost cost = lone_instruction(1);
    cost.flops.back() = static_cast<float>(2 * products / kWarpSize);
    double tensor = units * speeds.wgmma_issue;
    if (op.opcode != Opcode::wgmma) {
        tensor =
            product.a.type.bits == 64 ? products / (8 * 8 * 4) * speeds.mma_f64_issue : units * speeds.mma_issue;
        cost.cycles[Resource::issue] = static_cast<float>(std::ceil(units));
        cost.latency = speeds.mma_latency + std::max(tensor - speeds.mma_issue, 0.0);
    }
    cost.cycles[Resource::tensor] = static_cast<float>(tensor);
    return cost;
}

OpCost access_cost(const Op& op, const Speeds& speeds) {
    if (op.memory == ptx::Memory::none) return {};  // a step that a GPU has no need of
    if (indexes_constants(op)) return lone_instruction(speeds.shared_latency);
    // Other instructions take such a constant as an operand.
    const ptx::Space written = op.statement->instruction.space;
    if (written == ptx::Space::param || written == ptx::Space::constant) return {};
    if (op.outputs.empty() || op.route == Route::async_copy) return lone_instruction(1);  // nothing waits for it
    OpCost cost = lone_instruction(op.space == ptx::Space::shared ? speeds.shared_latency : 0);
    cost.makes_trip = op.space != ptx::Space::shared;
    return cost;
}

void count_flops(const Op& op, OpCost& cost) {
    using enum Opcode;
    if (!op.type.is_float() || !is_one_of(op, {add, sub, mul, fma, mad})) return;
    const bool is_packed = op.statement->instruction.spelling.ends_with("x2");
    const size_t kind = op.type.bits == 64 ? 1 : (op.type.bits == 32 && !is_packed ? 0 : 2);
    cost.flops[kind] = (is_one_of(op, {fma, mad}) ? 2.0F : 1.0F) * (is_packed ? 2.0F : 1.0F);
}

/// Whether there is one machine instruction for both.
bool can_fuse(const Op& first, const Op& second) {
    using enum Opcode;
    if (first.guarded || first.type.is_float() != second.type.is_float()) return false;
    const bool adds = is_one_of(second, {add, sub});
    if (first.type.is_float())
        return adds && first.opcode == mul && !first.has(Modifier::rn) && !second.has(Modifier::rn);
    if (is_logic(first)) return is_logic(second);
    if (first.opcode == cvt) return is_one_of(second, {shl, add});
    return adds && (is_one_of(first, {add, shl}) || (first.opcode == mul && first.type.bits < 64));
}

}  // namespace

bool indexes_constants(const Op& op) {
    const ptx::Instruction& instruction = op.statement->instruction;
    return op.memory == ptx::Memory::load && instruction.operands.size() > 1 &&
           (instruction.space == ptx::Space::constant || op.space == ptx::Space::param) &&
           instruction.operands[1].name.starts_with('%');
}

OpCosts::OpCosts(const Routine& routine, const Speeds& speeds) : speeds_(speeds) {
    std::map<uint32_t, uint32_t> uses;  // by slot
    for (const Run& run : routine.runs) {
        for (const Op& op : run.ops) {
            for (const Slot input : op.inputs) ++uses[input.offset];
        }
        for (const Slot input : run.end != Run::End::next ? run.last.inputs : std::vector<Slot>())
            ++uses[input.offset];
    }
    for (const Run& run : routine.runs) {
        find_fused(run, uses);
        find_repeated_divisors(run);
    }
}

void OpCosts::find_fused(const Run& run, const std::map<uint32_t, uint32_t>& uses) {
    std::map<uint32_t, const Op*> makers;  // by slot; none that another has been fused into
    for (const Op& op : run.ops) {
        bool has_taken = false;
        for (const Slot input : op.inputs) {
            const auto maker = makers.find(input.offset);
            if (has_taken || maker == makers.end() || uses.at(input.offset) != 1 || !can_fuse(*maker->second, op))
                continue;
            fused_.insert(maker->second->number);
            has_taken = maker->second->opcode != Opcode::cvt;
        }
        for (const Slot output : op.outputs) {
            makers.erase(output.offset);
            if (!has_taken) makers[output.offset] = &op;
        }
    }
}

void OpCosts::find_repeated_divisors(const Run& run) {
    std::set<uint32_t> written;
    for (const Op& op : run.ops) {
        for (const Slot output : op.outputs) written.insert(output.offset);
    }
    const bool loops = !run.targets.empty() && run.targets[0] <= run.number;
    std::set<uint32_t> seen;
    for (const Op& op : run.ops) {
        if (is_one_of(op, {Opcode::div, Opcode::rem}) && op.inputs.size() == 2) {
            const uint32_t divisor = op.inputs[1].offset;
            if (!seen.insert(divisor).second || (loops && !written.contains(divisor)))
                known_divisors_.insert(op.number);
        }
        for (const Slot output : op.outputs) seen.erase(output.offset);
    }
}

OpCost OpCosts::of(const Op& op) const {
    const auto own = [&]() -> OpCost {
        if (op.type.is_predicate() || fused_.contains(op.number)) return {};
        using enum ptx::CostClass;
        switch (ptx::info_of(op.opcode).cost) {
            case alu: break;
            case free: return {};
            case move:
                if (op.special.is_clock()) return lone_instruction(7);
                return op.special.is_index() ? lone_instruction(speeds_.special_latency) : OpCost{};
            case sign:
                if (op.type.is_float()) return {};
                break;
            case access: return access_cost(op, speeds_);
            case exchange: {
                OpCost cost = lone_instruction(speeds_.shared_latency);
                cost.cycles[Resource::l1] = 1;
                return cost;
            }
            case branch: {
                OpCost cost = lone_instruction(speeds_.branch_latency);
                cost.cycles[Resource::issue] = op.guarded ? 2 : 1;
                return cost;
            }
            case special: return cost_of(approximation(op), speeds_);
            case convert: return cost_of(conversion(op), speeds_);
            case root:
            case divide: return cost_of(division(op, known_divisors_.contains(op.number)), speeds_);
            case tensor: return product_cost(op, speeds_);
            case texture: {
                // A texture unit takes four lanes a cycle. Its texels are taken to be in L2.
                OpCost cost =
                    lone_instruction(op.outputs.empty() ? 1 : speeds_.l2_latency + speeds_.texture_latency);
                cost.cycles[Resource::l1] = kWarpSize / 4.0;
                return cost;
            }
        }
        if (ptx::info_of(op.opcode).sync == ptx::Sync::block) return lone_instruction(0);  // its wait is apart
        return ptx::info_of(op.opcode).sync != ptx::Sync::none ? lone_instruction(speeds_.alu_latency)
                                                               : cost_of(arithmetic(op), speeds_);
    };
    OpCost cost = own();
    count_flops(op, cost);
    return cost;
}

}  // namespace ww::sim
