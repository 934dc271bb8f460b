#include "analysis/hazards.hpp"
#include "capture/amounts.hpp"

namespace ww::test {
namespace {

using Overruns = OnHazards;
ON_BOTH_BACKENDS(Overruns);

TEST_P(Overruns, AreFoundEvenInsideTheirNeighbour) {
    EXPECT_THAT(alarms_in(hazard("overrun_into_the_next_array")),
                ElementsAre(is_a("out-of-bounds",
                                 AllOf(says("overrun.reads", {{"element", element_at("first", 63)}}),
                                       says("finding.out-of-bounds", {{"length", amount::elements(63)}})))));
    // 128 floats fill a 512-byte allocation exactly, so on a GPU the next buffer begins right there.
    EXPECT_THAT(alarms_in(recorded(
                    {.target = "missing_guard", .launch = {.grid = "5", .n = "128", .arguments = {"c=[160]"}}})),
                ElementsAre(is_a("out-of-bounds", says("name.element", {{"index", 128}}))));
    if (GetParam() == Backend::gpu) return;  // there may be no page before the first buffer
    EXPECT_THAT(alarms_in(hazard("overrun_before_the_start")),
                ElementsAre(is_a("out-of-bounds", says("overrun.reads", {{"element", element_at("in", -1)}}))));
}

TEST(Strays, TheSimulatorFindsAnOverrunThatWasNotRecorded) {
    const Findings alarms = alarms_in(simulated({.target = "missing_guard", .probes = {ProbeLevel::schedule}}));
    ASSERT_THAT(alarms, ElementsAre(is_a("out-of-bounds", says("finding.stray"))));
    EXPECT_EQ(alarms[0].line.line, 6U);
    EXPECT_THAT(alarms[0].message.text(), testing::StartsWith("Thread 4 of block 3"));
}

TEST(FailedLaunches, AreWrongUnlessOnlySkipped) {
    using Cause = Unrecorded::Cause;
    const Findings findings = find_failed_launches(
        {.unrecorded = {
             {.cause = Cause::bad_address}, {.cause = Cause::skipped}, {.cause = Cause::invalid, .count = 3}}});
    EXPECT_THAT(findings, ElementsAre(is_a("invalid-launch", says("finding.invalid-launch", {{"count", 3}})),
                                      is_a("out-of-bounds")));
    EXPECT_THAT(findings, testing::Each(testing::Property(&Finding::severity, Severity::wrong)));
}

}  // namespace
}  // namespace ww::test
