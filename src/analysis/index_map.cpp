#include "analysis/index_map.hpp"

#include <algorithm>
#include <utility>

namespace ww {
namespace {

/// A thread's index in the whole grid, along each axis.
using Position = std::array<int64_t, 3>;

class IndexMapper {
public:
    IndexMapper(const Launch& launch, const AccessAt& example)
        : launch_(launch), site_(launch.sites[example.site]) {
        const MemoryRequest request =
            request_of(launch, launch.events[example.event], example.site, MemorySpace::global);
        map_.region = region_for(launch, site_, request.addresses[first_lane(request.lanes)]);
        map_.operation = site_.access.operation;
    }

    IndexMap build(size_t near) {
        if (map_.region == nullptr) return map_;
        map_.length = static_cast<int64_t>(map_.region->bytes / site_.access.bytes);
        choose_blocks(near);
        for (const size_t block : blocks_) collect(block);
        find_rule();
        for (const Visit& visit : visits_) place(visit);
        if (is_linear_ && steps_[2] == 0) place_the_idle();
        return std::move(map_);
    }

private:
    struct Visit {
        size_t block = 0;
        uint32_t thread = 0;
        int64_t element = 0;
    };

    static constexpr size_t kMostVisits = 1 << 19;

    Position position_of(size_t block, uint32_t thread) const {
        const LaunchShape& shape = launch_.shape;
        const Dim3 outer = shape.grid.index_of(launch_.blocks[block].index);
        const Dim3 inner = shape.block.index_of(thread);
        Position position{};
        for (int axis = 0; axis < 3; ++axis)
            position[axis] = int64_t{outer[axis]} * shape.block[axis] + inner[axis];
        return position;
    }

    void choose_blocks(size_t near) {
        const Position centre = position_of(near, 0);
        const int64_t reach = launch_.shape.grid.rank() == 1 ? 4096 : 128;
        const bool is_small = launch_.shape.threads() <= 1 << 16;
        blocks_.push_back(near);
        for (size_t block = 0; block < launch_.blocks.size(); ++block) {
            if (block == near || !launch_.blocks[block].has_events) continue;
            const Position position = position_of(block, 0);
            const bool is_near = std::abs(position[0] - centre[0]) <= reach &&
                                 std::abs(position[1] - centre[1]) <= reach && position[2] == centre[2];
            if (is_small || is_near || block == 0) blocks_.push_back(block);
        }
        map_.covers_launch = blocks_.size() == launch_.shape.blocks() && launch_.dropped_events == 0;
    }

    void collect(size_t block) {
        const uint32_t warps = launch_.shape.warps_per_block();
        std::vector<uint64_t> counts(size_t{warps} * kWarpSize);
        for (uint32_t w = 0; w < warps; ++w) {
            for_each_access(launch_, block * warps + w, [&](const AccessAt& at) {
                const Site& site = launch_.sites[at.site];
                if (site.access.operation != map_.operation ||
                    (site.access.region != Access::kNoRegion &&
                     &launch_.regions[site.access.region] != map_.region))
                    return;
                const MemoryRequest request =
                    request_of(launch_, launch_.events[at.event], at.site, MemorySpace::global);
                for_each_lane(request.lanes, [&](uint32_t lane) {
                    if (region_for(launch_, site, request.addresses[lane]) != map_.region) return;
                    const Visit visit{
                        block, w * kWarpSize + lane,
                        static_cast<int64_t>(request.addresses[lane] - map_.region->base) / site_.access.bytes};
                    if (counts[visit.thread]++ == 0)
                        first_elements_[position_of(block, visit.thread)] = visit.element;
                    map_.covers_launch &= visits_.size() < kMostVisits;
                    if (visits_.size() < kMostVisits && std::abs(visit.element) < int64_t{1} << 48)
                        visits_.push_back(visit);
                });
            });
        }
        map_.most_per_thread = std::max(map_.most_per_thread, std::ranges::max(counts));
    }

    /// Sees whether each thread's first element is `origin_` plus a step for each axis, and whether they make rows.
    void find_rule() {
        if (first_elements_.empty()) return;
        const auto [start, element] = *first_elements_.begin();
        double origin = static_cast<double>(element);
        for (int axis = 0; axis < 3; ++axis) {
            Position next = start;
            ++next[axis];
            if (const auto found = first_elements_.find(next); found != first_elements_.end())
                steps_[axis] = found->second - element;
            origin -= static_cast<double>(steps_[axis]) * static_cast<double>(start[axis]);
        }
        constexpr double kLargest = 1e9;
        if (std::abs(origin) > kLargest || std::ranges::any_of(steps_, [](int64_t step) {
                return std::abs(static_cast<double>(step)) > kLargest;
            }))
            return;
        origin_ = static_cast<int64_t>(origin);
        is_linear_ = std::ranges::all_of(
            first_elements_, [&](const auto& entry) { return element_at(entry.first) == entry.second; });

        map_.swaps_axes = steps_[1] == 1 && steps_[0] > 1;
        const int64_t pitch = map_.swaps_axes ? steps_[0] : (steps_[0] <= 1 ? steps_[1] : 0);
        if (pitch > 1 && pitch < map_.length) map_.width = pitch;
        map_.is_volume = steps_[2] > 1 && steps_[2] < map_.length;
        if (map_.is_volume) map_.width = steps_[2];
        map_.swaps_axes &= map_.width > 0;
    }

    int64_t element_at(const Position& position) const {
        return origin_ + steps_[0] * position[0] + steps_[1] * position[1] + steps_[2] * position[2];
    }

    IndexMap::Place place_of(int64_t element) const {
        return map_.width == 0 || element < 0 ? IndexMap::Place{0, element}
                                              : IndexMap::Place{element / map_.width, element % map_.width};
    }

    void place(const Visit& visit) {
        const IndexMap::Place where = place_of(visit.element);
        const auto kind = map_.holds(where) ? IndexMap::Cell::Kind::handled : IndexMap::Cell::Kind::overrun;
        IndexMap::Cell& cell =
            map_.cells.try_emplace(where, IndexMap::Cell{kind, visit.block, visit.thread}).first->second;
        const bool is_another = cell.block != visit.block || cell.thread != visit.thread;
        if (std::pair(visit.block, visit.thread) < std::pair(cell.block, cell.thread))
            cell = {kind, visit.block, visit.thread, true};
        cell.is_shared |= is_another;
    }

    void place_the_idle() {
        for (const size_t block : blocks_) {
            if (std::ranges::any_of(launch_.warps_of(block), &Warp::truncated)) continue;
            for (uint32_t thread = 0; thread < launch_.shape.threads_per_block(); ++thread) {
                Position position = position_of(block, thread);
                if (first_elements_.contains(position)) continue;
                // In a matrix, a thread past the end of its row belongs beside that row, not in the next one.
                const int64_t along_row = map_.width == 0 ? 0
                                                          : std::exchange(position[map_.swaps_axes ? 1 : 0], 0) *
                                                                steps_[map_.swaps_axes ? 1 : 0];
                IndexMap::Place where = place_of(element_at(position));
                where.column += along_row;
                if (map_.holds(where)) continue;
                ++map_.turned_away;
                map_.cells.try_emplace(where, IndexMap::Cell{IndexMap::Cell::Kind::turned_away, block, thread});
            }
        }
    }

    const Launch& launch_;
    const Site& site_;
    IndexMap map_;
    std::vector<size_t> blocks_;
    std::vector<Visit> visits_;
    std::map<Position, int64_t> first_elements_;
    Position steps_{};
    int64_t origin_ = 0;
    bool is_linear_ = false;
};

}  // namespace

IndexMap map_indices(const Launch& launch, const AccessAt& example, size_t block) {
    return IndexMapper(launch, example).build(block);
}

}  // namespace ww
