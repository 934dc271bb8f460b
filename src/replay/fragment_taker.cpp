#include "replay/fragment_taker.hpp"

#include <fmt/core.h>

#include <bit>

#include "sim/isa/instructions.hpp"
#include "sim/isa/matrix_products.hpp"

namespace ww::replay {
namespace {

using UseKind = values::MatrixUse::Kind;

std::string spelling_of_type(ptx::Type type) {
    using enum ptx::Type::Kind;
    if (type.kind == e5m2 || type.kind == e4m3) return type.kind == e5m2 ? "e5m2" : "e4m3";
    static const std::map<ptx::Type::Kind, const char*> kStems{
        {unsigned_integer, "u"}, {signed_integer, "s"}, {floating, "f"}, {brain_float, "bf"}, {tensor_float, "tf"}};
    return fmt::format("{}{}", kStems.contains(type.kind) ? kStems.at(type.kind) : "b", type.bits);
}

std::string text_of_element(uint64_t bits, ptx::Type type) {
    if (type.kind == ptx::Type::Kind::bits && type.bits > 1)
        return fmt::format("{:#0{}x}", bits, 2 + type.bits / 4);
    if (type.is_signed()) return std::to_string(static_cast<int64_t>(bits << (64 - type.bits)) >> (64 - type.bits));
    if (!type.is_float()) return std::to_string(bits);
    if (type.bits == 64) return fmt::format("{:.6g}", std::bit_cast<double>(bits));
    if (type.bits == 32) return fmt::format("{:.6g}", std::bit_cast<float>(static_cast<uint32_t>(bits)));
    return fmt::format("{:.4g}", sim::to_double(bits, type, false));
}

values::Fragment described(std::string name, const ptx::Fragment& layout, const sim::Matrix& matrix, bool is_held) {
    values::Fragment fragment{std::move(name), spelling_of_type(layout.type), layout.rows, layout.columns};
    for (const uint64_t bits : matrix.elements) fragment.values += text_of_element(bits, layout.type) + ' ';
    fragment.values.pop_back();
    if (!is_held) return fragment;
    fragment.elements = static_cast<uint16_t>(layout.elements);
    fragment.per_register = static_cast<uint16_t>(layout.per_register());
    for (const auto steps : {std::span<const ptx::Cell>(layout.lane_steps), std::span(layout.element_steps)}) {
        for (const ptx::Cell step : steps)
            fragment.steps.push_back(static_cast<uint16_t>(step.row * layout.columns + step.column));
    }
    return fragment;
}

values::Fragment held_in(const sim::Group& group, std::string name, const ptx::Fragment& layout,
                         std::span<const sim::Slot> registers) {
    sim::Matrix matrix;
    sim::read_fragment(group, layout, registers, matrix);
    return described(std::move(name), layout, matrix, true);
}

}  // namespace

bool FragmentTaker::begin(const sim::Group& group, const sim::Op& op, UseKind kind) {
    constexpr size_t kMostBytes = 1 << 20;
    const std::string& spelling = op.statement->instruction.spelling;
    const SourceLine line = recorder_.line_of(op);
    if (bytes_ > kMostBytes || !taken_.emplace(group.warp, line, spelling).second) return false;
    uses_.push_back({kind, spelling, line, block_, group.warp});
    return true;
}

void FragmentTaker::multiplying(const sim::Group& group, const sim::Op& op, std::span<const uint32_t> /*chunks*/) {
    const ptx::Instruction& instruction = op.statement->instruction;
    if (!begin(group, op, UseKind::product)) return;
    const ptx::Product product = ptx::product_of(instruction).value_or(ptx::Product{});
    const auto [a, b, c] = sim::operands_of(group, op);
    const bool is_wgmma = op.opcode == ptx::Opcode::wgmma;
    uses_.back().fragments = {
        described("A", product.a, a, !is_wgmma || instruction.operands[1].kind == ptx::Operand::Kind::vector),
        described("B", product.b, b, !is_wgmma), described("C", product.c, c, true)};
    lacks_result_ = true;
}

void FragmentTaker::executed(const sim::Group& group, const sim::Op& op) {
    if (!op.mixer || op.opcode == ptx::Opcode::movmatrix) return;
    const ptx::Instruction& instruction = op.statement->instruction;
    const bool loads = instruction.has_result();
    if (std::exchange(lacks_result_, false)) {
        uses_.back().fragments.push_back(
            held_in(group, "D", ptx::product_of(instruction).value_or(ptx::Product{}).d, op.outputs));
    } else if (instruction.info().memory == ptx::Memory::matrix &&
               begin(group, op, loads ? UseKind::load : UseKind::store)) {
        const char* name =
            op.has(ptx::Modifier::letter_a) ? "A" : (op.has(ptx::Modifier::letter_b) ? "B" : (loads ? "C" : "D"));
        const bool is_wmma = op.opcode == ptx::Opcode::wmma_load || op.opcode == ptx::Opcode::wmma_store;
        uses_.back().fragments = {held_in(group, is_wmma ? name : "",
                                          ptx::fragment_of(instruction).value_or(ptx::Fragment{}),
                                          loads ? op.outputs : op.inputs)};
    } else {
        return;
    }
    for (const values::Fragment& fragment : uses_.back().fragments) bytes_ += fragment.values.size();
}

}  // namespace ww::replay
