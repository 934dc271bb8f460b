#include "capture/units.hpp"

#include <fmt/core.h>

#include <cmath>
#include <vector>

#include "base/text.hpp"

namespace ww {

std::string to_string(Cycles cycles) {
    return (cycles.count < 0 ? "−" : "") + counted(static_cast<uint64_t>(std::abs(cycles.count)), "cycle");
}

std::string to_string(Nanoseconds time) {
    const double size = std::abs(time.count);
    if (size < 999.5) return fmt::format("{:.0f} ns", time.count);
    if (size < 999.5e3) return three_digits(time.count / 1e3) + " µs";
    if (size < 999.5e6) return three_digits(time.count / 1e6) + " ms";
    return three_digits(time.count / 1e9) + " s";
}

std::string describe_lanes(LaneMask mask) {
    if (mask == 0) return "no lanes";
    if (mask == kAllLanes) return "all 32 lanes";
    if (mask == 0x55555555) return "even lanes";
    if (mask == 0xAAAAAAAA) return "odd lanes";
    std::vector<std::string> runs;
    for (LaneMask rest = mask; rest != 0;) {
        const uint32_t first = first_lane(rest);
        const uint32_t end = first + static_cast<uint32_t>(std::countr_one(rest >> first));
        runs.push_back(end - first == 1 ? std::to_string(first) : fmt::format("{}–{}", first, end - 1));
        rest &= ~lowest_lanes(end);
    }
    if (runs.size() > 3) return counted(lane_count(mask), "lane");
    return (lane_count(mask) == 1 ? "lane " : "lanes ") + join(runs, ", ");
}

}  // namespace ww
