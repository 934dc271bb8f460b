#include "sim/isa/traffic.hpp"

#include <algorithm>

namespace ww::sim {

uint32_t shared_wavefronts(const Addresses& addresses, LaneMask lanes, uint32_t bytes) {
    const uint32_t width = std::max(bytes, 4U);
    const uint32_t group = 128 / width;  // lanes served together, and banks of that width

    uint32_t total = 0;
    for (uint32_t first = 0; first < kWarpSize; first += group) {
        std::array<uint8_t, kWarpSize> depth{};
        std::array<std::array<uint32_t, kWarpSize>, kWarpSize>
            words;  // NOLINT(*-member-init): only `depth` entries are read
        uint8_t deepest = 0;
        for_each_lane(lanes & lowest_lanes(first + group) & ~lowest_lanes(first), [&](uint32_t lane) {
            const auto word = static_cast<uint32_t>(addresses[lane]) >> std::countr_zero(width);
            const uint32_t bank = word & (group - 1);
            for (uint32_t i = 0; i < depth[bank]; ++i) {
                if (words[bank][i] == word) return;
            }
            words[bank][depth[bank]] = word;
            deepest = std::max(deepest, ++depth[bank]);
        });
        total += deepest;
    }
    return total;
}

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
