#include "analysis/analysis.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

TEST(Schedule, CountsWavesAndTheTail) {
    const Capture capture =
        simulated({.target = "fma", .launch = {.grid = "17", .block = "32"}, .sms = 4, .blocks_per_sm = 2});
    const Analysis analysis(capture, 0);
    const Schedule& schedule = analysis.schedule;
    EXPECT_EQ(schedule.sms.size(), 4U);
    EXPECT_EQ(schedule.wave_size, 8U);
    EXPECT_EQ(schedule.wave_starts.size(), 3U);
    EXPECT_EQ(schedule.tail_blocks, 1U);
    EXPECT_EQ(schedule.most_tracks, 2U);
    EXPECT_FALSE(schedule.starved);
}

TEST(Schedule, SumsTheTimeOfVeryManyBlocks) {
    const Capture capture =
        simulated({.target = "copy", .launch = {.block = "32", .n = "80000"}, .sms = 2, .blocks_per_sm = 3});
    const Schedule schedule = make_schedule(capture.device, capture.launches[0]);
    const SmSchedule& sm = schedule.sms[1];
    ASSERT_EQ(sm.resident_before.size(), kTimeBins + 1);
    const Nanoseconds half{schedule.span.count / 2};
    double time = 0;
    for (const Track& track : sm.tracks) {
        for (const Stay& stay : track) time += (std::min(stay.end, half) - std::min(stay.start, half)).count;
    }
    EXPECT_NEAR(sm.resident_before[kTimeBins / 2], time / schedule.span.count * kTimeBins, 0.01);
}

}  // namespace
}  // namespace ww::test
