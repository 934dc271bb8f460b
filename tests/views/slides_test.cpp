// What --style slide and --code draw.
#include <deque>
#include <set>

#include "base/text.hpp"
#include "support/common.hpp"
#include "views/legibility.hpp"
#include "views/playback.hpp"

namespace ww::test {
namespace {

std::string words_on(const std::vector<Capture>& captures, const viz::ViewState& state) {
    std::deque<Analysis> analyses;
    std::vector<const Analysis*> runs;
    runs.reserve(captures.size());
    for (const Capture& capture : captures) runs.push_back(&analyses.emplace_back(capture, 0));
    return words_of(viz::make_figure(runs, state, {}, real_fonts()));
}

TEST(Slides, ThirtyThreeThreadsNeedNoWordOfWavesOrProbes) {
    EXPECT_THAT(words_on({committed("fma_32"), committed("fma_33")}, {.slide = true}),
                AllOf(HasSubstr("31 lanes have no thread"), HasSubstr("131 µs"), HasSubstr("Measured on"),
                      Not(HasSubstr("wave")), Not(HasSubstr("probe"))));
}

TEST(Slides, AlwaysSayWhetherTheyWereSimulated) {
    const Capture capture = simulated({.target = "block_sum"});
    for (const viz::View& view : viz::all_views())
        EXPECT_THAT(words_on({capture}, {.view = view.id, .slide = true}),
                    AllOf(HasSubstr("imulated, not measured"), Not(HasSubstr("probe"))))
            << view.id.name;
}

TEST(Slides, AComparisonShowsTheLinesThatDifferAndTheTilesBanks) {
    EXPECT_THAT(words_on({committed("transpose_tiled"), committed("transpose_padded")},
                         {.view = view_id::kBanks, .slide = true}),
                AllOf(HasSubstr("float tile[32][32];"), HasSubstr("float tile[32][33];"),
                      HasSubstr("[2]\n0\n1\n2\n"), HasSubstr("[2]\n2\n3\n4\n")));
}

TEST(Slides, AListingCutsNoLineShort) {
    Capture capture = committed("even_odd");
    const std::string condition = "if (threadIdx.x % 2 == 0) {";
    std::string longer = condition;
    for (int i = 0; i < 30; ++i) longer += fmt::format(" /* remark{} */", i);
    capture.sources[0].text = replace_all(capture.sources[0].text, condition, longer);
    const std::string words = replace_all(
        replace_all(words_on({capture}, {.view = view_id::kLanes, .slide = true, .code = true}), "\n", ""), " ",
        "");
    EXPECT_THAT(words, AllOf(HasSubstr(replace_all(longer, " ", "")), HasSubstr("16lanes"), Not(HasSubstr("…"))));
}

TEST(Slides, ASplitGetsMostOfTheWidth) {
    const Capture capture = committed("even_odd");
    const Analysis analysis(capture, 0);
    EXPECT_GT(viz::focus_of({&analysis}, {.view = view_id::kLanes}).from, 0.2);
    EXPECT_EQ(viz::focus_of({&analysis}, {.view = view_id::kBarriers}), viz::Span{});
}

TEST(Slides, AnElseAtTheKernelsEndIsStillTheOtherPath) {
    NEEDS_TOOLKIT();
    const ScratchDirectory scratch;
    write_file(scratch / "k.cu",
               "__global__ void k(float* a) {\n if (threadIdx.x < 12) {\n  a[threadIdx.x] *= 2;\n } else {\n  "
               "a[threadIdx.x] += 1;\n }\n}\n");
    const Capture capture =
        simulated({.target = scratch / "k.cu", .launch = {.grid = "1", .block = "32"}, .as_written = true});
    EXPECT_THAT(words_on({capture}, {.view = view_id::kLanes}),
                HasSubstr("for 12 lanes, and then the other for 20 lanes"));
}

TEST(Slides, TheChipOpensFullAndEqualWarpsHaveNoStraggler) {
    EXPECT_THAT(
        words_on({simulated({.target = "vector_add", .launch = {.grid = "3", .block = "4"}, .device = "toy"})},
                 {.view = {"chip"}}),
        HasSubstr("2 blocks running, 1 waiting"));
    EXPECT_THAT(words_on({committed("transpose_tiled")}, {.view = view_id::kBarriers}),
                Not(testing::AnyOf(HasSubstr("arrives last"), HasSubstr("the last to arrive"))));
}

TEST(Slides, FoldingTakesFewerTurnsThanAddingNeighbours) {
    EXPECT_THAT(words_on({simulated({.target = "reduce_interleaved", .launch = {.n = "256"}}),
                          simulated({.target = "reduce_sequential", .launch = {.n = "256"}})},
                         {.view = {"phases"}}),
                AllOf(HasSubstr("56 turns, 48 of"), HasSubstr("21 turns, 6 of")));
}

TEST(Slides, ADenseTimelineHasOnlyItsLegendsColours) {
    const Capture capture = committed("fma_33");
    const Analysis analysis(capture, 0);
    const viz::ViewState state{.view = view_id::kTimeline, .slide = true};
    const viz::Scene scene = viz::make_figure({&analysis}, state, {}, real_fonts());
    std::set<uint32_t> legend{0};
    std::set<uint32_t> drawn;
    for (const viz::Shape& shape : scene.shapes()) {
        if (const auto* box = std::get_if<viz::Box>(&shape)) legend.insert(box->style.fill.pixel());
        if (const auto* image = std::get_if<viz::Image>(&shape))
            drawn.insert(image->pixels.begin(), image->pixels.end());
    }
    EXPECT_GE(drawn.size(), 3U);
    EXPECT_THAT(drawn, testing::IsSubsetOf(legend));
}

}  // namespace
}  // namespace ww::test
