#pragma once

#include <string>
#include <vector>

#include "capture/banks.hpp"
#include "capture/bulk_copy.hpp"
#include "capture/capture.hpp"

namespace ww {

inline constexpr uint32_t kSectorBytes = 32;
inline constexpr uint32_t kLineBytes = 128;

enum class MemorySpace : uint8_t { global, shared };

/// One execution of one memory instruction by one warp.
struct AccessAt {
    size_t warp = 0;   ///< position in Launch::warps
    size_t event = 0;  ///< position in Launch::events
    uint32_t site = 0;

    bool operator==(const AccessAt&) const = default;
};

/// What a warp asks of one space with one instruction. A generic instruction can make a request of each.
struct MemoryRequest {
    MemorySpace space = MemorySpace::global;
    Operation operation = Operation::load;
    uint32_t bytes = 0;  ///< for each lane
    LaneMask lanes = 0;
    Addresses addresses{};  ///< without ranks
    Route route = Route::plain;
    /// By lane, as cluster_offset() has it: 0 for the block's own memory.
    std::array<uint8_t, kWarpSize> owners{};
};

/// The groups of lanes that shared memory serves one after another.
std::vector<LaneMask> phases_in(const MemoryRequest& request);

/// `site` is the event's own, or one of its followers. The request has no lanes if none uses that space,
/// and nor has a bulk copy's.
MemoryRequest request_of(const Launch& launch, const Event& event, uint32_t site, MemorySpace space);

/// The request that ptxas has made of this one and its neighbours, or else this one.
MemoryRequest as_merged(MemoryRequest request, Merge merge);

/// What serving a request takes: sectors for global memory, and wavefronts for shared.
struct RequestCost {
    uint32_t units = 0;
    uint32_t fewest_units = 0;  ///< for as many distinct bytes, at their best
    uint32_t bytes_used = 0;    ///< distinct
};

RequestCost cost_of(const MemoryRequest& request);
/// Of requests that are merged, one has the whole cost and the others none.
RequestCost cost_of(const MemoryRequest& request, Merge merge);
/// A bulk copy moves 128 bytes of shared memory a pass, and no lanes can get in each other's way.
RequestCost cost_of(const BulkCopy& copy, MemorySpace space);
/// Either of those.
RequestCost cost_at(const Launch& launch, const AccessAt& at, MemorySpace space);

/// The distinct multiples of `size` in which the request's addresses lie, in order.
std::vector<uint64_t> units_touched(const MemoryRequest& request, uint32_t size);

/// The region that an address at `site` is meant to be in, whether or not it is; null if that is not known.
const Region* region_for(const Launch& launch, const Site& site, uint64_t address);

/// A bulk copy does the one thing to global memory, and the other to shared.
inline Operation operation_in(const Site& site, MemorySpace space) {
    if (site.kind != SiteKind::copy || space == MemorySpace::global) return site.access.operation;
    return site.access.operation == Operation::load ? Operation::store : Operation::load;
}

/// "load", "store" or "atomic".
std::string to_string(Operation operation);

/// Calls `visit(AccessAt)` for each memory instruction that a warp executed, in order.
template <class Visit>
void for_each_access(const Launch& launch, size_t warp, Visit&& visit) {
    const Warp& record = launch.warps[warp];
    for (size_t event = record.first_event; event < record.first_event + record.event_count; ++event) {
        const uint32_t first = launch.events[event].site;
        if (launch.sites[first].kind != SiteKind::access && launch.sites[first].kind != SiteKind::copy) continue;
        for (uint32_t site = first; site <= first + launch.sites[first].access.followers; ++site)
            visit(AccessAt{warp, event, site});
    }
}

}  // namespace ww
