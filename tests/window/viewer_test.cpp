#include "window/viewer.hpp"

#include <deque>

#include "capture/amounts.hpp"
#include "support/common.hpp"
#include "window/inspector.hpp"

namespace ww::test {
namespace {

using viz::Action;

testing::Matcher<const Message&> moment_of(int running, int waiting, int done) {
    return says("title.moment", {{"running", amount::blocks(running)}, {"waiting", waiting}, {"done", done}});
}

class OpenViewer : public testing::Test {
protected:
    void open(const Request& request, ViewId view) {
        captures.push_back(simulated(request));
        viewer.show_pages({{&analyses.emplace_back(captures.back(), 0)}}, 0);
        viewer.show(view);
    }

    void open_many_blocks(ViewId view) {
        open({.target = "straggler", .launch = {.grid = "2000"}, .sms = 16, .blocks_per_sm = 8}, view);
    }

    std::string tooltip_at(viz::Point point) {
        viewer.point_at(point);
        return viewer.hovered().value_or(viz::Pick{}).tooltip;
    }

    Message figure_title() const { return viewer.subject().title(); }

    double playhead() const { return viewer.state().playhead.value_or(Nanoseconds{-1}).count; }

    std::deque<Capture> captures;
    std::deque<Analysis> analyses;
    viz::Viewer viewer{{}, viz::light_theme()};
};

TEST_F(OpenViewer, ZoomingTheTimelineOpensABlockIntoItsWarps) {
    open_many_blocks(view_id::kTimeline);
    EXPECT_THAT(tooltip_at({900, 400}), Not(HasSubstr("warp")));
    for (int i = 0; i < 10; ++i) viewer.perform(Action::zoom_in);
    std::string tooltips;
    for (int y = 400; y < 600; y += 8) tooltips += tooltip_at({900, static_cast<double>(y)});
    EXPECT_THAT(tooltips, HasSubstr("hardware slot"));
}

TEST_F(OpenViewer, ZoomKeepsThePointUnderThePointerAndPanningStopsAtTheEdge) {
    open_many_blocks(view_id::kGrid);
    const std::string before = tooltip_at({300, 400});
    EXPECT_THAT(before, HasSubstr("block"));
    viewer.zoom(2);
    EXPECT_EQ(tooltip_at({300, 400}), before);
    viewer.drag({1e6, 0});
    EXPECT_EQ(viewer.state().across, (viz::Span{0, 0.5}));
    viewer.perform(Action::fit);
    EXPECT_EQ(viewer.state().across, viz::Span{});
}

TEST_F(OpenViewer, ASelectionFollowsIntoOtherViewsAndSteppingSkipsUnsampledBlocks) {
    open_many_blocks(view_id::kBarriers);
    viewer.point_at(viz::Point{900, 500});
    viewer.click();
    const std::optional<uint64_t> block = viewer.state().block;
    EXPECT_TRUE(block && viewer.state().warp);
    viewer.perform(Action::go_back);
    EXPECT_FALSE(viewer.state().block);
    viewer.click();
    viewer.show(view_id::kLanes);
    viewer.perform(Action::next_block);
    EXPECT_NE(viewer.state().block, block);
    EXPECT_TRUE(captures[0].launches[0].blocks.at(viewer.state().block.value_or(UINT32_MAX)).has_events);
    viewer.perform(Action::clear);
    EXPECT_FALSE(viewer.state().block);
}

TEST_F(OpenViewer, ASelectionAndThePlayheadEachChangeEveryView) {
    open({.target = "reduce_interleaved", .launch = {.block = "64", .n = "256"}, .device = "toy"},
         view_id::kOverview);
    viewer.resize({960, 540});
    for (const viz::View& view : viz::all_views()) {
        // Two show a mistake and a matrix, and this kernel has neither. The third is of the whole launch.
        if (view.id == view_id::kCells || view.id.name == "fragments" || view.id.name == "limits") continue;
        SCOPED_TRACE(view.id.name);
        viewer.show(view.id);
        viewer.perform(Action::clear);
        const std::vector<uint32_t> plain = viewer.frame().pixels;
        viewer.go_to("1", "34");
        const std::vector<uint32_t> selected = viewer.frame().pixels;
        EXPECT_TRUE(selected != plain);
        if (view.id.name == "map") continue;  // it has no time
        viewer.seek_part(0.7);
        const std::vector<uint32_t> later = viewer.frame().pixels;
        viewer.perform(Action::rewind);
        // This warp makes one global request, so there the playhead has only that to show.
        EXPECT_EQ(viewer.frame().pixels != later, view.id != view_id::kMemory);
    }
}

TEST_F(OpenViewer, FitZoomsToTheSelectionAndBack) {
    open_many_blocks(view_id::kTimeline);
    viewer.go_to("1000", "");
    viewer.perform(Action::fit);
    const viz::Span shown = viz::Span{0, analyses[0].schedule.span.count}.part(viewer.state().across);
    const Launch& launch = analyses[0].launch;
    EXPECT_LT(shown.from, launch.wall_time(launch.blocks[1000].sm, launch.start_of(1000)).count);
    EXPECT_GT(shown.to, launch.wall_time(launch.blocks[1000].sm, launch.end_of(1000)).count);
    EXPECT_LT(viewer.state().across.length(), 0.2);
    viewer.perform(Action::fit);
    EXPECT_EQ(viewer.state().across, viz::Span{});
}

TEST_F(OpenViewer, ClickingAnSmSelectsItAndDraggingMeasures) {
    open({.target = "fma", .launch = {.grid = "3"}, .device = "toy"}, view_id::kTimeline);
    viewer.point_at(viz::Point{120, 700});
    viewer.click();
    EXPECT_EQ(viewer.state().sm, 1);
    EXPECT_EQ(viz::inspect(viewer.subject()).facts.at(0).second, "1, at most 1 at once");

    viewer.point_at(viz::Point{5000, 400});
    viewer.measure({164, 400});
    EXPECT_EQ(viewer.measurement().value_or(viz::Measurement{}).text, to_string(analyses[0].schedule.span));
}

TEST_F(OpenViewer, PlayingRunsToTheEndAtTheChosenSpeed) {
    open({.target = "fma", .launch = {.grid = "3"}, .device = "toy"}, {"chip"});
    viewer.perform(Action::play);
    viewer.advance(2);
    EXPECT_DOUBLE_EQ(playhead(), analyses[0].schedule.span.count / 4);
    EXPECT_THAT(figure_title(), moment_of(2, 1, 0));
    viewer.perform(Action::faster);
    viewer.advance(2);
    EXPECT_THAT(figure_title(), moment_of(1, 0, 2));
    viewer.advance(2);
    EXPECT_FALSE(viewer.is_playing());
    EXPECT_THAT(figure_title(), moment_of(0, 0, 3));
}

TEST_F(OpenViewer, StepsGoFromEventToEventAndTheSourceFollows) {
    open({.target = "diverge_even_odd", .launch = {.block = "64", .n = "128"}}, view_id::kLanes);
    std::vector<double> times;
    std::set<uint32_t> lines;
    for (int step = 0; step < 50; ++step) {
        viewer.perform(Action::next_event);
        if (times.empty() || times.back() != playhead()) times.push_back(playhead());
        lines.insert(viz::line_at_playhead(viewer.subject(), 0).line);
    }
    EXPECT_THAT(lines, testing::IsSupersetOf({9U, 11U}));
    EXPECT_EQ(times.front(), viewer.playback_range().from);
    EXPECT_EQ(times.back(), viewer.playback_range().to);
    viewer.perform(Action::previous_event);
    EXPECT_EQ(playhead(), times.at(times.size() - 2));
}

TEST_F(OpenViewer, TheStepViewPlaysByStepsAndKeepsItsLineInAnotherWarp) {
    open({.target = "reduce_interleaved", .launch = {.block = "64", .n = "128"}}, view_id::kStep);
    const uint32_t opening = viewer.progress().at.value_or(0);
    viewer.perform(Action::next_event);
    EXPECT_EQ(viewer.state().step, opening + 1);
    viewer.perform(Action::previous_event);
    viewer.perform(Action::next_warp);
    EXPECT_THAT(figure_title(), says("step.write", {{"first", "partial[32]"}}));
    viewer.show_line({0, 7});
    EXPECT_THAT(figure_title(), says("step.assign-range", {{"name", "i"}}));

    viewer.perform(Action::rewind);
    viewer.perform(Action::play);
    viewer.advance(2);
    EXPECT_EQ(viewer.state().step, 3U);
    viewer.advance(1000);
    EXPECT_FALSE(viewer.is_playing());
    EXPECT_EQ(viewer.state().step, viewer.progress().count - 1);

    open({.target = "reduce_interleaved", .launch = {.block = "2", .n = "2"}}, view_id::kStep);
    EXPECT_EQ(viewer.state().step, viewer.progress().count - 1);
    open({.target = "copy"}, view_id::kStep);
    EXPECT_FALSE(viewer.state().step);
}

TEST_F(OpenViewer, GoingToAThreadInspectsItsArithmetic) {
    open({.target = "index_2d", .launch = {.grid = "3x2", .block = "8x8"}}, view_id::kGrid);
    viewer.go_to("(2, 1)", "3,5");
    const viz::Inspection inspection = viz::inspect(viewer.subject());
    EXPECT_THAT(inspection.heading,
                AllOf(says("name.thread", {{"index", "(3, 5)"}}), says("name.block", {{"index", "(2, 1)"}})));
    EXPECT_THAT(inspection.sums, testing::Contains(testing::Pair("column = blockIdx.x * blockDim.x + threadIdx.x",
                                                                 " = 2 * 8 + 3 = 19")));
    EXPECT_THAT(inspection.variables, testing::Contains(testing::Pair("row", "13")));
    EXPECT_THAT(inspection.facts, testing::Contains(testing::Pair(testing::_, "43")));
    EXPECT_THAT(thrown_by([&] { viewer.go_to("3,0", ""); }), says("view.no-such-block", {{"last", "(2, 1)"}}));
    EXPECT_THAT(thrown_by([&] { viewer.go_to("0", "first"); }), says("window.not-a-thread", {{"text", "first"}}));
}

TEST_F(OpenViewer, ALineOrAFindingLeadsToItsEvidence) {
    open({.target = "transpose_tiled", .launch = {.n = "64"}}, view_id::kGrid);
    const std::vector<viz::ListedLine> source = viz::list_source(analyses[0]);
    EXPECT_TRUE(source.at(11).has_finding && source[11].heat == 1);
    viewer.show_line({0, 8});
    EXPECT_THAT(figure_title(), says("title.different-banks", {{"lanes", 32}}));
    viewer.show_line({0, 12});
    EXPECT_THAT(figure_title(), says("title.load-conflict", {{"ways", 32}}));
    viewer.show_line({0, 9});
    EXPECT_EQ(viewer.state().view, view_id::kBarriers);
}

}  // namespace
}  // namespace ww::test
