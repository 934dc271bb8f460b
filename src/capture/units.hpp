#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <string>

#include "base/message.hpp"

namespace ww {

/// A count of one SM's clock cycles. Stamps from different SMs compare only after conversion to Nanoseconds.
struct Cycles {
    int64_t count = 0;

    auto operator<=>(const Cycles&) const = default;
    Cycles operator+(Cycles other) const { return {count + other.count}; }
    Cycles operator-(Cycles other) const { return {count - other.count}; }
    Cycles& operator+=(Cycles other) { return *this = *this + other; }
    double real() const { return static_cast<double>(count); }
};

/// Wall time, common to all SMs.
struct Nanoseconds {
    double count = 0;

    auto operator<=>(const Nanoseconds&) const = default;
    Nanoseconds operator+(Nanoseconds other) const { return {count + other.count}; }
    Nanoseconds operator-(Nanoseconds other) const { return {count - other.count}; }
};

/// "4,021 cycles".
Message to_value(Cycles cycles);
std::string to_string(Cycles cycles);

/// Three significant digits in a fitting unit: "840 ns", "78.2 µs", "1.22 ms".
inline Duration to_value(Nanoseconds time) { return {time.count}; }
std::string to_string(Nanoseconds time);

inline constexpr uint32_t kWarpSize = 32;
inline constexpr uint32_t kWarpsInGroup = 4;  ///< that make a wgmma together

/// Bit i stands for lane i.
using LaneMask = uint32_t;
inline constexpr LaneMask kAllLanes = 0xFFFFFFFF;

constexpr uint32_t lane_count(LaneMask mask) { return static_cast<uint32_t>(std::popcount(mask)); }
constexpr uint32_t first_lane(LaneMask mask) { return static_cast<uint32_t>(std::countr_zero(mask)); }
constexpr bool has_lane(LaneMask mask, uint32_t lane) { return (mask >> lane & 1U) != 0; }
constexpr LaneMask lowest_lanes(uint32_t count) { return count >= kWarpSize ? kAllLanes : (1U << count) - 1; }

template <class Visit>
void for_each_lane(LaneMask mask, Visit&& visit) {
    for (; mask != 0; mask &= mask - 1) visit(first_lane(mask));
}

/// "lane 0", "lanes 0–15", "odd lanes", or a count where no short description exists.
Message lanes_in(LaneMask mask);
/// "0–3" and "8".
std::vector<std::string> runs_in(LaneMask mask);

}  // namespace ww
