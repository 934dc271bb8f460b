#include "views/failure_figure.hpp"

#include "analysis/findings/kinds.hpp"
#include "capture/note.hpp"
#include "support/common.hpp"
#include "views/legibility.hpp"

namespace ww::test {
namespace {

/// The gallery's `copy`, and after it a launch that its last thread stopped.
Capture with_stopped_launch(const LaunchShape& shape) {
    Capture capture = simulated({.target = "copy"});
    const SourceLine line = capture.launches[0].sites.back().where;
    const auto last_of = [](Dim3 extent) { return index_text(extent.index_of(extent.volume() - 1), extent); };
    const Message culprit =
        note("fault.culprit", last_of(shape.block), last_of(shape.grid), capture.place_of(line));
    capture.unrecorded = {
        {Unrecorded::Cause::fault, "later", shape, line, note("fault.stopped", note("fault.trap", culprit))}};
    return capture;
}

TEST(FailureFigure, IsTheOverviewOfAProgramWhoseKernelWasStopped) {
    const Capture capture = with_stopped_launch({{3, 2}, {8, 4}});
    const Analysis analysis(capture, 0);
    EXPECT_THAT(
        words_of(viz::make_figure({&analysis}, {.view = view_id::kOverview}, {}, real_fonts())),
        AllOf(HasSubstr("later<<<dim3(3, 2), dim3(8, 4)>>>"), HasSubstr("\nblock (2, 1)\n"),
              HasSubstr("\nthread (7, 3)\n"), HasSubstr(std::string(capture.text_of(capture.unrecorded[0].line)))));
}

TEST(FailureFigure, IsLegibleForEachShapeOfLaunch) {
    for (const LaunchShape& shape :
         {LaunchShape{{1}, {1}}, LaunchShape{{100'000}, {1024}}, LaunchShape{{4, 4, 4}, {8, 8, 4}}}) {
        Capture capture = with_stopped_launch(shape);
        capture.launches.clear();
        for (const viz::Size pixels : {viz::Size{1920, 1080}, viz::Size{1024, 768}}) {
            EXPECT_THAT(faults_in(viz::make_failure_figure(capture, find_failed_launches(capture), "", {pixels},
                                                           real_fonts())),
                        testing::IsEmpty())
                << to_string(shape);
        }
    }
}

}  // namespace
}  // namespace ww::test
