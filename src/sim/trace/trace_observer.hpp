#pragma once

#include <array>

#include "sim/cost/cost_observer.hpp"
#include "sim/trace/block_trace.hpp"
#include "sim/trace/trace_plan.hpp"

namespace ww::sim {

/// Records one block's events, which must be just what the probes would.
class TraceObserver final : public Observer {
public:
    /// `cost` gives events their stamps, and so must be told of everything first. `trace` says what to keep.
    TraceObserver(const TracePlan& plan, const CostObserver& cost, const LaunchShape& shape, BlockTrace trace);

    /// Once the block has finished.
    BlockTrace take();

    void reached(const Group& group, const Run& run) override;
    void accessing(const Group& group, const Op& op, const Addresses& addresses) override;
    void ran(const Group& group, const Run& run, LaneMask chosen) override;
    void executed(const Group& group, const Op& op) override;
    void copying(const Group& group, const Transfer& transfer) override;

    // In trace_of_waiting.cpp.
    void opened(uint32_t barrier, std::span<const uint32_t> waiting_warps) override;
    void passed(uint32_t warp, Gate gate) override;

private:
    /// The lanes that each lane of a warp last ran with.
    struct Company {
        std::array<LaneMask, kWarpSize> of_lane{};
        LaneMask latest = 0;
    };

    /// A wait that has begun.
    struct Wait {
        uint32_t site = 0;
        LaneMask lanes = 0;
        uint32_t begun = 0;  ///< the position of its first event
        uint32_t object = 0;
    };

    struct WarpWaits {
        std::vector<Wait> at_barrier;
        std::array<Wait, kWarpSize> of_lane{};  ///< in a loop, or at any other wait
        LaneMask polling = 0;
        LaneMask unasked = 0;  ///< of those, the lanes that have yet to poll
    };

    WarpWaits& waits_of(uint32_t warp);
    uint32_t mark_wait(uint32_t warp);
    void begin_wait(const Group& group, const Run& run);
    void end_wait(uint32_t warp, const Wait& wait);
    void end_polling(const Group& group, const Run& run, LaneMask chosen);
    void record_synchronization(const Group& group, const Op& op);
    void record_signal(const Group& group, const Op& op, uint32_t site);
    void arrive_at_named_barrier(const Group& group, const Op& op, uint32_t site);

    UntimedEvent stamped(uint32_t warp, uint32_t site, LaneMask lanes, uint64_t detail) const;
    bool record(uint32_t warp, uint32_t site, LaneMask lanes, uint64_t detail = 0);
    void record_values(uint32_t warp, uint32_t site, LaneMask lanes, const Addresses& values, Cycles delay);
    void record_end(const Group& group, const Run& run, LaneMask chosen);
    void record_rendezvous(const Group& group, const Op& op);
    bool regroup(uint32_t warp, LaneMask lanes);

    const TracePlan& plan_;
    const CostObserver& cost_;
    BlockTrace trace_;
    uint64_t recorded_ = 0;
    std::vector<Company> companies_;  ///< empty unless paths are recorded
    PatternTable patterns_;
    std::vector<WarpWaits> waits_;  ///< empty until there is one
};

}  // namespace ww::sim
