#pragma once

#include <optional>

#include "analysis/requests.hpp"

namespace ww {

/// Sums over requests of one space.
struct Traffic {
    uint64_t requests = 0;
    uint64_t units = 0;  ///< sectors or wavefronts
    uint64_t fewest_units = 0;
    uint64_t bytes_used = 0;
    std::optional<AccessAt> example;  ///< the request that wastes most; among equals the largest, then the first
    RequestCost example_cost;

    void add(const RequestCost& cost, const AccessAt& where);
    void add(const Traffic& other);

    uint64_t excess() const { return units - fewest_units; }
    double per_request() const { return share(units, requests); }
    /// Whether it needs clearly more than its bytes do. A broadcast, a misaligned row and a partly used last
    /// sector all stay below this.
    bool is_wasteful(MemorySpace space) const;

private:
    void offer(const RequestCost& cost, const AccessAt& where);
};

/// An access that left the region that it was meant for.
struct Overrun {
    AccessAt first;
    uint32_t lane = 0;
    uint64_t address = 0;
    const Region* region = nullptr;
    uint64_t count = 0;  ///< of lanes' accesses at this site
};

/// What the recorded warps asked of memory.
struct MemoryTotals {
    std::vector<std::array<Traffic, 2>> sites;  ///< by site, then by MemorySpace
    std::vector<Overrun> overruns;              ///< at most one for each site

    const Traffic& at(size_t site, MemorySpace space) const { return sites[site][static_cast<size_t>(space)]; }
    /// Over all sites, or those of one operation or route.
    Traffic sum(const Launch& launch, MemorySpace space, std::optional<Operation> operation = std::nullopt,
                std::optional<Route> route = std::nullopt) const;
};

/// Whether the launch has instructions that may do that, and whose addresses are not recorded.
bool may_have_missed(const Launch& launch, MemorySpace space, Operation operation);

MemoryTotals tally_memory(const Launch& launch);

}  // namespace ww
