#include "base/half.hpp"

#include <algorithm>
#include <cmath>

namespace ww {

uint16_t narrow_float(double value, FloatFormat format, Rounding rounding) {
    if (std::isnan(value)) return 0x7FFF;
    const bool negative = std::signbit(value);
    const int bias = (1 << (format.exponent_bits - 1)) - 1;
    const int infinity = ((1 << format.exponent_bits) - 1) << format.fraction_bits;
    const bool away = rounding == (negative ? Rounding::down : Rounding::up);
    int bits = infinity;
    if (std::isfinite(value)) {
        // Counting in units of the last place makes a carry into the exponent come out right by itself.
        const int exponent = value == 0 ? 1 - bias : std::max(std::ilogb(value), 1 - bias);
        const double units = std::ldexp(std::abs(value), format.fraction_bits - exponent);
        const double directed = away ? std::ceil(units) : std::floor(units);
        const double rounded = rounding == Rounding::nearest ? std::nearbyint(units) : directed;
        bits = ((exponent + bias - 1) << format.fraction_bits) + static_cast<int>(rounded);
        if (bits >= infinity) bits = rounding == Rounding::nearest || away ? infinity : infinity - 1;
    }
    return static_cast<uint16_t>(bits | (negative ? 0x8000 : 0));
}

double widen_float(uint16_t bits, FloatFormat format) {
    const int bias = (1 << (format.exponent_bits - 1)) - 1;
    const int exponent = (bits & 0x7FFF) >> format.fraction_bits;
    const int fraction = bits & ((1 << format.fraction_bits) - 1);
    double size = std::ldexp(fraction + (exponent == 0 ? 0 : 1 << format.fraction_bits),
                             std::max(exponent, 1) - bias - format.fraction_bits);
    if (exponent == (1 << format.exponent_bits) - 1) size = fraction == 0 ? INFINITY : NAN;
    return (bits & 0x8000) != 0 ? -size : size;
}

}  // namespace ww
