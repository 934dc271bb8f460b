#include "cli/fail_on.hpp"

#include <csignal>
#include <nlohmann/json.hpp>

#include "capture/note.hpp"
#include "cli/fixture.hpp"
#include "cli/launch_choice.hpp"

namespace ww::test {
namespace {

/// Starts from a whole recording of a kernel that is right.
class FailOnVerdict : public testing::Test {
protected:
    cli::FailOn::Verdict verdict(const std::string& kinds, bool is_interrupted = false) const {
        cli::Loaded loaded;
        return cli::FailOn({kinds}).judge({&capture}, loaded.analyse_all(capture), is_interrupted);
    }

    void expect_doubt(const std::string& kinds, const std::string& id) const {
        EXPECT_EQ(verdict(kinds).status, 1) << kinds;
        EXPECT_THAT(verdict(kinds).reason, AllOf(says("fail-on.cannot-tell"), says(id)));
    }

    Capture capture = simulated({.target = "copy", .device = "toy"});
};

TEST_F(FailOnVerdict, AWholeRecordingIsClearedWithoutAWordUnlessItWasInterrupted) {
    EXPECT_EQ(verdict("wrong").status, 0);
    EXPECT_TRUE(verdict("wrong").reason.empty());
    EXPECT_EQ(verdict("wrong", true).status, 1);
    EXPECT_THAT(verdict("invalid-launch", true).reason, says("doubt.interrupted"));
}

TEST_F(FailOnVerdict, WhatIsFoundNeedsNoMoreEvidence) {
    capture = committed("missing_barrier");
    capture.launches[0].dropped_events = 1;
    EXPECT_EQ(verdict("wrong", true).status, 3);
    EXPECT_THAT(verdict("tail-wave,shared-race").reason,
                says("fail-on.found", {{"kinds", List{.items = {"shared-race"}}}}));
}

TEST_F(FailOnVerdict, BlocksThatNeverRanCouldHideAnythingButARefusedLaunch) {
    capture = record({.target = "copy", .launch = {.n = "64K"}, .device = "toy"}, {.instruction_budget = 100});
    expect_doubt("wrong", "doubt.blocks");
    expect_doubt("partial-warp", "doubt.blocks");
    EXPECT_EQ(verdict("invalid-launch").status, 0);
}

TEST_F(FailOnVerdict, LightProbesAndDroppedEventsHideOnlyWhatEventsShow) {
    capture.launches[0].dropped_events = 5;
    expect_doubt("divergence", "doubt.dropped");
    EXPECT_EQ(verdict("partial-warp").status, 0);
    capture = simulated({.target = "copy", .probes = {ProbeLevel::branches}});
    expect_doubt("wrong", "doubt.too-light");
    EXPECT_EQ(verdict("divergence").status, 0);
}

TEST_F(FailOnVerdict, ASampleClearsOfWasteButNotOfWrongResults) {
    capture.launches[0].event_sample.shift = 1;
    expect_doubt("barrier-divergence", "doubt.sampled");
    EXPECT_EQ(verdict("shared-race").status, 0);  // the simulator follows every block for those
    EXPECT_EQ(verdict("uncoalesced").status, 0);
    EXPECT_THAT(verdict("uncoalesced").reason, says("fail-on.sampled"));
}

TEST_F(FailOnVerdict, AProgramsLaunchesMustHaveLeftATraceOrBeenLeftOut) {
    capture.launches[0].later_launches = 7;
    capture.unrecorded = {{.reason = note("skipped.filtered")}};
    EXPECT_EQ(verdict("wrong").status, 0);
    EXPECT_THAT(verdict("wrong").reason, says("fail-on.counted", {{"count", 7}}));
    capture.unrecorded = {{.reason = note("skipped.graph")}};
    expect_doubt("wrong", "skipped.graph");
    capture.unrecorded = {{.cause = Unrecorded::Cause::fault}};
    expect_doubt("wrong", "doubt.unrecorded");
    capture.unrecorded = {{.reason = note("skipped.filtered")}};
    capture.launches.clear();
    expect_doubt("wrong", "doubt.unrecorded");
    capture.unrecorded.clear();
    capture.exit_status = 128 + SIGINT;
    expect_doubt("invalid-launch", "doubt.killed");
}

TEST(FailOnKinds, AreRefusedIfUnknownOrEmpty) {
    EXPECT_THAT(thrown_by([] { cli::FailOn({"wrong,races"}); }), says("fail-on.unknown", {{"word", "races"}}));
    EXPECT_THAT(thrown_by([] { cli::FailOn({std::string()}); }), says("option.no-value"));
}

TEST_F(Cli, FailOnWrongRecordsEveryBlockThatAutoWouldHaveSampled) {
    const std::string run = "warpwatch -q run copy --grid 4100 --block 1 --device toy --json";
    const auto is_complete = [&](const std::string& options) {
        return nlohmann::json::parse(shell(run + options).output)["launches"][0]["complete"].get<bool>();
    };
    EXPECT_FALSE(is_complete(" -o sampled.wwcap"));
    EXPECT_TRUE(is_complete(" --fail-on wrong"));
    EXPECT_EQ(shell("warpwatch report sampled.wwcap --fail-on wrong").status, 1);
    EXPECT_EQ(shell(run + " --fail-on wrong --buffer 4K").status, 1);
}

}  // namespace
}  // namespace ww::test
