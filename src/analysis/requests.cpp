#include "analysis/requests.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace ww {

MemoryRequest request_of(const Launch& launch, const Event& event, uint32_t site, MemorySpace space) {
    const Access& access = launch.sites[site].access;
    const Pattern& pattern = launch.patterns[event.pattern];
    MemoryRequest request{space, access.operation, access.bytes};
    for_each_lane(event.active, [&](uint32_t lane) {
        const uint64_t address = event.address() + pattern[lane];
        if (is_shared(address) != (space == MemorySpace::shared)) return;
        request.lanes |= 1U << lane;
        request.addresses[lane] = address + access.offset;
    });
    return request;
}

std::vector<uint64_t> units_touched(const MemoryRequest& request, uint32_t size) {
    std::vector<uint64_t> units;
    for_each_lane(request.lanes, [&](uint32_t lane) { units.push_back(request.addresses[lane] / size * size); });
    std::ranges::sort(units);
    units.erase(std::ranges::unique(units).begin(), units.end());
    return units;
}

RequestCost cost_of(const MemoryRequest& request) {
    RequestCost cost{.bytes_used =
                         static_cast<uint32_t>(units_touched(request, request.bytes).size()) * request.bytes};
    if (request.space == MemorySpace::global) {
        cost.units = static_cast<uint32_t>(units_touched(request, kSectorBytes).size());
        // Lanes that share elements waste nothing, until they take more than an element each in a row would.
        cost.fewest_units = std::min(cost.units, ceil_div(lane_count(request.lanes) * request.bytes, kSectorBytes));
        return cost;
    }
    for_each_phase(request.addresses, request.lanes, request.bytes, request.operation == Operation::load,
                   [&](LaneMask phase) {
                       cost.units += passes_of_phase(request.addresses, phase, request.bytes);
                       ++cost.fewest_units;
                   });
    return cost;
}

const Region* region_for(const Launch& launch, const Site& site, uint64_t address) {
    if (site.access.region != Access::kNoRegion &&
        is_shared(launch.regions[site.access.region].base) == is_shared(address))
        return &launch.regions[site.access.region];
    const Region* padded = nullptr;
    for (const Region& region : launch.regions) {
        if (region.contains(address)) return &region;
        if (region.padded && address - region.base < round_up<uint64_t>(region.bytes, 256)) padded = &region;
    }
    return padded;
}

std::string to_string(Operation operation) {
    return std::array{"load", "store", "atomic"}[static_cast<size_t>(operation)];
}

}  // namespace ww
