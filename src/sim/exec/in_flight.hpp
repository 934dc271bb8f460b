#pragma once

#include <functional>
#include <vector>

#include "sim/program/op.hpp"

namespace ww::sim {

/// Copies of one kind that a warp's lanes have begun, in the groups that each lane has committed them in. None
/// lands before it is waited for, or its warp ends.
class CopyGroups {
public:
    /// Called for some of its lanes at a time.
    using Landing = std::function<void(LaneMask)>;

    void add(LaneMask lanes, Landing land) { copies_.push_back({lanes, begun_++, committed_, std::move(land)}); }

    void commit(LaneMask lanes) {
        for_each_lane(lanes, [&](uint32_t lane) { ++committed_[lane]; });
    }

    /// Lands all but the lanes' latest `groups_left` groups.
    void wait(LaneMask lanes, uint32_t groups_left) {
        land_if([&](const Copy& copy, uint32_t lane) { return committed_[lane] - copy.groups[lane] > groups_left; },
                lanes);
    }

    /// How many have been begun.
    uint64_t count() const { return begun_; }

    /// Lands the lanes' part of the first `count`, committed or not.
    void land_first(uint64_t count, LaneMask lanes) {
        land_if([&](const Copy& copy, uint32_t /*lane*/) { return copy.number < count; }, lanes);
    }

    void clear() { copies_.clear(); }

private:
    using Counts = std::array<uint32_t, kWarpSize>;

    struct Copy {
        LaneMask lanes = 0;  ///< that have yet to land
        uint64_t number = 0;
        Counts groups{};
        Landing land;
    };

    void land_if(const auto& is_due, LaneMask lanes) {
        if (copies_.empty()) return;
        for (Copy& copy : copies_) {
            LaneMask due = 0;
            for_each_lane(copy.lanes & lanes, [&](uint32_t lane) { due |= is_due(copy, lane) ? 1U << lane : 0; });
            copy.lanes &= ~due;
            if (due != 0) copy.land(due);
        }
        std::erase_if(copies_, [](const Copy& copy) { return copy.lanes == 0; });
    }

    std::vector<Copy> copies_;
    Counts committed_{};
    uint64_t begun_ = 0;
};

}  // namespace ww::sim
