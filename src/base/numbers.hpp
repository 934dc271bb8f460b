#pragma once

#include <cstdint>

namespace ww {

template <class T>
constexpr T ceil_div(T value, T divisor) {
    return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <class T>
constexpr T round_up(T value, T multiple) {
    return ceil_div(value, multiple) * multiple;
}

/// `part / whole` in floating point; 0 when there is no whole.
template <class A, class B>
constexpr double share(A part, B whole) {
    return whole == 0 ? 0.0 : static_cast<double>(part) / static_cast<double>(whole);
}

constexpr uint64_t saturating_mul(uint64_t a, uint64_t b) {
    uint64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

/// A well-mixed function of `value`, the same on every platform.
constexpr uint64_t mix_bits(uint64_t value) {
    value += 0x9E3779B97F4A7C15;
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
}

}  // namespace ww
