#include "window/viewer.hpp"

#include "base/locations.hpp"
#include "base/process.hpp"
#include "capture/file.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

class OpenViewer : public testing::Test {
protected:
    OpenViewer() { viewer.resize({1920, 1080}); }

    std::string tooltip_at(viz::Point point) {
        viewer.point_at(point);
        return viewer.hovered().value_or(viz::Pick{}).tooltip;
    }

    Capture capture = simulated({.target = "straggler", .launch = {.grid = "2000"}, .sms = 16, .blocks_per_sm = 8});
    Analysis analysis{capture, 0};
    viz::Viewer viewer{{{&analysis}}, 0, {}, viz::light_theme()};
};

TEST_F(OpenViewer, TabsAndKeysChooseTheView) {
    viewer.point_at(viz::Point{300, 30});
    viewer.click();
    EXPECT_EQ(viewer.state().view, viz::View::grid);
    viewer.press("9");
    viewer.press("Tab");
    EXPECT_EQ(viewer.state().view, viz::View::overview);
}

TEST_F(OpenViewer, ZoomingTheTimelineOpensABlockIntoItsWarps) {
    viewer.press("3");
    EXPECT_THAT(tooltip_at({900, 400}), Not(HasSubstr("warp")));
    for (int i = 0; i < 10; ++i) viewer.press("W");
    std::string tooltips;
    for (int y = 400; y < 440; y += 4) tooltips += tooltip_at({900, static_cast<double>(y)});
    EXPECT_THAT(tooltips, HasSubstr("hardware slot"));
}

TEST_F(OpenViewer, ZoomKeepsThePointUnderThePointerAndPanningStopsAtTheEdge) {
    viewer.press("2");
    const std::string before = tooltip_at({300, 400});
    EXPECT_THAT(before, HasSubstr("block"));
    viewer.zoom(2);
    EXPECT_EQ(tooltip_at({300, 400}), before);
    viewer.drag({1e6, 0});
    EXPECT_EQ(viewer.state().across, (viz::Span{0, 0.5}));
    viewer.press("F");
    EXPECT_EQ(viewer.state().across, viz::Span{});
}

TEST_F(OpenViewer, ASelectionFollowsIntoOtherViewsAndSteppingSkipsUnsampledBlocks) {
    viewer.press("5");
    viewer.point_at(viz::Point{900, 500});
    viewer.click();
    const std::optional<uint64_t> block = viewer.state().block;
    EXPECT_TRUE(block && viewer.state().warp);
    viewer.press("4");
    viewer.press(".");
    EXPECT_NE(viewer.state().block, block);
    EXPECT_TRUE(capture.launches[0].blocks.at(viewer.state().block.value_or(UINT32_MAX)).has_events);
    viewer.press("Escape");
    EXPECT_FALSE(viewer.state().block);
}

TEST(Window, OpensUnderXvfbAndAnswersTheKeyboard) {
    if (!find_program("xvfb-run") || !find_program("xdotool")) GTEST_SKIP() << "needs xvfb-run and xdotool";
    const ScratchDirectory scratch;
    save_capture(committed("straggler"), scratch / "run.wwcap");
    const std::string script = R"sh(
        "$1" view run.wwcap & viewer=$!
        window=$(xdotool search --sync --name 'straggler.*overview')
        xdotool mousemove --window "$window" 400 300 windowfocus --sync "$window" key 5
        xdotool search --sync --name 'straggler.*barriers'
        xdotool key p q
        wait $viewer)sh";
    const Finished run = run_command(
        {.arguments = {"timeout", "120", "xvfb-run", "-a", "sh", "-ec", script, "sh", warpwatch_program()},
         .directory = scratch.path()});
    EXPECT_EQ(run.status, 0) << run.output;
    EXPECT_THAT(read_file(scratch / "warpwatch-barriers.png"), testing::StartsWith("\x89PNG"));
}

}  // namespace
}  // namespace ww::test
