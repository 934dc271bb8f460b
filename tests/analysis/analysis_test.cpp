#include "analysis/barriers.hpp"
#include "analysis/comparison.hpp"
#include "analysis/provenance.hpp"
#include "analysis/stretches.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

std::vector<std::string> kinds_found(const Request& request) {
    const Capture capture = simulated(request);
    std::vector<std::string> kinds;
    for (const Finding& finding : Analysis(capture, 0).findings) kinds.push_back(finding.kind);
    return kinds;
}

Comparison compared(const Capture& first, const Capture& second) {
    const Analysis a(first, 0);
    const Analysis b(second, 0);
    return compare({&a, &b});
}

TEST(Stretches, ShowEachPathWithItsLineAndThenTheWholeWarp) {
    const Capture capture = simulated({.target = "diverge_even_odd"});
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
    EXPECT_THAT(provenance(capture, capture.launches[0]), HasSubstr("dropped"));
}

TEST(Barriers, NameTheStragglerAndCountTheRounds) {
    const auto rounds =
        barrier_rounds(simulated({.target = "straggler", .launch = {.arguments = {"slow_warp=2"}}}).launches[0], 0);
    ASSERT_EQ(rounds.size(), 1U);
    EXPECT_EQ(rounds[0].last_warp, 2U);
    EXPECT_NEAR(rounds[0].lost.real(), 7 * (rounds[0].last_arrival - rounds[0].first_arrival).real(),
                0.1 * rounds[0].lost.real());
    EXPECT_EQ(barrier_rounds(simulated({.target = "reduce_sequential"}).launches[0], 0).size(), 9U);
}

TEST(Findings, LeadWithWhatEachKernelWasWrittenToShow) {
    EXPECT_THAT(kinds_found({.target = "diverge_even_odd"}), ElementsAre("divergence", "idle-sms"));
    EXPECT_THAT(kinds_found({.target = "diverge_by_warp"}), ElementsAre("idle-sms"));
    EXPECT_THAT(kinds_found({.target = "straggler"}), ElementsAre("barrier-imbalance", "idle-sms"));
    EXPECT_THAT(kinds_found({.target = "tail_wave", .sms = 4, .blocks_per_sm = 2}), ElementsAre("tail-wave"));
    EXPECT_THAT(kinds_found({.target = "copy", .launch = {.block = "33", .n = "33*200"}}),
                ElementsAre("partial-warp"));
    EXPECT_THAT(kinds_found({.target = "copy", .launch = {.block = "32", .n = "32*5000"}}),
                ElementsAre("low-occupancy"));
}

TEST(Comparison, BlamesWarpsForArithmeticAndBlockStartsForASmallAdd) {
    const auto with = [](const char* kernel, const char* block, const char* n) {
        return simulated({.target = kernel, .launch = {.block = block, .n = n}});
    };
    const Comparison arithmetic = compared(with("fma", "32", "256K"), with("fma", "33", "256K"));
    EXPECT_THAT(arithmetic.verdict,
                testing::MatchesRegex("Block size 33 takes 1\\.[6-9].× as long as block size 32"));
    EXPECT_THAT(arithmetic.reason, HasSubstr("number of warps"));
    const Comparison add = compared(with("vector_add", "32", "2M"), with("vector_add", "33", "2M"));
    EXPECT_EQ(add.verdict, "Block size 33 is 3% faster than block size 32");
    EXPECT_THAT(add.reason, HasSubstr("number of blocks"));
}

TEST(Comparison, TellsTheTruthAboutBothMeasuredPairs) {
    const Comparison arithmetic = compared(committed("fma_32"), committed("fma_33"));
    EXPECT_NEAR(arithmetic.ratio.value_or(0), 1.85, 0.1);
    EXPECT_THAT(arithmetic.reason, HasSubstr("number of warps"));
    const Comparison add = compared(committed("add_32"), committed("add_33"));
    EXPECT_NEAR(add.ratio.value_or(0), 0.97, 0.03);
    EXPECT_THAT(add.reason, HasSubstr("number of blocks"));
}

TEST(Barriers, TheMeasuredStragglerIsTheSlowWarpOfEveryBlock) {
    const Capture capture = committed("straggler");
    for (size_t block = 0; block < 4; ++block)
        EXPECT_EQ(barrier_rounds(capture.launches[0], block).at(0).last_warp, 5U);
}

TEST(Comparison, SaysSoInsideNoiseAndNamesAModelsError) {
    Capture first = simulated({.target = "copy"});
    Capture second = first;
    first.origin = second.origin = Origin::measured;
    first.launches[0].plain_time.runs = {{900}, {1000}, {1200}};
    second.launches[0].plain_time.runs = {{1000}, {1100}, {1300}};
    EXPECT_THAT(compared(first, second).verdict, HasSubstr("within run-to-run noise"));
    second.origin = Origin::simulated;
    EXPECT_EQ(compared(first, second).verdict, "The simulated time is 10% above the measured one");
}

}  // namespace
}  // namespace ww::test
