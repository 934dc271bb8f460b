#include "ptx/matrix.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

#include "base/text.hpp"

namespace ww::ptx {
namespace {

constexpr Type kHalves{Type::Kind::floating, 16};
constexpr uint16_t kCoreRows = 8;  ///< four lanes share each
constexpr uint8_t kRowBytes = 16;

struct Shape {
    uint16_t m = 0;
    uint16_t n = 0;
    uint16_t k = 0;
};

/// Zeros for what the instruction does not give.
Shape shape_in(const Instruction& instruction) {
    Shape shape;
    for (const std::string_view word : split(instruction.spelling, '.')) {
        const char* at = word.data();
        const char* const end = at + word.size();
        for (const auto& [letter, size] : {std::pair('m', &shape.m), {'n', &shape.n}, {'k', &shape.k}}) {
            if (at == end || *at != letter) break;
            at = std::from_chars(at + 1, end, *size).ptr;
        }
        if (shape.m != 0) break;
    }
    return shape;
}

/// Eight rows, in which each lane has `run` neighbours.
Fragment core_of(Type type, uint16_t run) {
    const auto twice = static_cast<uint16_t>(2 * run);
    Fragment core{
        kCoreRows, static_cast<uint16_t>(4 * run), type, run, {{{0, run}, {0, twice}, {1, 0}, {2, 0}, {4, 0}}}};
    for (uint16_t step = 1; step < run; step *= 2) core.element_steps.push_back({0, step});
    return core;
}

Fragment core_of(Type type) { return core_of(type, static_cast<uint16_t>(Fragment{.type = type}.per_register())); }

Fragment taller(Fragment fragment, uint16_t rows) {
    for (; fragment.rows < rows; fragment.rows *= 2, fragment.elements *= 2)
        fragment.element_steps.push_back({fragment.rows, 0});
    return fragment;
}

/// A wgmma's columns need not be a power of two.
Fragment wider(Fragment fragment, uint16_t columns) {
    for (uint16_t step = fragment.columns; step < columns; step *= 2) fragment.element_steps.push_back({0, step});
    fragment.elements = columns % fragment.columns == 0 ? fragment.elements * (columns / fragment.columns) : 0;
    fragment.columns = columns;
    return fragment;
}

Fragment transposed(Fragment fragment) {
    std::swap(fragment.rows, fragment.columns);
    for (Cell& step : fragment.lane_steps) std::swap(step.row, step.column);
    for (Cell& step : fragment.element_steps) std::swap(step.row, step.column);
    return fragment;
}

/// Cores go down first, for 16 rows, and then across.
Fragment tiled(const Fragment& core, uint16_t rows, uint16_t columns) {
    return taller(wider(taller(core, std::min<uint16_t>(rows, 16)), columns), rows);
}

/// A GPU computes wmma's m8n32 as the transpose of an m32n8.
Fragment operand_of(char name, Shape shape, Type type, bool is_wmma) {
    const bool is_flipped = is_wmma && shape.n == 32;
    if (name == 'c') {
        const Fragment core = core_of(type, 2);
        return is_flipped ? transposed(tiled(core, shape.n, shape.m)) : tiled(core, shape.m, shape.n);
    }
    Fragment fragment = name == 'a'  ? tiled(core_of(type), shape.m, shape.k)
                        : is_flipped ? transposed(tiled(core_of(type), shape.n, shape.k))
                                     : transposed(taller(wider(core_of(type), shape.k), shape.n));
    constexpr uint32_t kVoltaElements = 16;
    for (; is_wmma && type == kHalves && fragment.elements - 1 < kVoltaElements / 2; fragment.elements *= 2)
        fragment.element_steps.emplace_back();
    return fragment;
}

/// Volta's form. Lanes 4i to 4i + 3, and those 16 above them, make product i.
Product four_products(const Instruction& instruction) {
    const auto of = [](Type type, uint16_t columns, Cell first, Cell second, std::vector<Cell> elements) {
        return Fragment{32,
                        columns,
                        type,
                        1U << elements.size(),
                        {{first, second, {8, 0}, {16, 0}, {4, 0}}},
                        std::move(elements)};
    };
    const auto factor = [&](bool lane_has_all_k) {
        return lane_has_all_k ? of(kHalves, 4, {1, 0}, {2, 0}, {{0, 1}, {0, 2}})
                              : of(kHalves, 4, {0, 1}, {0, 2}, {{1, 0}, {2, 0}});
    };
    const auto sum = [&](Type type) {
        return type.bits == 16 ? of(type, 8, {1, 0}, {2, 0}, {{0, 1}, {0, 2}, {0, 4}})
                               : of(type, 8, {1, 0}, {0, 2}, {{0, 1}, {2, 0}, {0, 4}});
    };
    const auto says = [&](std::string_view words) { return instruction.spelling.find(words) != std::string::npos; };
    return {factor(says(".row.col") || says(".row.row")), transposed(factor(says(".row.col") || says(".col.col"))),
            sum(instruction.types.back()), sum(instruction.types.front()), 4};
}

bool is_element(Type type) { return !type.packed && std::has_single_bit(type.bits) && type.bits <= 64; }

bool is_plausible(Shape shape) {
    const auto within = [](uint16_t size, uint16_t least, uint16_t most) {
        return std::has_single_bit(size) && size >= least && size <= most;
    };
    return within(shape.m, 8, 32) && within(shape.n, 8, 32) && within(shape.k, 4, 256);
}

bool fills_registers(const Fragment& fragment) { return fragment.registers() > 0; }

bool is_wmma_move(const Instruction& instruction) {
    return instruction.opcode == Opcode::wmma_load || instruction.opcode == Opcode::wmma_store;
}

bool lies_in_columns(const Instruction& instruction) { return instruction.has(Modifier::by_columns); }

/// The cores of `fragment`, each given by the eight lanes that name its rows.
std::vector<Piece> as_rows(const Instruction& instruction, const Fragment& fragment, uint32_t registers) {
    const uint32_t at_once = std::min(registers, fragment.type.bits == 8 ? 2U : 4U);
    std::vector<Piece> pieces(registers / at_once, {kRowBytes, at_once * kCoreRows, true});
    for (uint32_t core = 0; core < registers; ++core) {
        const auto [line, byte] =
            place_of(instruction, fragment, fragment.cell_of(0, core * fragment.per_register()));
        for (uint32_t row = 0; row < kCoreRows; ++row) {
            pieces[core / at_once].line[core % at_once * kCoreRows + row] = static_cast<uint16_t>(line + row);
            pieces[core / at_once].byte[core % at_once * kCoreRows + row] = static_cast<uint16_t>(byte);
        }
    }
    return pieces;
}

}  // namespace

Cell Fragment::cell_of(uint32_t lane, uint32_t element) const {
    Cell cell;
    const auto add = [&](std::span<const Cell> steps, uint32_t bits) {
        for (; bits != 0; bits &= bits - 1) {
            cell.row += steps[std::countr_zero(bits)].row;
            cell.column += steps[std::countr_zero(bits)].column;
        }
    };
    add(lane_steps, lane);
    add(element_steps, element);
    return cell;
}

std::optional<Product> product_of(const Instruction& instruction) {
    const bool is_wmma = instruction.opcode == Opcode::wmma_mma;
    const bool is_wgmma = instruction.opcode == Opcode::wgmma;
    if (!is_wmma && !is_wgmma && instruction.opcode != Opcode::mma) return std::nullopt;
    if (instruction.spelling.find(".sp") != std::string::npos ||
        instruction.spelling.find(".kind") != std::string::npos)
        return std::nullopt;

    std::vector<Type> types = instruction.types;  // of d, a, b and c
    if (is_wmma && types.size() == 2) types.insert(types.begin() + 1, 2, kHalves);
    if (is_wgmma && !types.empty()) types.push_back(types.front());
    if (types.size() != 4 || !std::ranges::all_of(types, is_element) || types[1].bits != types[2].bits ||
        types[0].bits < 16 || types[3].bits < 16)
        return std::nullopt;

    Shape shape = shape_in(instruction);
    if (is_wgmma && (std::exchange(shape.m, 16) != 64 || shape.n == 0 || shape.n > 256)) return std::nullopt;
    if (!is_plausible({shape.m, is_wgmma ? kCoreRows : shape.n, shape.k})) return std::nullopt;
    if (instruction.opcode == Opcode::mma && shape.k == 4 && types[1] == kHalves) return four_products(instruction);
    Product product{operand_of('a', shape, types[1], is_wmma),
                    is_wgmma ? Fragment{shape.k, shape.n, types[2]} : operand_of('b', shape, types[2], is_wmma),
                    operand_of('c', shape, types[3], is_wmma), operand_of('c', shape, types[0], is_wmma)};
    if (!fills_registers(product.a) || !fills_registers(product.d)) return std::nullopt;
    return product;
}

std::optional<Fragment> fragment_of(const Instruction& instruction) {
    const Shape shape = shape_in(instruction);
    const Type type = instruction.type();
    if (instruction.info().memory != Memory::matrix || !is_element(type)) return std::nullopt;
    if (is_wmma_move(instruction)) {
        const char name =
            instruction.has(Modifier::letter_a) ? 'a' : (instruction.has(Modifier::letter_b) ? 'b' : 'c');
        if (!is_plausible(shape) || (name == 'c' && type.bits < 16)) return std::nullopt;
        if (type.bits < 8 && lies_in_columns(instruction) != (name == 'b')) return std::nullopt;
        const Fragment fragment = operand_of(name, shape, type, true);
        return fills_registers(fragment) ? std::optional(fragment) : std::nullopt;
    }
    if (shape.m != kCoreRows || shape.n != kCoreRows || type.bits != 16) return std::nullopt;
    const Fragment core = instruction.has(Modifier::trans) ? transposed(core_of(type)) : core_of(type);
    return taller(core, instruction.has(Modifier::x4) ? 32 : (instruction.has(Modifier::x2) ? 16 : 8));
}

std::pair<uint32_t, uint32_t> place_of(const Instruction& instruction, const Fragment& fragment, Cell cell) {
    if (lies_in_columns(instruction)) std::swap(cell.row, cell.column);
    return {cell.row, cell.column * fragment.type.bits / 8U};
}

std::vector<Piece> pieces_of(const Instruction& instruction) {
    const std::optional<Fragment> fragment = fragment_of(instruction);
    if (!fragment) return {};
    const uint32_t elements = uint32_t{fragment->rows} * fragment->columns / kFragmentLanes;
    const auto place = [&](uint32_t lane, uint32_t element) {
        return place_of(instruction, *fragment, fragment->cell_of(lane, element));
    };
    const uint8_t bits = fragment->type.bits;
    const bool runs_along_lines = place(1, 0).first == 0;
    const bool is_factor = instruction.modifiers.has_any({Modifier::letter_a, Modifier::letter_b});
    if (!is_wmma_move(instruction) ||
        (is_factor && instruction.space == Space::shared && (bits == 16 || (bits < 16 && runs_along_lines))))
        return as_rows(instruction, *fragment, elements / fragment->per_register());

    // Halves that run the other way are moved as if they did not, and movmatrix turns them round.
    const uint32_t run =
        runs_along_lines || bits == 16 ? uint32_t{fragment->lane_steps[0].row} + fragment->lane_steps[0].column : 1;
    std::vector<Piece> pieces(elements / run, {static_cast<uint8_t>(run * bits / 8)});
    for (uint32_t i = 0; i < pieces.size(); ++i) {
        for (uint32_t lane = 0; lane < kFragmentLanes; ++lane) {
            auto [line, byte] = place(run > 1 ? 0 : lane, i * run);
            pieces[i].line[lane] = static_cast<uint16_t>(line + (run > 1 ? lane / 4 : 0));
            pieces[i].byte[lane] = static_cast<uint16_t>(byte + (run > 1 ? lane % 4 * pieces[i].bytes : 0));
        }
    }
    return pieces;
}

Operand stride_of(const Instruction& instruction, const Fragment& fragment) {
    if (instruction.operands.size() > 2) return instruction.operands[2];
    return {.kind = Operand::Kind::integer,
            .value = lies_in_columns(instruction) ? fragment.rows : fragment.columns};
}

}  // namespace ww::ptx
