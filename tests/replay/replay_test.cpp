#include "capture/file.hpp"
#include "replay/fixture.hpp"
#include "target/gallery.hpp"

namespace ww::test {
namespace {

using testing::Contains;
using values::Agreement;

values::Trace values_of_copy(const std::string& grid, const std::string& blocks) {
    return simulated({.target = "copy", .launch = {.grid = grid, .block = "32"}, .values = blocks})
        .launches[0]
        .values;
}

TEST(Replay, AutoTakesAClassroomLaunchWholeAndAFewBlocksOfALargeOne) {
    EXPECT_EQ(values_of_copy("20", "auto").blocks.size(), 20U);
    EXPECT_THAT(blocks_with(values_of_copy("600", "auto")), ElementsAre(0, 1, 300, 598, 599));
}

TEST(Replay, BlocksCanBeNamedOrRefused) {
    EXPECT_THAT(blocks_with(values_of_copy("9", "7,0,2..3,50")), ElementsAre(0, 2, 3, 7));
    EXPECT_THAT(values_of_copy("9", "off").why_none, says("values.off"));
    EXPECT_THAT(values_of_copy("9", "9").why_none, says("values.no-such-blocks", {{"last", 8}}));
    EXPECT_THAT(thrown_by([] { value_choice("some"); }), says("option.not-blocks"));
    EXPECT_THAT(thrown_by([] { value_choice("5..2"); }), says("option.bad-blocks"));
    EXPECT_THAT(thrown_by([] { value_choice("0..1G"); }), says("option.bad-blocks"));
}

TEST(Replay, ChangesNothingElseInTheCaptureAndIsSavedWithIt) {
    Request request{.target = "block_sum", .launch = {.grid = "2", .block = "33"}};
    const Capture with = simulated(request);
    EXPECT_EQ(with.launches[0].values.blocks.size(), 2U);
    EXPECT_TRUE(decode_capture(encode_capture(with)) == with);
    request.values = "off";
    Launch without = simulated(request).launches[0];
    without.values = with.launches[0].values;
    EXPECT_TRUE(without == with.launches[0]);
}

TEST(Replay, TheGallerysTwoRunsAgreeToTheBit) {
    for (const std::string& name : gallery::names()) {
        const std::string grid = name == "cluster_histogram" ? "4" : "1";
        const values::Trace trace = simulated({.target = name, .launch = {.grid = grid}}).launches.at(0).values;
        EXPECT_EQ(trace.agreement, Agreement::same) << name << trace.difference << trace.why_none;
        EXPECT_THAT(trace.notes, testing::IsEmpty()) << name;
    }
}

TEST(Replay, OutputsThatDifferAreNamedAndRoundingIsNot) {
    NEEDS_TOOLKIT();
    const values::Trace unlike = values_of("knows_its_build", {.grid = "1", .block = "4"});
    EXPECT_THAT(unlike.difference,
                says("values.differ",
                     {{"differing", 1}, {"written", 4}, {"cell", "out[2]"}, {"replayed", "5"}, {"actual", "1"}}));
    const LaunchOptions launch{.grid = "1", .block = "32", .n = "96"};
    EXPECT_EQ(values_of("rounds", launch).agreement, Agreement::within_rounding);
    EXPECT_EQ(values_of("fuses", launch).agreement, Agreement::same);
}

TEST(Replay, AProductIsNotRoundedBeforeItIsSubtracted) {
    NEEDS_TOOLKIT();
    // The square of 1 + 2^-12 is 2^-24 more than the nearest float.
    const values::Trace trace =
        values_of("subtracts", {.grid = "1", .block = "1", .arguments = {"b=1.000244140625", "c=1.00048828125"}});
    EXPECT_THAT(assignments_to(trace, "less"), ElementsAre("-5.9604645e-08"));
}

TEST(Replay, BlocksThatNeedOthersSaySoWhenThoseDidNotRun) {
    NEEDS_TOOLKIT();
    const LaunchOptions launch{.grid = "3", .block = "1", .arguments = {"turn=i32[1]:zeros"}};
    EXPECT_EQ(values_of("in_turn", launch).agreement, Agreement::same);
    const values::Trace alone = values_of("in_turn", launch, "2");
    EXPECT_THAT(alone.blocks.at(0).stopped, says("values.waiting"));
    EXPECT_TRUE(alone.blocks[0].warps[0].truncated);
    EXPECT_THAT(alone.notes, Contains(says("values.others-not-run")));
    EXPECT_EQ(alone.agreement, Agreement::unchecked);
}

TEST(ReplayedProgram, NamesMemoryBeforeAnArgumentAndBehindAStoredPointer) {
    NEEDS_TOOLKIT();
    const Capture capture = simulated({.target = in_checkout("tests/data/values/reach.cu")});
    EXPECT_THAT(assignments_to(capture.launches.at(0).values, "node"),
                ElementsAre("node", "(buffer 1)", "(buffer 2)", "nullptr"));

    const values::Trace& trace = capture.launches.at(1).values;
    EXPECT_THAT(assignments_to(trace, "margin"), ElementsAre("in - 2"));
    ASSERT_EQ(trace.arrays.at(0).name, "in");
    EXPECT_TRUE(is_inside(trace, {0, -2}));
    EXPECT_FALSE(is_inside(trace, {0, -3}));
}

TEST(Replay, PlainPtxHasValuesInMemoryOnly) {
    const values::Trace trace =
        simulated({.target = in_checkout("kernels/ptx/copy.ptx"), .launch = {.grid = "1", .block = "4"}})
            .launches[0]
            .values;
    EXPECT_THAT(trace.notes, Contains(says("values.plain-ptx")));
    EXPECT_THAT(trace.variables, testing::IsEmpty());
    EXPECT_EQ(trace.agreement, Agreement::same);
}

}  // namespace
}  // namespace ww::test
