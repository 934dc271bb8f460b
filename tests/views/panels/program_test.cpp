#include "views/panels/program.hpp"

#include <deque>

#include "capture/file.hpp"
#include "support/common.hpp"
#include "views/legibility.hpp"
#include "window/viewer.hpp"

namespace ww::test {
namespace {

viz::Scene program_figure(const Capture& capture, viz::Size pixels = viz::kSlide, viz::Span across = {}) {
    return viz::make_program_figure(capture, nullptr, {.across = across}, {pixels}, real_fonts());
}

TEST(ProgramView, TheTitleSaysWhatOverlapped) {
    EXPECT_THAT(words_of(program_figure(committed("streams"))),
                AllOf(HasSubstr("smooth and sharpen overlap for"), HasSubstr("The default stream waits"),
                      HasSubstr("Measured on")));
    EXPECT_THAT(words_of(program_figure(committed("copy_overlap"))),
                HasSubstr("of the copying is hidden behind kernels"));
    EXPECT_THAT(words_of(program_figure(load_capture(in_checkout("tests/data/captures/v1_program.wwcap")))),
                HasSubstr("No timeline"));
}

TEST(ProgramView, ManyStreamsLongNamesAndLongPausesStayLegible) {
    Capture capture{.is_program = true};
    capture.timeline.streams.resize(40);
    for (uint32_t i = 0; i < 3000; ++i) {
        const uint32_t pauses = i / 1000;
        const double start = 5000.0 * i + 1e9 * pauses;
        capture.timeline.activities.push_back({.start = {start},
                                               .end = {start + 3000},
                                               .stream = i % 40,
                                               .name = std::string(90, 'k') + std::to_string(i % 9)});
    }
    for (const viz::Size pixels : {viz::kSlide, viz::Size{1024, 768}}) {
        for (const viz::Span across : {viz::Span{}, viz::Span{0.5, 0.501}})
            EXPECT_THAT(faults_in(program_figure(capture, pixels, across)), testing::IsEmpty());
    }
    EXPECT_THAT(words_of(program_figure(capture)),
                AllOf(HasSubstr("zigzag"), HasSubstr("other kernels"), HasSubstr("idle for")));
}

TEST(ProgramView, AClickOpensTheLaunchAndCanBeUndone) {
    const Capture capture = committed("streams");
    std::deque<Analysis> analyses;
    std::vector<viz::Page> pages;
    pages.reserve(capture.launches.size());
    for (size_t i = 0; i < capture.launches.size(); ++i) pages.push_back({&analyses.emplace_back(capture, i)});
    viz::Viewer viewer({.view = view_id::kProgram}, viz::light_theme());
    viewer.show_pages(pages, 0);
    const std::vector<viz::Label> labels = labels_in(program_figure(capture));
    const auto bar =
        std::ranges::find_if(labels, [](const viz::Label& label) { return label.text.starts_with("blend  "); });
    ASSERT_NE(bar, labels.end());
    viewer.point_at(bar->bounds.center());
    viewer.click();
    EXPECT_EQ(viewer.page()[0]->launch.kernel, "blend");
    EXPECT_EQ(viewer.state().view, view_id::kOverview);
    viewer.perform(viz::Action::go_back);
    EXPECT_EQ(viewer.state().view, view_id::kProgram);
}

}  // namespace
}  // namespace ww::test
