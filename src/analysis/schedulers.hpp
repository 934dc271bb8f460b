#pragma once

#include <array>

#include "analysis/analysis.hpp"

// One SM's warps and schedulers. When a warp lived, which of its lanes ran and when it waited at a barrier are
// recorded. Its scheduler, how long its loads took and which issue slots it had are modelled.
namespace ww {

inline constexpr uint32_t kSchedulersPerSm = 4;

/// The FP32 cores behind one scheduler. With 16, a warp's instruction takes two cycles.
uint32_t cores_per_scheduler(const Device& device);

/// Of `launch.warps[warp]`. On a GPU it is taken to follow from the warp's hardware slot.
uint32_t scheduler_of(const Analysis& analysis, size_t warp);

struct WarpSpell {
    enum class Kind : uint8_t { ready, loading, at_barrier, unknown };

    double start = 0;  ///< in cycles
    double end = 0;
    Kind kind = Kind::ready;
    LaneMask lanes = 0;  ///< that run

    bool can_issue() const { return kind == Kind::ready || kind == Kind::unknown; }
};

struct ResidentWarp {
    size_t position = 0;  ///< in Launch::warps
    uint32_t row = 0;     ///< that no other warp of its scheduler has while it lives
    std::vector<WarpSpell> spells;
};

struct IssueSlot {
    const ResidentWarp* warp = nullptr;  ///< null if nothing is issued
    LaneMask lanes = 0;
};

struct Scheduler {
    std::vector<ResidentWarp> warps;
    uint32_t rows = 0;
    double issue_rate = 0;  ///< instructions per cycle, of each warp that can issue

    /// `count` equal slots from `start` on. Each goes to one warp, so that each has its share in the long run.
    std::vector<IssueSlot> slots(double start, double length, size_t count) const;
};

/// The SM that ran a block, while it did.
struct SmInterior {
    SmInterior(const Analysis& analysis, size_t block);

    size_t around = 0;  ///< that block's position in Launch::blocks
    uint16_t sm = 0;
    std::array<Scheduler, kSchedulersPerSm> schedulers;
    uint32_t resident = 0;  ///< warps, at most
    bool knows_loads = false;
    double busy = 0;     ///< the share of the issue slots that are used, in the schedulers that have a warp
    double loading = 0;  ///< the share of the warps' time
};

}  // namespace ww
