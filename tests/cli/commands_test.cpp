#include <nlohmann/json.hpp>

#include "cli/display.hpp"
#include "cli/fixture.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

TEST_F(Cli, ReportKeepsItsKeysAndGivesNullForWhatWasNotRecorded) {
    ASSERT_EQ(
        warpwatch({"run", "vector_add", "--block", "33", "--n", "1000", "--probes", "barriers", "-o", "a.wwcap"})
            .status,
        0);
    const auto report = nlohmann::json::parse(warpwatch({"report", "a.wwcap", "--json"}).output);
    const auto expected = nlohmann::json::parse(
        R"({"kernel": "vector_add", "origin": "simulated", "grid": [31, 1, 1], "block": [33, 1, 1],
        "blocks": 31, "threads": 1023, "warps": 62, "idle_lanes": 961, "blocks_per_sm": 32, "sms_used": 31, "complete": true,
        "probed_duration_ns": null, "branches": null, "divergent_branches": null, "barrier_wait_cycles": 0, "global_load_sectors": null})");
    for (const auto& item : expected.items())
        EXPECT_EQ(report["launches"][0].at(item.key()), item.value()) << item.key();
    EXPECT_EQ(report["schema"], 1);
    EXPECT_EQ(report["findings"][0]["kind"], "partial-warp");
    EXPECT_EQ(report["findings"][0]["severity"], "slow");
    EXPECT_EQ(report["findings"][0].at("line"), nullptr);
}

TEST_F(Cli, WithNoDisplayAndNoToolkitItSimulatesWritesAPngAndSaysSo) {
    if (!cli::can_draw()) GTEST_SKIP() << "needs a build with graphics";
    const Finished run =
        warpwatch({"compare", "fma", "--block", "32", "--block", "33", "--n", "4096"}, {"CUDA_HOME=/nowhere"});
    EXPECT_EQ(run.status, 0);
    EXPECT_THAT(run.output, AllOf(HasSubstr("NVIDIA H100"), HasSubstr("warpwatch-compare.png")));
    EXPECT_THAT(read_file(scratch / "warpwatch-compare.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(Cli, ComparesSavedCaptures) {
    ASSERT_EQ(warpwatch({"compare", "copy", "--n", "64", "--n", "1M", "-o", "a.wwcap", "-o", "b.wwcap"}).status, 0);
    const auto result = nlohmann::json::parse(warpwatch({"compare", "a.wwcap", "b.wwcap", "--json"}).output);
    EXPECT_GT(result["comparison"]["ratio"], 1);
    EXPECT_EQ(result["launches"][1]["threads"], 1 << 20);
}

TEST_F(Cli, AStoppedKernelsCaptureIsSavedWithItsFinding) {
    expect_refusal({"run", "copy", "--n", "1M", "--arg", "in=[3]", "-o", "x.wwcap"}, 1, " 12 ");
    EXPECT_THAT(warpwatch({"report", "x.wwcap"}).output, HasSubstr("out-of-bounds"));
}

TEST_F(Cli, BadInputNamesTheCauseAndLeavesNoFile) {
    expect_refusal({"run", "copy", "--block", "32x32x2", "-o", "x.wwcap"}, 2, "32×16×2");
    expect_refusal({"run", "vectoradd"}, 2, "vector_add");
    expect_refusal({"run", "copy", "--block", "32", "--block", "33"}, 2, "warpwatch compare");
    expect_refusal({"compare", "copy"}, 2, "warpwatch compare fma --block 32 --block 33");
    expect_refusal({"run", "copy", "--probes", "all"}, 2, "schedule, barriers, branches");
    expect_refusal({"run", "copy", "-o", "missing/x.wwcap"}, 2, "missing/x.wwcap");
    expect_refusal({"run", "copy", "--backend", "gpu", "-o", "x.wwcap"}, 1, "--backend sim");
    expect_refusal({"run", "copy", "--launch", "<<<2147483647, 1024>>>", "-o", "x.wwcap"}, 1, "--n");
    expect_refusal({"run", "copy", "--n", "1M", "--arg", "in=[3]"}, 1, " 12 ");
    expect_refusal({"report", "x.wwcap"}, 2, "x.wwcap");
    expect_refusal({"frobnicate"}, 2, "--help");
    EXPECT_TRUE(is_empty(scratch.path()));
}

TEST_F(Cli, FigureOptionsAreChecked) {
    if (!cli::can_draw()) GTEST_SKIP() << "needs a build with graphics";
    ASSERT_EQ(warpwatch({"run", "index_2d", "-o", "a.wwcap"}).status, 0);
    EXPECT_EQ(warpwatch({"render", "a.wwcap", "--view", "grid", "--show-block", "2,1", "--show-thread", "3,0", "-o",
                         "a.png"})
                  .status,
              0);
    expect_refusal({"render", "a.wwcap", "--show-block", "3,0", "-o", "b.png"}, 2, "(2, 4)");
    expect_refusal({"render", "a.wwcap", "--view", "pie", "-o", "b.png"}, 2, "overview, grid");
    expect_refusal({"render", "a.wwcap", "--size", "1x1", "-o", "b.png"}, 2, "1920x1080");
    expect_refusal({"render", "a.png", "-o", "b.png"}, 2, "-o FILE.wwcap");
    expect_refusal({"view", "a.wwcap"}, 1, "warpwatch render");
    expect_refusal({}, 1, "warpwatch render");
    expect_refusal({"render", "a.wwcap", "--at", "soon", "-o", "b.png"}, 2, "1.5us");
}

TEST_F(Cli, AnOutputNeverReplacesTheUsersSource) {
    write_file(scratch / "mine.cu", "precious");
    expect_refusal({"run", "copy", "-o", "mine.cu"}, 2, "mine.cu");
    EXPECT_EQ(read_file(scratch / "mine.cu"), "precious");
}

TEST_F(Cli, DoctorAndListWorkOnABareMachine) {
    EXPECT_THAT(warpwatch({"doctor"}, {"CUDA_HOME=/nowhere"}).output,
                AllOf(HasSubstr("sm_75"), HasSubstr("CUDA Toolkit")));
    EXPECT_THAT(warpwatch({"list"}).output, HasSubstr("matmul_tiled"));
}

}  // namespace
}  // namespace ww::test
