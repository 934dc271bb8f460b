#pragma once

#include <cstdint>

// The 16-bit floating-point formats, which C++20 lacks.
namespace ww {

struct FloatFormat {
    int exponent_bits = 0;
    int fraction_bits = 0;
};

inline constexpr FloatFormat kHalf{5, 10};
inline constexpr FloatFormat kBrainFloat{8, 7};

enum class Rounding : uint8_t { nearest, to_zero, down, up };

/// `value` rounded once. Any NaN becomes 0x7FFF, as on a GPU.
uint16_t narrow_float(double value, FloatFormat format, Rounding rounding = Rounding::nearest);

/// Exact.
double widen_float(uint16_t bits, FloatFormat format);

}  // namespace ww
