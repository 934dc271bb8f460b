// Accesses that take more sectors or passes than they need.
#include <map>

#include "analysis/analysis.hpp"
#include "analysis/words.hpp"

namespace ww {
namespace {

/// The edge of a tile may be read down a column, and still cost less of all the traffic than this.
constexpr double kLeastWastedEffort = 0.05;

/// Roughly, a sector costs the GPU what two wavefronts do.
constexpr uint64_t effort(MemorySpace space, uint64_t units) {
    return (space == MemorySpace::global ? 2 : 1) * units;
}

/// "the load from a".
Message access_name(const Launch& launch, const AccessAt& at) {
    const Site& site = launch.sites[at.site];
    const Region* region = region_for(launch, site, launch.events[at.event].address() + site.access.offset);
    if (region == nullptr) {
        return for_operation(site.access.operation, say("access.load", "the load"),
                             say("access.store", "the store"), say("access.atomic", "the atomic"));
    }
    return for_operation(site.access.operation, say("access.load-from", "the load from {buffer}", region->name),
                         say("access.store-to", "the store to {buffer}", region->name),
                         say("access.atomic-on", "the atomic on {buffer}", region->name));
}

/// A line's wasteful accesses, and what any message about them names.
struct Waste {
    const Traffic& traffic;
    Message place;
    Message access;
    Brief needed;
    Brief enough;
};

/// Lanes do not choose their own addresses in a matrix.
Message advice_for(const Site& site, MemorySpace space, const Message& usual) {
    if (site.access.route != Route::matrix && site.access.route != Route::fragment) return usual;
    if (space == MemorySpace::global)
        return say(
            "advice.stage-tile",
            "A fragment is loaded and stored in short pieces of its rows. Move whole rows through a shared tile.");
    return say("advice.pad-or-swizzle",
               "The rows of a matrix are served together. Make the tile's rows 16 bytes longer, or swizzle it: XOR "
               "the number of each 16-byte piece with that of its row.");
}

/// `excess` is in the recorded warps' sectors or passes.
std::optional<Relief> relief_from(const Analysis& analysis, MemorySpace space, uint64_t excess) {
    const Workload& workload = analysis.launch.workload;
    if (!workload.known()) return std::nullopt;
    const Device& device = analysis.capture.device;
    const Traffic all = analysis.memory.sum(analysis.launch, space);
    const double wasted = share(excess, all.units);
    const bool is_global = space == MemorySpace::global;
    Relief relief;
    relief[Resource::l1] = wasted * share(workload.of(is_global ? Total::global_passes : Total::shared_passes),
                                          workload.of(Resource::l1).count * device.clock_ghz * device.sm_count);
    if (!is_global) return relief;
    // What the caches already spare cannot be spared again.
    const double needed = (1 - wasted) * kSectorBytes *
                          (workload.of(Total::global_load_sectors) + workload.of(Total::global_store_sectors));
    const auto beyond = [&](Total read, Total written) {
        return std::min(wasted,
                        1 - std::min(needed / std::max(workload.of(read) + workload.of(written), 1.0), 1.0));
    };
    relief[Resource::port] = relief[Resource::l2] = beyond(Total::l2_read_bytes, Total::l2_write_bytes);
    relief[Resource::dram] = beyond(Total::dram_read_bytes, Total::dram_write_bytes);
    return relief;
}

Findings find_waste(const Analysis& analysis, MemorySpace space, Message (*describe)(const Waste&),
                    const Message& advice, ViewId view) {
    const Launch& launch = analysis.launch;
    std::map<SourceLine, Traffic> lines;
    for (size_t site = 0; site < launch.sites.size(); ++site) {
        const Traffic& traffic = analysis.memory.at(site, space);
        if (traffic.is_wasteful(space)) lines[launch.sites[site].where].add(traffic);
    }
    uint64_t total = 0;
    for (const MemorySpace each : {MemorySpace::global, MemorySpace::shared})
        total += effort(each, analysis.memory.sum(launch, each).units);
    Findings findings;
    for (const auto& [line, traffic] : lines) {
        const AccessAt example = traffic.example.value_or(AccessAt{});
        const double cost = share(effort(space, traffic.excess()), total);
        const bool is_slight = cost < kLeastWastedEffort;
        findings.push_back(
            {.line = line,
             .cost = cost,
             .message = describe({traffic,
                                  analysis.capture.place_of(line),
                                  access_name(launch, example),
                                  {traffic.per_request()},
                                  {share(traffic.fewest_units, traffic.requests)}}),
             .advice = is_slight ? say("advice.slight-waste",
                                       "That is too small a part of the kernel's memory traffic to matter.")
                                 : advice_for(launch.sites[example.site], space, advice),
             .view = view,
             .warp = example.warp,
             .accesses = {example},
             .is_harmless = is_slight,
             .relief = relief_from(analysis, space, traffic.excess())});
    }
    return findings;
}

}  // namespace

Findings find_uncoalesced(const Analysis& analysis) {
    const auto describe = [](const Waste& waste) {
        return say("finding.uncoalesced",
                   "At {place}, {access} needs {sectors} sectors per request where {enough} would do, and uses "
                   "{used} of the bytes it moves",
                   waste.place, waste.access, waste.needed, waste.enough,
                   Share{share(waste.traffic.bytes_used, waste.traffic.units * kSectorBytes)});
    };
    return find_waste(analysis, MemorySpace::global, describe,
                      say("advice.coalesce",
                          "Memory moves in whole 32-byte sectors. Let threadIdx.x run along neighbouring elements, "
                          "or go through a shared tile."),
                      view_id::kMemory);
}

Findings find_bank_conflicts(const Analysis& analysis) {
    const auto describe = [](const Waste& waste) {
        return say("finding.bank-conflict",
                   "At {place}, {access} needs {passes} passes through shared memory where {enough} would do",
                   waste.place, waste.access, waste.needed, waste.enough);
    };
    return find_waste(analysis, MemorySpace::shared, describe,
                      say("advice.spread-banks",
                          "A bank gives one word per pass. Change the row's length or the stride, so that a warp's "
                          "lanes fall on different banks."),
                      view_id::kBanks);
}

}  // namespace ww
