#include "analysis/traffic.hpp"

#include <algorithm>
#include <map>

namespace ww {
namespace {

/// A request's cost and extent depend only on its pattern and on where in a line it starts, so few are distinct.
class Shapes {
public:
    struct Shape {
        std::tuple<uint32_t, LaneMask, uint32_t, uint64_t> key{0, 0, 0, 0};
        std::array<RequestCost, 2> costs;
        int64_t lowest = 0;  ///< relative to the first lane's address
        int64_t highest = 0;
    };

    explicit Shapes(const Launch& launch) : launch_(launch) {}

    const Shape& of(const Event& event, uint32_t site) {
        const Access& access = launch_.sites[site].access;
        const uint32_t kind = (access.merge.lead * 32U + access.merge.bytes) * 256U + access.bytes * 4U +
                              (access.operation == Operation::load && access.route != Route::matrix ? 2 : 0) +
                              (is_shared(event.address()) ? 1 : 0);
        const uint64_t phase = (event.address() + access.offset) % kLineBytes;
        Shape& shape =
            cache_[mix_bits(uint64_t{event.pattern} << 32 ^ event.active ^ uint64_t{kind} << 46 ^ phase << 39) %
                   cache_.size()];
        const std::tuple key{event.pattern, event.active, kind, phase};
        if (shape.key == key) return shape;

        shape = {.key = key};
        for (const MemorySpace space : {MemorySpace::global, MemorySpace::shared})
            shape.costs[static_cast<size_t>(space)] =
                cost_of(request_of(launch_, event, site, space), access.merge);
        for (const uint64_t delta : launch_.patterns[event.pattern]) {
            shape.lowest = std::min(shape.lowest, static_cast<int64_t>(delta));
            shape.highest = std::max(shape.highest, static_cast<int64_t>(delta));
        }
        return shape;
    }

private:
    const Launch& launch_;
    std::vector<Shape> cache_ = std::vector<Shape>(4096);
};

class BoundsCheck {
public:
    explicit BoundsCheck(const Launch& launch) : launch_(launch), latest_(launch.sites.size()) {}

    void check(const AccessAt& at, const Shapes::Shape& shape) {
        const Event& event = launch_.events[at.event];
        const Site& site = launch_.sites[at.site];
        const uint64_t first = event.address() + site.access.offset;
        // How much a cp.async reads is not recorded, and may be less than it copies.
        const bool may_be_cut = site.access.route == Route::async_copy && site.access.operation == Operation::load;
        const auto holds_all = [&](const Region* region) {
            return region != nullptr && region->contains(first + shape.lowest, site.access.bytes) &&
                   region->contains(first + shape.highest, site.access.bytes);
        };
        const Region*& latest = latest_[at.site];
        if (holds_all(latest)) return;
        for_each_lane(event.active, [&](uint32_t lane) {
            const uint64_t address = without_rank(first + launch_.patterns[event.pattern][lane]);
            const Region* region = region_for(launch_, site, address);
            if (region == nullptr) return;
            if (region->contains(address, may_be_cut ? 1 : site.access.bytes)) {
                latest = region;
            } else {
                ++found_.try_emplace(at.site, Overrun{at, lane, address, region}).first->second.count;
            }
        });
    }

    std::vector<Overrun> overruns() const {
        std::vector<Overrun> all;
        for (const auto& [site, overrun] : found_) {
            // A pointer may be biased, as for an array counted from 1, and so seem to belong to its neighbour.
            const auto holds = [&](const Region& other) {
                return other.contains(overrun.address, launch_.sites[site].access.bytes);
            };
            if (latest_[site] != nullptr || is_shared(overrun.address) ||
                std::ranges::none_of(launch_.regions, holds))
                all.push_back(overrun);
        }
        return all;
    }

private:
    const Launch& launch_;
    std::vector<const Region*> latest_;  ///< by site, the region of its latest access that was within bounds
    std::map<uint32_t, Overrun> found_;
};

}  // namespace

void Traffic::offer(const RequestCost& cost, const AccessAt& where) {
    const auto rank = [](const RequestCost& one) {
        return std::pair(one.units - one.fewest_units, one.bytes_used);
    };
    if (example && rank(cost) <= rank(example_cost)) return;
    example = where;
    example_cost = cost;
}

void Traffic::add(const RequestCost& cost, const AccessAt& where) {
    ++requests;
    units += cost.units;
    fewest_units += cost.fewest_units;
    bytes_used += cost.bytes_used;
    offer(cost, where);
}

void Traffic::add(const Traffic& other) {
    requests += other.requests;
    units += other.units;
    fewest_units += other.fewest_units;
    bytes_used += other.bytes_used;
    if (other.example) offer(other.example_cost, *other.example);
}

bool Traffic::is_wasteful(MemorySpace space) const {
    // A two-way conflict in one request of four. An access without conflicts takes exactly the fewest passes.
    constexpr double kWastefulPasses = 1.25;
    // A row that is only out of line with the sectors touches one more than it needs, which is at most 1.5 times as
    // many unless the row is tiny. A stride of two elements touches twice as many.
    constexpr double kWastefulSectors = 1.75;
    constexpr uint64_t kLeastExtraSectors = 2;
    const double ratio = share(units, fewest_units);
    if (space == MemorySpace::shared) return ratio >= kWastefulPasses;
    return ratio >= kWastefulSectors && excess() >= kLeastExtraSectors * requests;
}

Traffic MemoryTotals::sum(const Launch& launch, MemorySpace space, std::optional<Operation> operation,
                          std::optional<Route> route) const {
    Traffic total;
    for (size_t site = 0; site < sites.size(); ++site) {
        const Site& place = launch.sites[site];
        if ((!operation || operation_in(place, space) == *operation) && (!route || place.access.route == *route))
            total.add(at(site, space));
    }
    return total;
}

bool may_have_missed(const Launch& launch, MemorySpace space, Operation operation) {
    if (launch.has_note("note.unseen-addresses")) return true;
    return space == MemorySpace::global ? launch.has_note("note.unseen-texels")
                                        : operation == Operation::load && launch.has_note("note.unseen-tiles");
}

MemoryTotals tally_memory(const Launch& launch) {
    MemoryTotals totals{std::vector<std::array<Traffic, 2>>(launch.sites.size()), {}};
    if (launch.level < ProbeLevel::memory) return totals;
    Shapes shapes(launch);
    BoundsCheck bounds(launch);
    for (size_t warp = 0; warp < launch.warps.size(); ++warp) {
        for_each_access(launch, warp, [&](const AccessAt& at) {
            if (launch.sites[at.site].kind == SiteKind::copy) {
                for (const MemorySpace space : {MemorySpace::global, MemorySpace::shared}) {
                    if (const RequestCost cost = cost_at(launch, at, space); cost.units > 0)
                        totals.sites[at.site][static_cast<size_t>(space)].add(cost, at);
                }
                return;
            }
            const Shapes::Shape& shape = shapes.of(launch.events[at.event], at.site);
            for (size_t space = 0; space < 2; ++space) {
                if (shape.costs[space].units > 0) totals.sites[at.site][space].add(shape.costs[space], at);
            }
            bounds.check(at, shape);
        });
    }
    totals.overruns = bounds.overruns();
    return totals;
}

}  // namespace ww
