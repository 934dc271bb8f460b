// mma, wmma.mma and wgmma. The inputs are the registers of c, then of a, then of b. A wgmma has a descriptor in
// place of each factor that is in shared memory, and then whether to add c.
//
// A wgmma's result is in its registers at once. On a GPU too it is there when any other instruction reads them,
// since ptxas adds a wait wherever the code has none.
#include "sim/isa/matrix_products.hpp"

#include "capture/note.hpp"
#include "sim/isa/instructions.hpp"

namespace ww::sim {
namespace {

constexpr uint32_t kChunkBytes = 16;

/// A fragment, with the cell of each element worked out.
struct Holding {
    Holding() = default;
    explicit Holding(ptx::Fragment layout) : fragment(std::move(layout)) {
        const uint32_t distinct =
            std::min<uint32_t>(fragment.elements, uint32_t{fragment.rows} * fragment.columns / kWarpSize);
        for (uint32_t i = 0; i < distinct * kWarpSize; ++i) {
            const ptx::Cell cell = fragment.cell_of(i % kWarpSize, i / kWarpSize);
            cells.push_back(static_cast<uint16_t>(cell.row * fragment.columns + cell.column));
        }
    }

    void read(std::byte* frame, std::span<const Slot> registers, Matrix& matrix) const {
        matrix.reset(fragment.rows, fragment.columns, fragment.type);
        const uint64_t mask = fragment.type.truncate(UINT64_MAX);
        for (uint32_t element = 0; element < cells.size() / kWarpSize; ++element) {
            const Slot slot = registers[element / fragment.per_register()];
            const uint32_t shift = element % fragment.per_register() * fragment.type.bits;
            for (uint32_t lane = 0; lane < kWarpSize; ++lane)
                matrix.elements[cells[element * kWarpSize + lane]] = read_lane(frame, slot, lane) >> shift & mask;
        }
    }

    void write(std::byte* frame, std::span<const Slot> registers, const Matrix& matrix) const {
        const uint32_t parts = fragment.per_register();
        for (size_t number = 0; number < registers.size(); ++number) {
            for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
                uint64_t bits = 0;
                for (uint32_t part = 0; part < parts; ++part)
                    bits |= matrix.elements[cells[(number * parts + part) * kWarpSize + lane]]
                            << part * fragment.type.bits;
                write_lane(frame, registers[number], lane, bits);
            }
        }
    }

    ptx::Fragment fragment;
    std::vector<uint16_t> cells;  ///< by element, then by lane
};

/// Where a wgmma finds a factor in shared memory.
class Descriptor {
public:
    explicit Descriptor(uint64_t bits)
        : start_(field(bits, 0)),
          leading_(field(bits, 16)),
          stride_(field(bits, 32)),
          base_row_(static_cast<uint32_t>(bits >> 49 & 7)),
          width_(std::array{kChunkBytes, 128U, 64U, 32U}[bits >> 62]) {}

    /// Of the 16 bytes along k that a row of a, or a column of b, has in that half.
    uint32_t along_k(uint32_t line, uint32_t half) const {
        return placed(line / 8 * stride_ + line % 8 * width_ + half * (is_swizzled() ? kChunkBytes : leading_));
    }

    /// Of the 16 bytes that eight such lines, from 8 × `octet` on, have at one k.
    uint32_t across_k(uint32_t octet, uint32_t k) const {
        const uint32_t abreast = width_ / kChunkBytes;
        return placed(octet % abreast * kChunkBytes + k % 8 * width_ +
                      octet / abreast * (is_swizzled() ? leading_ : stride_) +
                      k / 8 * (is_swizzled() ? stride_ : leading_));
    }

private:
    static uint32_t field(uint64_t bits, int first) {
        return static_cast<uint32_t>(bits >> first & 0x3FFF) * kChunkBytes;
    }
    bool is_swizzled() const { return width_ > kChunkBytes; }
    uint32_t placed(uint32_t offset) const {
        const uint32_t address = start_ + offset;
        return address ^ (((address >> 7) - base_row_) * kChunkBytes & (width_ - kChunkBytes));
    }

    uint32_t start_;
    uint32_t leading_;
    uint32_t stride_;
    uint32_t base_row_;
    uint32_t width_;
};

struct Factor {
    Holding holding;
    size_t first_input = 0;
    bool is_in_shared = false;
    bool is_transposed = false;
    bool is_negated = false;
};

struct Multiplication final : LaneMixer {
    std::array<Factor, 2> factors;
    Holding c;
    Holding d;

    /// Calls `visit` with the offset of each 16 bytes of a factor in shared memory, its first cell, and the step
    /// to the next.
    void for_each_chunk(const Group& group, const Op& op, size_t which, const auto& visit) const {
        const Factor& factor = factors[which];
        const ptx::Fragment& shape = factor.holding.fragment;
        const Descriptor descriptor(group.read(op.inputs[factor.first_input], first_lane(group.lanes)));
        const auto [lines, depth] =
            which == 0 ? std::pair(shape.rows, shape.columns) : std::pair(shape.columns, shape.rows);
        const auto [line_step, k_step] =
            which == 0 ? std::pair<uint32_t, uint32_t>(depth, 1) : std::pair<uint32_t, uint32_t>(1, lines);
        const uint32_t first = which == 0 ? group.warp % kWarpsInGroup * lines : 0;
        for (uint32_t line = 0; line < lines; line += factor.is_transposed ? 8 : 1) {
            for (uint32_t k = 0; k < depth; k += factor.is_transposed ? 1 : depth / 2U) {
                visit(factor.is_transposed ? descriptor.across_k((first + line) / 8, k)
                                           : descriptor.along_k(first + line, k == 0 ? 0 : 1),
                      line * line_step + k * k_step, factor.is_transposed ? line_step : k_step);
            }
        }
    }

    /// `chunk_at` gives the bytes at an offset in shared memory.
    void gather(const Group& group, const Op& op, std::array<Matrix, 3>& matrices, const auto& chunk_at) const {
        for (size_t which = 0; which < factors.size(); ++which) {
            const Factor& factor = factors[which];
            const ptx::Fragment& shape = factor.holding.fragment;
            Matrix& matrix = matrices[which];
            if (factor.is_in_shared) {
                matrix.reset(shape.rows, shape.columns, shape.type);
                const uint64_t mask = shape.type.truncate(UINT64_MAX);
                for_each_chunk(group, op, which, [&](uint32_t offset, uint32_t cell, uint32_t step) {
                    for (const uint64_t word : chunk_at(offset)) {
                        for (uint32_t bit = 0; bit < 64; bit += shape.type.bits, cell += step)
                            matrix.elements[cell] = word >> bit & mask;
                    }
                });
            } else {
                factor.holding.read(group.frame, std::span(op.inputs).subspan(factor.first_input), matrix);
            }
            for (uint64_t& element : factor.is_negated ? std::span(matrix.elements) : std::span<uint64_t>())
                element ^= uint64_t{1} << (shape.type.bits - 1);
        }
        c.read(group.frame, op.inputs, matrices[2]);
        if (op.opcode == Opcode::wgmma && group.read(op.inputs.back(), first_lane(group.lanes)) == 0)
            std::ranges::fill(matrices[2].elements, 0);
    }

    /// A result depends on its row of a and its column of b. Whether a wgmma adds its c is not known here.
    void for_each_source(const Visitor& visit) const override {
        if (factors[1].is_in_shared || factors[1].holding.fragment.columns != d.fragment.columns) return;
        const uint32_t columns = d.fragment.columns;
        std::vector<std::map<size_t, LaneMask>> by_row(d.fragment.rows);
        std::vector<std::map<size_t, LaneMask>> by_column(columns);
        for (size_t which = 0; which < factors.size(); ++which) {
            const auto& [fragment, cells] = factors[which].holding;
            for (size_t i = 0; i < cells.size(); ++i) {
                auto& sources = which == 0 ? by_row[cells[i] / fragment.columns] : by_column[cells[i] % columns];
                sources[factors[which].first_input + i / kWarpSize / fragment.per_register()] |= 1U
                                                                                                 << i % kWarpSize;
            }
        }
        for (size_t i = 0; i < d.cells.size(); ++i) {
            const size_t output = i / kWarpSize / d.fragment.per_register();
            const auto lane = static_cast<uint32_t>(i % kWarpSize);
            visit(output, lane, i / kWarpSize / c.fragment.per_register(), 1U << lane);
            for (const auto* sources : {&by_row[d.cells[i] / columns], &by_column[d.cells[i] % columns]}) {
                for (const auto& [input, lanes] : *sources) visit(output, lane, input, lanes);
            }
        }
    }
};

using Chunk = std::array<uint64_t, 2>;

void multiply(const Op& op, Context& context) {
    thread_local std::array<Matrix, 3> matrices;
    thread_local std::vector<uint32_t> chunks;
    const auto& product = static_cast<const Multiplication&>(*op.mixer);
    chunks.clear();
    product.gather(context.group(), op, matrices, [&](uint32_t offset) {
        Chunk chunk;
        std::memcpy(
            chunk.data(),
            context.locate(ptx::Space::shared, offset, kChunkBytes, first_lane(context.active), Purpose::read),
            kChunkBytes);
        chunks.push_back(offset);
        return chunk;
    });
    for (const auto& observer : context.member().observers) observer->multiplying(context.group(), op, chunks);
    multiply_add(op, matrices[0], matrices[1], matrices[2], product.d.fragment.type);
    product.d.write(context.frame, op.outputs, matrices[2]);
}

bool goes_together(const ptx::Product& product) {
    const Type a = product.a.type;
    const auto is_sum = [&](Type sum) {
        if (!a.is_float()) return sum.is_signed() && sum.bits == 32;
        return sum.kind == Type::Kind::floating && (sum.bits == 64) == (a.bits == 64);
    };
    return a.is_float() == product.b.type.is_float() && is_sum(product.c.type) && is_sum(product.d.type) &&
           product.d.columns % 8 == 0 && (!a.is_float() || a.bits == 64 || product.a.columns * a.bits <= 256);
}

/// After the factors, a wgmma has whether to add c, each factor's sign, and whether those in memory are transposed.
void bind_wgmma(Decoding& d, Multiplication& product) {
    d.add_input(d.operand(3), kPredicate);
    const std::vector<ptx::Operand>& all = d.instruction.operands;
    const ptx::Fragment& a = product.factors[0].holding.fragment;
    Decoding::require(a.columns * a.type.bits == 2 * 8 * kChunkBytes);
    for (size_t which = 0, next = 6; which < 2; ++which) {
        Factor& factor = product.factors[which];
        factor.is_negated = 4 + which < all.size() && all[4 + which].value < 0;
        if (factor.is_in_shared && a.type.bits == 16 && next < all.size())
            factor.is_transposed = all[next++].value != 0;
    }
}

void decode_product(Decoding& d) {
    const std::optional<ptx::Product> form = ptx::product_of(d.instruction);
    if (!form || !goes_together(*form)) throw Unsupported{note("unsupported.form")};
    const bool is_wgmma = d.op.opcode == Opcode::wgmma;
    auto product = std::make_shared<Multiplication>();
    product->c = Holding(form->c);
    product->d = Holding(form->d);
    d.op.outputs = d.fragment_at(0, form->d);
    d.op.inputs = is_wgmma ? d.op.outputs : d.fragment_at(3, form->c);
    for (size_t which = 0; which < 2; ++which) {
        const bool is_in_shared = is_wgmma && (which == 1 || d.operand(1).kind != ptx::Operand::Kind::vector);
        const ptx::Fragment& fragment = which == 0 ? form->a : form->b;
        product->factors[which] = {Holding(fragment), d.op.inputs.size(), is_in_shared};
        if (is_in_shared) {
            d.add_input(d.operand(1 + which), kU64);
        } else {
            std::ranges::copy(d.fragment_at(1 + which, fragment), std::back_inserter(d.op.inputs));
        }
    }
    if (is_wgmma) bind_wgmma(d, *product);
    d.op.mixer = std::move(product);
    d.op.run = multiply;
}

void decode_wgmma_wait(Decoding& d) {
    d.add_input(d.operand(0), kU32);
    decode_hint(d);
}

}  // namespace

void read_fragment(const Group& group, const ptx::Fragment& fragment, std::span<const Slot> registers,
                   Matrix& matrix) {
    Holding(fragment).read(group.frame, registers, matrix);
}

std::array<Matrix, 3> operands_of(const Group& group, const Op& op) {
    std::array<Matrix, 3> matrices;
    static_cast<const Multiplication&>(*op.mixer).gather(group, op, matrices, [&](uint32_t offset) {
        return Chunk{group.peek(ptx::Space::shared, offset, 8, 0),
                     group.peek(ptx::Space::shared, offset + 8, 8, 0)};
    });
    return matrices;
}

Family matrix_product_instructions() {
    static constexpr auto kRows = std::to_array<Definition>({
        {Opcode::mma, nullptr, decode_product},
        {Opcode::wmma_mma, nullptr, decode_product},
        {Opcode::wgmma, nullptr, decode_product},
        {Opcode::wgmma_fence, nullptr, decode_hint},
        {Opcode::wgmma_wait, nullptr, decode_wgmma_wait},
    });
    return kRows;
}

}  // namespace ww::sim
