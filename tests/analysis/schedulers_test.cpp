#include "analysis/schedulers.hpp"

#include "support/common.hpp"

namespace ww::test {
namespace {

TEST(Schedulers, MoreWarpsFillTheSlotsThatLoadsLeave) {
    const Capture few = simulated({.target = "load_and_work", .launch = {.block = "128", .n = "16K"}});
    const Capture many = simulated({.target = "load_and_work", .launch = {.block = "1024", .n = "16K"}});
    const Analysis a(few, 0);
    const Analysis b(many, 0);
    const SmInterior exposed(a, 0);
    const SmInterior hidden(b, 0);
    EXPECT_EQ(exposed.resident, 4U);
    EXPECT_EQ(hidden.schedulers[3].rows, 8U);
    EXPECT_GT(exposed.loading, 0.4);
    EXPECT_LT(exposed.busy, 0.2);
    EXPECT_GT(hidden.busy, 0.7);
}

TEST(Schedulers, SlotsGoOnlyToWarpsThatCanIssueAndAddUpToTheirInstructions) {
    for (const char* target : {"load_and_work", "straggler", "block_sum"}) {
        const Capture capture = simulated({.target = target});
        const Analysis analysis(capture, 0);
        const Launch& launch = analysis.launch;
        const SmInterior interior(analysis, 0);
        const double start = launch.start_of(0).real();
        double used = 0;
        for (const Scheduler& scheduler : interior.schedulers) {
            const auto slots =
                scheduler.slots(start, 1, static_cast<size_t>((launch.end_of(0) - launch.start_of(0)).count));
            for (size_t i = 0; i < slots.size(); ++i) {
                if (slots[i].warp == nullptr) continue;
                ++used;
                const double time = start + static_cast<double>(i);
                const auto is_ready = [&](const WarpSpell& spell) {
                    return spell.can_issue() && spell.start < time + 1 && time < spell.end;
                };
                ASSERT_TRUE(std::ranges::any_of(slots[i].warp->spells, is_ready)) << target << " " << time;
            }
        }
        const double instructions = share(launch.workload.of(Total::instructions), launch.shape.blocks());
        EXPECT_LE(used, instructions + kSchedulersPerSm) << target;
        EXPECT_GT(used, instructions / 2) << target;
    }
}

TEST(Schedulers, AThirtyThirdThreadTakesSlotsOfItsOwn) {
    const Capture capture = simulated({.target = "fma", .launch = {.grid = "1", .block = "33"}});
    const Analysis analysis(capture, 0);
    const SmInterior interior(analysis, 0);
    std::map<LaneMask, int> slots;
    for (const Scheduler& scheduler : interior.schedulers) {
        for (const IssueSlot& slot : scheduler.slots(0, 10, 900)) ++slots[slot.lanes];
    }
    EXPECT_GT(slots[1], 100);
    EXPECT_NEAR(slots[1], slots[kAllLanes], 2);
}

TEST(Schedulers, FollowTheSlotsOfAMeasuredRun) {
    const Capture capture = committed("straggler");
    const Analysis analysis(capture, 0);
    for (size_t warp = 0; warp < analysis.launch.warps.size(); ++warp)
        EXPECT_EQ(scheduler_of(analysis, warp), analysis.launch.warps[warp].slot % 4U);
    EXPECT_FALSE(SmInterior(analysis, 0).knows_loads);
}

}  // namespace
}  // namespace ww::test
