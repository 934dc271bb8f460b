#include <utility>

#include "analysis/stretches.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

TEST(Stretches, ShowEachPathWithItsLineAndThenTheWholeWarp) {
    const Capture capture = simulated({.target = "diverge_even_odd", .launch = {.block = "64", .n = "128"}});
    const Launch& launch = capture.launches[0];
    std::vector<std::pair<LaneMask, uint32_t>> paths;
    Cycles reached = launch.warps[0].start;
    for (const Stretch& stretch : stretches_of(launch, 0)) {
        EXPECT_EQ(stretch.start, std::exchange(reached, stretch.end));
        if (const auto site = stretch.site) paths.emplace_back(stretch.running, launch.sites[*site].where.line);
    }
    EXPECT_EQ(reached, launch.warps[0].end);
    EXPECT_THAT(paths, ElementsAre(std::pair(0xAAAAAAAA, 11), std::pair(0x55555555, 9), std::pair(kAllLanes, 13)));
}

TEST(Stretches, TellTheLaneStatesApart) {
    const Capture capture = simulated({.target = "vector_add", .launch = {.grid = "3", .block = "4", .n = "10"}});
    const Stretch last = stretches_of(capture.launches[0], 2).back();
    EXPECT_EQ(last.state_of(1), LaneState::running);
    EXPECT_EQ(last.state_of(2), LaneState::exited);
    EXPECT_EQ(last.state_of(4), LaneState::absent);
}

TEST(Stretches, WhatWasDroppedIsUnknownAndNotFilledIn) {
    const Capture capture = simulated({.target = "collatz", .probes = {.buffer_bytes = 320}});
    EXPECT_TRUE(stretches_of(capture.launches[0], 3).back().unknown);
}

}  // namespace
}  // namespace ww::test
