#include "sim/isa/traffic.hpp"

#include <algorithm>

namespace ww::sim {

void charge_global(Context& context, const Addresses& addresses, LaneMask lanes, uint32_t bytes, bool is_load) {
    Addresses sectors;
    size_t count = 0;
    for_each_lane(lanes, [&](uint32_t lane) {
        if (count == 0 || sectors[count - 1] != addresses[lane] >> 5) sectors[count++] = addresses[lane] >> 5;
    });
    const std::span distinct(sectors.data(), count);
    if (!std::ranges::is_sorted(distinct)) {
        std::ranges::sort(distinct);
        count = static_cast<size_t>(std::ranges::unique(distinct).begin() - distinct.begin());
    }
    uint32_t lines = 0;
    uint32_t misses = 0;
    for (size_t i = 0; i < count; ++i) {
        lines += i == 0 || sectors[i] >> 2 != sectors[i - 1] >> 2 ? 1 : 0;
        uint64_t& cached = context.cached_sectors[(sectors[i] * 0x9E3779B97F4A7C15 >> 55)];
        misses += is_load && cached == sectors[i] ? 0 : 1;
        if (is_load) cached = sectors[i];
    }
    Demand& demand = *context.demand;
    demand.wavefronts += static_cast<float>(lines);
    demand.l2_sectors += static_cast<float>(misses);
    // The rest of a partly used sector is taken to be some neighbour's, who finds it in L2.
    demand.dram_bytes += static_cast<float>(std::min(32 * misses, lane_count(lanes) * bytes));
}

}  // namespace ww::sim
