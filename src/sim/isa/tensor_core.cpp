// Floats narrower than f64 are not added one by one. A tensor core takes several products at once, exactly, lines
// them and the old sum up with the largest exponent among them, cuts each off some bits below that, and adds.
#include "sim/isa/tensor_core.hpp"

#include <algorithm>
#include <cmath>

#include "sim/isa/instructions.hpp"
#include "sim/isa/narrow_floats.hpp"
#include "sim/isa/rounding_scope.hpp"

namespace ww::sim {
namespace {

constexpr Type kSingle{Type::Kind::floating, 32};
constexpr Type kHalfType{Type::Kind::floating, 16};
constexpr uint32_t kColumnsAtOnce = 8;
constexpr int32_t kExponentOfZero = -10'000;

using Floats = float __attribute__((vector_size(4 * kColumnsAtOnce), aligned(4)));
using Integers = int32_t __attribute__((vector_size(4 * kColumnsAtOnce), aligned(4)));

FloatFormat fields_of(Type type) {
    switch (type.kind) {
        case Type::Kind::brain_float: return kBrainFloat;
        case Type::Kind::e5m2: return {5, 2};
        case Type::Kind::e4m3: return {4, 3};
        default: return type.bits == 16 ? kHalf : FloatFormat{8, 23};
    }
}

/// A tf32 is an f32 whose low bits are ignored.
uint64_t heeded_bits(Type type) { return type.kind == Type::Kind::tensor_float ? ~uint64_t{0x1FFF} : UINT64_MAX; }

double number_in(uint64_t bits, Type type) {
    return type.bits == 8 ? widen_small(bits, type) : to_double(bits & heeded_bits(type), type, false);
}

/// A matrix's elements taken apart. A subnormal keeps the least exponent, and so has a significand below 1.
struct Parts {
    std::vector<float> significands;
    std::vector<int32_t> exponents;
    bool has_nonfinite = false;

    void take(const Matrix& matrix) {
        const auto [exponent_bits, fraction_bits] = fields_of(matrix.type);
        const uint32_t sign = 1U << (exponent_bits + fraction_bits);
        const uint32_t least_nonfinite =
            matrix.type.kind == Type::Kind::e4m3 ? sign - 1 : sign - (1U << fraction_bits);
        const auto heeded = static_cast<uint32_t>(heeded_bits(matrix.type));
        const float unit = std::ldexp(1.0F, -fraction_bits);
        const int32_t bias = (1 << (exponent_bits - 1)) - 1;
        significands.resize(matrix.elements.size());
        exponents.resize(matrix.elements.size());
        uint32_t largest = 0;
        for (size_t i = 0; i < matrix.elements.size(); ++i) {
            const auto bits = static_cast<uint32_t>(matrix.elements[i]) & heeded;
            const uint32_t size = bits & (sign - 1);
            const auto field = std::max(static_cast<int32_t>(size >> fraction_bits), 1);
            const int32_t digits = static_cast<int32_t>(size) - ((field - 1) << fraction_bits);
            significands[i] = static_cast<float>((bits & sign) != 0 ? -digits : digits) * unit;
            exponents[i] = size == 0 ? kExponentOfZero : field - bias;
            largest = std::max(largest, size);
        }
        has_nonfinite = largest >= least_nonfinite;
    }
};

struct Adder {
    uint32_t products = 16;    ///< at once
    int32_t kept_bits = 25;    ///< below the largest exponent
    int32_t result_bits = 23;  ///< of an f32's fraction
};

double power_of_two(int32_t exponent) {
    return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

/// An f32 is cut off, and an f16 rounded to nearest.
uint64_t finished(double sum, Type type, int32_t result_bits) {
    const double size = std::abs(sum);
    if (type.bits == 16) {
        if (size <= 0x1p-25) return 0;  // never -0
        if (size < 0x1p-14 || size >= 0x1p15) return narrow_float(sum, kHalf);
        const uint64_t bits = std::bit_cast<uint64_t>(size) - (uint64_t{1023 - 15} << 52);
        return (bits + (uint64_t{1} << 41) - 1 + (bits >> 42 & 1)) >> 42 | (sum < 0 ? 0x8000U : 0);
    }
    const double cut =
        size < 0x1p-126
            ? std::trunc(sum * 0x1p149) * 0x1p-149 + 0.0
            : std::bit_cast<double>(std::bit_cast<uint64_t>(sum) >> (52 - result_bits) << (52 - result_bits));
    return std::bit_cast<uint32_t>(static_cast<float>(cut));
}

/// Adds to `c` the products from `first` on that the adder takes at once.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) && !defined(__clang__)
[[gnu::target_clones("avx2", "default")]]
#endif
void add_products(const Adder& adder, const Parts& a, const Parts& b, const Parts& old, uint32_t depth,
                  uint32_t first, Matrix& c, Type result) {
    const int32_t least_exponent = result.bits == 16 ? -21 : -133;
    for (uint32_t row = 0; row < c.rows; ++row) {
        for (uint32_t column = 0; column < c.columns; column += kColumnsAtOnce) {
            const size_t cell = size_t{row} * c.columns + column;
            const int32_t* const a_exponents = &a.exponents[size_t{row} * depth + first];
            const float* const a_significands = &a.significands[size_t{row} * depth + first];
            const int32_t* const b_exponents = &b.exponents[size_t{first} * c.columns + column];
            const float* const b_significands = &b.significands[size_t{first} * c.columns + column];

            const Integers old_exponents = *reinterpret_cast<const Integers*>(&old.exponents[cell]);
            Integers top = old_exponents > least_exponent ? old_exponents : least_exponent;
            for (size_t k = 0; k < adder.products; ++k) {
                const Integers exponents =
                    a_exponents[k] + *reinterpret_cast<const Integers*>(b_exponents + k * c.columns);
                top = exponents > top ? exponents : top;
            }
            // Two sums, since one could overflow.
            const Integers shift = 127 + adder.kept_bits - top;
            Integers even{};
            Integers odd{};
            const auto add = [&](Integers& sum, const Floats& significands, const Integers& exponents) {
                const Integers field = exponents + shift;
                sum += __builtin_convertvector(
                    significands * reinterpret_cast<Floats>((field > 0 ? field : 0) << 23), Integers);
            };
            add(even, *reinterpret_cast<const Floats*>(&old.significands[cell]), old_exponents);
            for (size_t k = 0; k < adder.products; ++k) {
                add(even, a_significands[k] * *reinterpret_cast<const Floats*>(b_significands + k * c.columns),
                    a_exponents[k] + *reinterpret_cast<const Integers*>(b_exponents + k * c.columns));
                const Integers other = odd;
                odd = even;
                even = other;
            }
            for (uint32_t i = 0; i < kColumnsAtOnce; ++i) {
                const double sum = (static_cast<double>(even[i]) + odd[i]) * power_of_two(top[i] - adder.kept_bits);
                c.elements[cell + i] = finished(sum, result, adder.result_bits);
            }
        }
    }
}

void add_in_blocks(const Adder& adder, const Matrix& a, const Matrix& b, Matrix& c, Type result) {
    thread_local std::array<Parts, 3> parts;
    parts[0].take(a);
    parts[1].take(b);
    for (uint32_t first = 0; first < a.columns; first += adder.products) {
        parts[2].take(c);
        const Matrix old = std::ranges::any_of(parts, &Parts::has_nonfinite) ? c : Matrix();
        add_products(adder, parts[0], parts[1], parts[2], a.columns, first, c, result);
        c.type = result;
        for (uint32_t cell = 0; cell < old.elements.size(); ++cell) {
            double sum = number_in(old.elements[cell], old.type);
            for (uint32_t k = first; k < first + adder.products; ++k)
                sum += number_in(a.at(cell / c.columns, k), a.type) * number_in(b.at(k, cell % c.columns), b.type);
            if (!std::isfinite(sum)) c.elements[cell] = from_double(sum, {.type = result});
        }
    }
}

/// Outside wgmma, an H100 has no 8-bit floats. It makes them f16, takes every other pair in a step, and adds c
/// last.
void multiply_as_halves(const Matrix& a, const Matrix& b, Matrix& c, Type result) {
    Matrix wide_a{a.rows, a.columns, kHalfType, a.elements};
    Matrix wide_b{b.rows, b.columns, kHalfType, b.elements};
    for (uint32_t k = 0; k < a.columns; ++k) {
        const uint32_t place = k / 4 * 2 + k % 2 + (k % 4 < 2 ? 0 : a.columns / 2);
        for (uint32_t row = 0; row < a.rows; ++row)
            wide_a.at(row, place) = narrow_float(widen_small(a.at(row, k), a.type), kHalf);
        for (uint32_t column = 0; column < b.columns; ++column)
            wide_b.at(place, column) = narrow_float(widen_small(b.at(k, column), b.type), kHalf);
    }
    Matrix product{c.rows, c.columns, result, std::vector<uint64_t>(c.elements.size())};
    add_in_blocks({a.columns / 2}, wide_a, wide_b, product, result);
    for (size_t cell = 0; cell < c.elements.size(); ++cell)
        c.elements[cell] = from_double(
            number_in(product.elements[cell], result) + number_in(c.elements[cell], c.type), {.type = result});
}

void for_each_cell(Matrix& c, const auto& compute) {
    for (uint32_t row = 0; row < c.rows; ++row) {
        for (uint32_t column = 0; column < c.columns; ++column) c.at(row, column) = compute(row, column);
    }
}

void multiply_integers(const Op& op, const Matrix& a, const Matrix& b, Matrix& c) {
    const bool by_xor = op.has(Modifier::xor_);
    for_each_cell(c, [&](uint32_t row, uint32_t column) {
        uint64_t sum = c.type.extend(c.at(row, column));
        for (uint32_t k = 0; k < a.columns; ++k)
            sum += by_xor ? a.at(row, k) ^ b.at(k, column)
                          : a.type.extend(a.at(row, k)) * b.type.extend(b.at(k, column));
        return c.type.truncate(op.finite ? static_cast<uint64_t>(saturated(static_cast<int64_t>(sum), c.type))
                                         : sum);
    });
}

void multiply_doubles(const Op& op, const Matrix& a, const Matrix& b, Matrix& c) {
    const RoundingScope scope(op.rounding);
    for_each_cell(c, [&](uint32_t row, uint32_t column) {
        volatile auto sum = std::bit_cast<double>(c.at(row, column));
        for (uint32_t k = 0; k < a.columns; ++k)
            sum = std::fma(std::bit_cast<double>(a.at(row, k)), std::bit_cast<double>(b.at(k, column)), sum);
        return std::bit_cast<uint64_t>(static_cast<double>(sum));
    });
}

/// An H100 does Volta's m8n8k4 without its tensor cores. Each eight rows have eight columns of b to themselves.
void multiply_by_fma(const Matrix& a, const Matrix& b, Matrix& c, Type result) {
    for_each_cell(c, [&](uint32_t row, uint32_t column) {
        const auto single = [](uint64_t bits, Type type) { return static_cast<float>(number_in(bits, type)); };
        float sum = result.bits == 16 ? -0.0F : 0.0F;
        for (uint32_t k = 0; k < a.columns; ++k)
            sum = std::fma(single(a.at(row, k), a.type), single(b.at(k, row / 8 * 8 + column), b.type), sum);
        return from_double(sum + single(c.at(row, column), c.type), {.type = result});
    });
}

void convert(Matrix& matrix, Type type) {
    for (uint64_t& element : matrix.type != type ? std::span(matrix.elements) : std::span<uint64_t>())
        element = from_double(number_in(element, matrix.type), {.type = type});
    matrix.type = type;
}

}  // namespace

void multiply_add(const Op& op, const Matrix& a, const Matrix& b, Matrix& c, Type result) {
    if (!a.type.is_float()) {
        multiply_integers(op, a, b, c);
    } else if (a.type.bits == 64) {
        multiply_doubles(op, a, b, c);
    } else if (b.columns != c.columns) {
        multiply_by_fma(a, b, c, result);
    } else if (a.type.bits > 8) {
        const bool is_in_halves = op.opcode == Opcode::wmma_mma && a.type.bits == 32;
        const Type working = c.type == result ? result : kSingle;
        convert(c, working);
        add_in_blocks({is_in_halves ? a.columns / 2 : a.columns}, a, b, c, working);
        convert(c, result);
    } else if (op.opcode == Opcode::wgmma) {
        add_in_blocks({a.columns, 13, 13}, a, b, c, result);
    } else {
        multiply_as_halves(a, b, c, result);
    }
    c.type = result;
}

}  // namespace ww::sim
