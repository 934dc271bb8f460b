#include "analysis/index_map.hpp"

#include <algorithm>
#include <utility>

#include "analysis/stretches.hpp"

namespace ww {
namespace {

int64_t floor_quotient(int64_t value, int64_t divisor) { return value / divisor - (value % divisor < 0 ? 1 : 0); }

class IndexMapper {
public:
    IndexMapper(const Launch& launch, IndexMap& map, uint32_t element_bytes)
        : launch_(launch), map_(map), size_(element_bytes), threads_(launch.shape.threads_per_block()) {
        map_.length = static_cast<int64_t>(map_.region->bytes / size_);
    }

    void build(uint32_t near) {
        std::vector<uint32_t> blocks;
        for (uint32_t block = 0; block < launch_.blocks.size(); ++block) {
            if (launch_.blocks[block].has_events) blocks.push_back(block);
        }
        choose_detailed(blocks, near);
        map_.covers_launch = launch_.has_every_event() && !launch_.has_unseen_accesses();
        std::ranges::stable_sort(blocks, {}, [&](uint32_t block) {
            return std::pair(!is_detailed(block), std::abs(int64_t{block} - near));
        });
        for (const uint32_t block : blocks) {
            const bool has_room = visits_ < kMostVisits && map_.owners.capacity() < 2 * kMostVisits;
            map_.covers_launch &= has_room;
            if (has_room || block == near) collect(block);
        }
        std::ranges::sort(map_.touches);
        map_.touches.erase(std::ranges::unique(map_.touches).begin(), map_.touches.end());
        map_.owners.for_each([&](int64_t element, const Owners::Owner& owner) {
            map_.reached.include(element);
            if (!map_.holds(element)) return;
            ++map_.used;
            map_.shared += owner.is_shared ? 1 : 0;
            map_.shared_by_blocks += owner.is_shared_by_blocks ? 1 : 0;
        });
        if (!map_.matrix || map_.matrix->layer_rows == 0) place_the_idle();
    }

private:
    static constexpr uint64_t kMostVisits = 2'200'000;
    static constexpr size_t kMostTouchesOfBlock = 1 << 18;
    static constexpr size_t kMostFirsts = 1 << 16;
    static constexpr int64_t kNoElement = INT64_MIN;
    /// An address further from the buffer is no index, and sums of these stay far from overflow.
    static constexpr int64_t kFurthest = int64_t{1} << 40;

    /// A thread's blockIdx, and then its threadIdx.
    using Position = std::array<int64_t, 6>;

    bool is_detailed(uint32_t block) const { return std::ranges::binary_search(map_.detailed_blocks, block); }

    void choose_detailed(const std::vector<uint32_t>& blocks, uint32_t near) {
        constexpr size_t kAllUpTo = 6;
        constexpr uint64_t kFewThreads = 1024;
        constexpr size_t kLeading = 3;
        const bool takes_all = blocks.size() <= kAllUpTo || launch_.shape.threads() <= kFewThreads;
        for (size_t i = 0; i < blocks.size(); ++i) {
            if (takes_all || i < kLeading || blocks[i] == near) map_.detailed_blocks.push_back(blocks[i]);
        }
    }

    /// Says whether the thread is the first to use it.
    bool claim(const Touch& touch, uint16_t parts) {
        Owners::Owner& owner = map_.owners.at(touch.element);
        const bool is_first = owner.parts == 0;
        if (!is_first && (owner.parts & parts) != 0) {
            owner.is_shared = owner.is_shared || owner.block != touch.block || owner.thread != touch.thread;
            owner.is_shared_by_blocks = owner.is_shared_by_blocks || owner.block != touch.block;
        }
        if (is_first ||
            std::pair(touch.block, touch.thread) < std::pair<uint32_t, uint32_t>(owner.block, +owner.thread)) {
            owner.block = touch.block;
            owner.thread = touch.thread % (1U << 14);
        }
        owner.parts |= parts;
        return is_first;
    }

    template <class Visit>
    void for_each_element(uint64_t address, uint32_t bytes, Visit&& visit) const {
        constexpr int64_t kParts = 16;
        const auto offset = static_cast<int64_t>(address - map_.region->base);
        if (offset > kFurthest || offset < -kFurthest) return;
        int64_t element = floor_quotient(offset, size_);
        if (bytes == size_ && element * size_ == offset) return visit(element, UINT16_MAX);
        for (int64_t from = offset - element * size_, to = from + bytes; to > 0; to -= size_, from = 0) {
            const int64_t low = from * kParts / size_;
            const int64_t high = std::max(std::min(to, size_) * kParts / size_, low + 1);
            visit(element++, static_cast<uint16_t>((1U << high) - (1U << low)));
        }
    }

    void collect(uint32_t block) {
        const uint32_t warps = launch_.shape.warps_per_block();
        const size_t most_touches = is_detailed(block) ? map_.touches.size() + kMostTouchesOfBlock : 0;
        std::vector<uint64_t> counts(size_t{warps} * kWarpSize);
        std::vector<int64_t> firsts(counts.size(), kNoElement);
        for (uint32_t w = 0; w < warps; ++w) {
            for_each_access(launch_, size_t{block} * warps + w, [&](const AccessAt& at) {
                const Site& site = launch_.sites[at.site];
                const bool is_bound = site.access.region != Access::kNoRegion;
                if ((site.access.operation == Operation::load) != (map_.operation == Operation::load) ||
                    (is_bound && &launch_.regions[site.access.region] != map_.region))
                    return;
                const MemoryRequest request =
                    request_of(launch_, launch_.events[at.event], at.site, MemorySpace::global);
                for_each_lane(request.lanes, [&](uint32_t lane) {
                    if (!is_bound && region_for(launch_, site, request.addresses[lane]) != map_.region) return;
                    const uint32_t thread = w * kWarpSize + lane;
                    for_each_element(request.addresses[lane], request.bytes, [&](int64_t element, uint16_t parts) {
                        ++visits_;
                        counts[thread] += claim({block, thread, element}, parts) ? 1 : 0;
                        if (firsts[thread] == kNoElement) firsts[thread] = element;
                        if (map_.touches.size() < most_touches) map_.touches.push_back({block, thread, element});
                    });
                });
            });
            const LaneMask away = turned_away(launch_, size_t{block} * warps + w);
            for_each_lane(away, [&](uint32_t lane) {
                map_.turned_away += firsts[w * kWarpSize + lane] == kNoElement ? 1 : 0;
            });
        }
        map_.working_threads += firsts.size() - std::ranges::count(firsts, kNoElement);
        map_.most_per_thread = std::max(map_.most_per_thread, std::ranges::max(counts));
        if (firsts_.size() * threads_ < kMostFirsts) firsts_.emplace(block, std::move(firsts));
    }

    Position position_of(uint32_t block, uint32_t thread) const {
        const Dim3 outer = launch_.shape.grid.index_of(launch_.blocks[block].index);
        const Dim3 inner = launch_.shape.block.index_of(thread);
        return {outer.x, outer.y, outer.z, inner.x, inner.y, inner.z};
    }

    template <class Visit>
    void for_each_thread(Visit&& visit) const {
        for (const auto& [block, firsts] : firsts_) {
            for (uint32_t thread = 0; thread < threads_; ++thread) visit(Touch{block, thread, firsts[thread]});
        }
    }

    /// Where the steps lead from the origin; nothing if it takes one that is not known.
    std::optional<IndexMap::Place> predict(const Position& position) const {
        IndexMap::Place place = origin_place_;
        for (size_t axis = 0; axis < position.size(); ++axis) {
            const int64_t distance = position[axis] - origin_[axis];
            if (distance == 0) continue;
            const std::optional<IndexMap::Place>& step = steps_[axis];
            if (!step ||
                saturating_mul(std::abs(distance), std::abs(step->row) + std::abs(step->column)) > kFurthest)
                return std::nullopt;
            place = {place.row + distance * step->row, place.column + distance * step->column};
        }
        return place;
    }

    /// Whether each thread's first element is one thread's, plus a step for each axis of blockIdx and threadIdx.
    bool find_steps() {
        bool has_origin = false;
        for_each_thread([&](const Touch& first) {
            if (first.element == kNoElement) return;
            const Position position = position_of(first.block, first.thread);
            const IndexMap::Place place = map_.place_of(first.element);
            if (!std::exchange(has_origin, true)) {
                origin_ = position;
                origin_place_ = place;
            }
            int changed = 0;
            size_t axis = 0;
            for (size_t i = 0; i < position.size(); ++i) {
                if (position[i] != origin_[i] && changed++ == 0) axis = i;
            }
            const int64_t distance = position[axis] - origin_[axis];
            if (changed == 1 && !steps_[axis])
                steps_[axis] = {(place.row - origin_place_.row) / distance,
                                (place.column - origin_place_.column) / distance};
        });
        bool fits = has_origin;
        for_each_thread([&](const Touch& first) {
            if (!fits || first.element == kNoElement) return;
            const auto place = predict(position_of(first.block, first.thread));
            fits = !place || *place == map_.place_of(first.element);
        });
        return fits;
    }

    void place_the_idle() {
        if (!find_steps()) return;
        map_.swaps_axes = steps_[3] == IndexMap::Place{1, 0} && steps_[4] == IndexMap::Place{0, 1};
        for_each_thread([&](const Touch& idle) {
            if (idle.element != kNoElement) return;
            const size_t warp = size_t{idle.block} * launch_.shape.warps_per_block() + idle.thread / kWarpSize;
            const auto place = predict(position_of(idle.block, idle.thread));
            if (!place || launch_.warps[warp].truncated || map_.holds(map_.element_at(*place).value_or(-1))) return;
            map_.outside.try_emplace(*place, Touch{idle.block, idle.thread});
            // Those that left at the first branch are counted already.
            map_.turned_away += has_lane(turned_away(launch_, warp), idle.thread % kWarpSize) ? 0 : 1;
        });
    }

    const Launch& launch_;
    IndexMap& map_;
    int64_t size_;
    uint32_t threads_;
    uint64_t visits_ = 0;
    std::map<uint32_t, std::vector<int64_t>> firsts_;  ///< by block, each thread's first element
    Position origin_{};
    IndexMap::Place origin_place_;
    std::array<std::optional<IndexMap::Place>, 6> steps_;
};

}  // namespace

void Interval::include(int64_t value) {
    *this = length() == 0 ? Interval{value, value + 1} : Interval{std::min(from, value), std::max(to, value + 1)};
}

Interval Interval::around(Interval focus, int64_t size) const {
    size = std::min(size, length());
    const int64_t start = std::clamp(focus.from - (size - focus.length()) / 2, from, to - size);
    return {start, start + size};
}

const Owners::Owner* Owners::find(int64_t element) const {
    const auto page = pages_.find(element >> kPageBits);
    if (page == pages_.end()) return nullptr;
    const Owner& owner = page->second[element & ((1 << kPageBits) - 1)];
    return owner.parts == 0 ? nullptr : &owner;
}

Owners::Owner& Owners::at(int64_t element) {
    const int64_t number = element >> kPageBits;
    if (std::exchange(last_number_, number) != number) last_page_ = &pages_[number];
    return (*last_page_)[element & ((1 << kPageBits) - 1)];
}

IndexMap::Place IndexMap::place_of(int64_t element) const {
    if (!matrix) return {0, element};
    const int64_t row = floor_quotient(element, columns());
    return {row, element - row * columns()};
}

std::optional<int64_t> IndexMap::element_at(Place place) const {
    if (!matrix) return place.column;
    if (place.column < 0 || place.column >= columns()) return std::nullopt;
    return static_cast<int64_t>(static_cast<uint64_t>(place.row) * matrix->columns) + place.column;
}

std::span<const Touch> IndexMap::touches_of(uint32_t block, uint32_t first, uint32_t end) const {
    return {std::ranges::lower_bound(touches, Touch{block, first, INT64_MIN}),
            std::ranges::lower_bound(touches, Touch{block, end, INT64_MIN})};
}

IndexMap map_indices(const Capture& capture, const Launch& launch, const Region& region, Operation operation,
                     std::optional<values::Matrix> matrix, size_t block) {
    IndexMap map{.region = &region, .operation = operation, .around = block, .matrix = std::move(matrix)};
    IndexMapper(launch, map, values::element_bytes(capture, launch, region)).build(static_cast<uint32_t>(block));
    return map;
}

}  // namespace ww
