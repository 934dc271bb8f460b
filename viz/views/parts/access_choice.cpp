#include "views/parts/access_choice.hpp"

#include <tuple>

#include "views/parts/playhead.hpp"

namespace ww::viz {
namespace {

std::vector<Traffic> traffic_by_site(const Analysis& analysis, MemorySpace space) {
    std::vector<Traffic> sites(analysis.launch.sites.size());
    for (size_t site = 0; site < sites.size(); ++site) sites[site] = analysis.memory.at(site, space);
    return sites;
}

/// By site, the traffic of the block or warp that the user chose; of the whole launch if neither.
std::vector<Traffic> traffic_in_scope(const Subject& subject, MemorySpace space) {
    const Launch& launch = subject.launch;
    const bool one_warp = subject.state.warp || subject.state.thread;
    if (!one_warp && !subject.state.block && !subject.state.sm) return traffic_by_site(subject.analysis, space);
    std::vector<Traffic> sites(launch.sites.size());
    for (uint32_t w = 0; w < launch.shape.warps_per_block(); ++w) {
        if (one_warp && w != subject.warp) continue;
        for_each_access(launch, subject.block * launch.shape.warps_per_block() + w, [&](const AccessAt& at) {
            if (const RequestCost cost = cost_at(launch, at, space); cost.units > 0) sites[at.site].add(cost, at);
        });
    }
    return sites;
}

/// The subject's warp's latest access by the playhead; before any, its first.
std::optional<AccessAt> access_at(const Subject& subject, MemorySpace space, Cycles now) {
    std::optional<AccessAt> latest;
    for_each_access(subject.launch, subject.warp_position(), [&](const AccessAt& at) {
        const Event& event = subject.launch.events[at.event];
        const bool is_wanted = at.site == event.site && is_access_to(space, subject.launch.site_of(event), event);
        if (is_wanted && (!latest || event.time <= now)) latest = at;
    });
    return latest;
}

std::optional<AccessAt> best_of(const std::vector<Traffic>& sites, const Launch& launch, const ViewState& state,
                                MemorySpace space, bool prefer_stores) {
    std::optional<AccessAt> best;
    std::tuple<bool, uint64_t, bool, bool, uint64_t> best_rank;
    for (size_t s = 0; s < sites.size(); ++s) {
        const std::optional<AccessAt>& example = sites[s].example;
        if (!example || (state.line && launch.sites[s].where.line != *state.line)) continue;
        const Region* region = region_at(launch, *example, space);
        if ((!state.buffer.empty() && (region == nullptr || region->name != state.buffer)) ||
            (prefer_stores && (region == nullptr || launch.sites[s].kind == SiteKind::copy)))
            continue;
        // A buffer that few threads write, such as one sum a block, shows less than the one they all read.
        const bool is_full = sites[s].example_cost.bytes_used > launch.sites[s].access.bytes;
        const bool is_by_many =
            lane_count(launch.events[example->event].active) > 1 || launch.shape.threads_per_block() == 1;
        const bool is_full_store = is_by_many && launch.sites[s].access.operation == Operation::store;
        const std::tuple rank{prefer_stores && is_full_store, prefer_stores ? 0 : sites[s].excess(), is_full,
                              launch.sites[s].access.operation == Operation::load, sites[s].bytes_used};
        if (best && rank <= best_rank) continue;
        best = example;
        best_rank = rank;
    }
    return best;
}

}  // namespace

const Region* region_at(const Launch& launch, const AccessAt& at, MemorySpace space) {
    if (launch.sites[at.site].kind == SiteKind::copy) {
        const BulkCopy copy = BulkCopy::in(launch, launch.events[at.event]);
        return region_for(launch, {}, without_rank(space == MemorySpace::shared ? copy.shared : copy.far.start));
    }
    const MemoryRequest request = request_of(launch, launch.events[at.event], at.site, space);
    return request.lanes == 0
               ? nullptr
               : region_for(launch, launch.sites[at.site], request.addresses[first_lane(request.lanes)]);
}

bool is_access_to(MemorySpace space, const Site& site, const Event& event) {
    if (site.kind == SiteKind::copy) return space == MemorySpace::shared || !is_shared(event.address());
    return site.kind == SiteKind::access && is_shared(event.address()) == (space == MemorySpace::shared);
}

std::optional<Opening> costliest_access(const Analysis& analysis, const ViewState& state, MemorySpace space) {
    const auto access = best_of(traffic_by_site(analysis, space), analysis.launch, state, space, false);
    return access ? std::optional(opening_at(analysis.launch, access->warp)) : std::nullopt;
}

std::optional<AccessAt> choose_access(const Subject& subject, MemorySpace space, bool prefer_stores) {
    if (subject.hazard != nullptr && !subject.hazard->accesses.empty()) return subject.hazard->accesses[0];
    if (const auto now = playhead_on(subject, subject.block); now && !prefer_stores)
        return access_at(subject, space, *now);
    const auto own = best_of(traffic_in_scope(subject, space), subject.launch, subject.state, space, prefer_stores);
    // The index view is of the whole buffer, and has a place for a thread that never uses it.
    return own || !prefer_stores
               ? own
               : best_of(traffic_by_site(subject.analysis, space), subject.launch, subject.state, space, true);
}

}  // namespace ww::viz
