#include "analysis/requests.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace ww {

MemoryRequest request_of(const Launch& launch, const Event& event, uint32_t site, MemorySpace space) {
    const Access& access = launch.sites[site].access;
    const Pattern& pattern = launch.patterns[event.pattern];
    MemoryRequest request{space, operation_in(launch.sites[site], space), access.bytes, 0, {}, access.route};
    if (launch.sites[site].kind == SiteKind::copy) return request;
    for_each_lane(event.active, [&](uint32_t lane) {
        const uint64_t address = event.address() + pattern[lane];
        if (is_shared(address) != (space == MemorySpace::shared)) return;
        request.lanes |= 1U << lane;
        request.addresses[lane] = without_rank(address) + access.offset;
        request.owners[lane] = static_cast<uint8_t>((address ^ without_rank(address)) >> kRankShift);
    });
    return request;
}

MemoryRequest as_merged(MemoryRequest request, Merge merge) {
    if (merge.bytes == 0) return request;
    request.bytes = merge.bytes;
    for (uint64_t& address : request.addresses) address -= address % merge.bytes;
    return request;
}

std::vector<uint64_t> units_touched(const MemoryRequest& request, uint32_t size) {
    std::vector<uint64_t> units;
    for_each_lane(request.lanes, [&](uint32_t lane) { units.push_back(request.addresses[lane] / size * size); });
    std::ranges::sort(units);
    units.erase(std::ranges::unique(units).begin(), units.end());
    return units;
}

std::vector<LaneMask> phases_in(const MemoryRequest& request) {
    std::vector<LaneMask> phases;
    const bool pairs_up = request.operation == Operation::load && request.route != Route::matrix;
    for (LaneMask left = request.lanes; left != 0;) {
        LaneMask alike = 0;
        for_each_lane(left, [&](uint32_t lane) {
            alike |= request.owners[lane] == request.owners[first_lane(left)] ? 1U << lane : 0;
        });
        left &= ~alike;
        for_each_phase(request.addresses, alike, request.bytes, pairs_up,
                       [&](LaneMask phase) { phases.push_back(phase); });
    }
    return phases;
}

RequestCost cost_of(const BulkCopy& copy, MemorySpace space) {
    if (space == MemorySpace::shared) {
        const auto bytes = static_cast<uint32_t>(copy.shared_bytes);
        return {ceil_div(bytes, kLineBytes), ceil_div(bytes, kLineBytes), bytes};
    }
    if (is_shared(copy.far.start)) return {};
    uint64_t sectors = 0;
    for (uint64_t row = 0, end = 0; row < copy.far.rows(); ++row) {
        const uint64_t first = copy.far.start_of(row) / kSectorBytes;
        const uint64_t next = ceil_div<uint64_t>(copy.far.start_of(row) + copy.far.row_bytes, kSectorBytes);
        sectors += next - first - (end == first + 1 && next > first ? 1 : 0);
        end = next;
    }
    return {static_cast<uint32_t>(sectors), static_cast<uint32_t>(sectors),
            static_cast<uint32_t>(copy.far.bytes())};
}

RequestCost cost_at(const Launch& launch, const AccessAt& at, MemorySpace space) {
    const Event& event = launch.events[at.event];
    if (launch.sites[at.site].kind == SiteKind::copy) return cost_of(BulkCopy::in(launch, event), space);
    return cost_of(request_of(launch, event, at.site, space), launch.sites[at.site].access.merge);
}

RequestCost cost_of(const MemoryRequest& request, Merge merge) {
    if (request.lanes == 0) return {};
    if (merge.bytes != 0 && request.addresses[first_lane(request.lanes)] % merge.bytes != merge.lead) return {};
    return cost_of(as_merged(request, merge));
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
    for (const LaneMask phase : phases_in(request)) {
        cost.units += passes_of_phase(request.addresses, phase, request.bytes);
        ++cost.fewest_units;
    }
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
