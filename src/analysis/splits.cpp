#include "analysis/splits.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace ww {
namespace {

/// A guard has a branch for each border that it tests, and at most this many of them cut one warp.
constexpr size_t kMostNestedGuards = 4;

constexpr bool is_within(LaneMask some, LaneMask all) { return (some & ~all) == 0; }

class SplitReader {
public:
    SplitReader(const Launch& launch, size_t warp)
        : launch_(launch),
          end_(launch.warps[warp].end),
          first_thread_(static_cast<uint32_t>(warp % launch.shape.warps_per_block()) * kWarpSize) {
        for (const Event& event : launch.events_of(launch.warps[warp])) {
            if (!launch.site_of(event).tells_lanes()) continue;
            events_.push_back(&event);
            visitors_[event.site] |= event.active;
        }
    }

    void add_to(std::map<SourceLine, Splits>& lines) const {
        std::map<SourceLine, std::vector<const Event*>> nests;
        for (size_t i = 0; i < events_.size(); ++i) {
            const Event& event = *events_[i];
            const Site& site = launch_.site_of(event);
            const auto line = site.is_branch() && event.diverged() ? lines.find(site.where) : lines.end();
            if (line == lines.end() || line->second.is_ragged) continue;
            add_split(i, line->second);
            line->second.is_ragged |= peels(event, nests[site.where]);
        }
    }

private:
    struct Side {
        LaneMask lanes = 0;
        double alone = 0;  ///< cycles until the sides met again
        double own = 0;    ///< of those, in code that the other side never runs
    };

    /// `nest` has the line's splits that have not closed yet.
    static bool peels(const Event& split, std::vector<const Event*>& nest) {
        std::erase_if(nest, [&](const Event* outer) {
            return !is_within(split.active, outer->taken()) &&
                   !is_within(split.active, outer->active & ~outer->taken());
        });
        const bool repeats = std::ranges::count(nest, split.site, &Event::site) > 0;
        nest.push_back(&split);
        return repeats || nest.size() > kMostNestedGuards;
    }

    /// Whether `side` is all of `active` between two lanes, or in a box of thread indices.
    bool is_compact(LaneMask side, LaneMask active) const {
        const LaneMask run = lowest_lanes(std::bit_width(side)) & ~lowest_lanes(first_lane(side));
        if ((run & active) == side) return true;
        const auto index = [&](uint32_t lane) { return launch_.shape.block.index_of(first_thread_ + lane); };
        LaneMask box = active;
        for (int axis = 0; axis < 3; ++axis) {
            uint32_t least = UINT32_MAX;
            uint32_t most = 0;
            for_each_lane(side, [&](uint32_t lane) {
                least = std::min(least, index(lane)[axis]);
                most = std::max(most, index(lane)[axis]);
            });
            for_each_lane(active, [&](uint32_t lane) {
                if (index(lane)[axis] < least || index(lane)[axis] > most) box &= ~(1U << lane);
            });
        }
        return box == side;
    }

    /// The side that runs longer comes first.
    std::array<Side, 2> sides_of(size_t position) const {
        const Event& split = *events_[position];
        std::array sides{Side{split.active & ~split.taken()}, Side{split.taken()}};
        for (size_t i = position + 1; i < events_.size(); ++i) {
            const Event& event = *events_[i];
            if ((event.active & split.active) == 0) continue;
            auto* side =
                std::ranges::find_if(sides, [&](const Side& one) { return is_within(event.active, one.lanes); });
            if (side == sides.end()) break;
            if (launch_.site_of(event).kind == SiteKind::exit || launch_.site_of(event).waits()) continue;
            const double length = ((i + 1 < events_.size() ? events_[i + 1]->time : end_) - event.time).real();
            side->alone += length;
            if (is_within(visitors_.at(event.site) & split.active, side->lanes)) side->own += length;
        }
        if (sides[1].alone > sides[0].alone) std::swap(sides[0], sides[1]);
        return sides;
    }

    void add_split(size_t position, Splits& line) const {
        const LaneMask active = events_[position]->active;
        const auto [longer, shorter] = sides_of(position);
        const double in_turn = std::min(longer.own, shorter.own);
        // The borders of short rows, in a flat index, leave out a few lanes here and there.
        const bool leaves_out_few = in_turn == 0 && 4 * lane_count(shorter.lanes) <= lane_count(active);
        line.is_ragged = !leaves_out_few && !is_compact(longer.lanes, active) && !is_compact(shorter.lanes, active);
        line.in_turn += in_turn;
        if (line.workers == 0) line.workers = longer.lanes;
    }

    const Launch& launch_;
    Cycles end_;
    uint32_t first_thread_;
    std::vector<const Event*> events_;       ///< those that say which lanes run
    std::map<uint32_t, LaneMask> visitors_;  ///< by site
};

}  // namespace

void add_splits(const Launch& launch, size_t warp, std::map<SourceLine, Splits>& lines) {
    SplitReader(launch, warp).add_to(lines);
}

}  // namespace ww
