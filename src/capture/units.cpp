#include "capture/units.hpp"

#include <fmt/core.h>

#include <cmath>
#include <vector>

#include "base/text.hpp"
#include "capture/amounts.hpp"
#include "capture/note.hpp"

namespace ww {

Message to_value(Cycles cycles) {
    const Count size{static_cast<uint64_t>(std::abs(cycles.count))};
    return cycles.count < 0 ? note("amount.negative-cycles", size) : note("amount.cycles", size);
}

std::string to_string(Cycles cycles) { return to_value(cycles).text(); }

std::string to_string(Nanoseconds time) { return duration_text(time.count); }

std::vector<std::string> runs_in(LaneMask mask) {
    std::vector<std::string> runs;
    for (LaneMask rest = mask; rest != 0;) {
        const uint32_t first = first_lane(rest);
        const uint32_t end = first + static_cast<uint32_t>(std::countr_one(rest >> first));
        runs.push_back(end - first == 1 ? std::to_string(first) : fmt::format("{}–{}", first, end - 1));
        rest &= ~lowest_lanes(end);
    }
    return runs;
}

Message lanes_in(LaneMask mask) {
    if (mask == 0) return note("lanes.none");
    if (mask == kAllLanes) return note("lanes.all");
    if (mask == 0x55555555) return note("lanes.even");
    if (mask == 0xAAAAAAAA) return note("lanes.odd");
    if (lane_count(mask) == 1) return note("lanes.one", first_lane(mask));
    const std::vector<std::string> runs = runs_in(mask);
    constexpr size_t kMostRunsNamed = 3;
    return runs.size() > kMostRunsNamed ? amount::lanes(lane_count(mask)) : note("lanes.ranges", list_of(runs));
}

}  // namespace ww
