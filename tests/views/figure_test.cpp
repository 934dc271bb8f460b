#include "views/figure.hpp"

#include "analysis/words.hpp"
#include "support/common.hpp"
#include "support/languages.hpp"
#include "views/legibility.hpp"

namespace ww::test {
namespace {

Message title_of(const Request& request, ViewId view) {
    const Capture capture = simulated(request);
    const Analysis analysis(capture, 0);
    const viz::ViewState state{.view = view};
    return viz::Subject(analysis, state, viz::view_of(view)).title();
}

std::string words_in(const Capture& capture, const viz::ViewState& state) {
    const Analysis analysis(capture, 0);
    return words_of(viz::make_figure({&analysis}, state, {}, real_fonts()));
}

void expect_legible_as_worded(const std::vector<const Analysis*>& runs) {
    for (const viz::View& view : viz::all_views()) {
        for (const viz::Size size : {viz::Size{1920, 1080}, viz::Size{1024, 768}}) {
            SCOPED_TRACE(fmt::format("{}, {}, {} wide", runs.back()->capture.command, view.id.name, size.width));
            const viz::ViewState state{.view = view.id};
            EXPECT_THAT(faults_in(viz::make_figure(runs, state, {size}, real_fonts())), testing::IsEmpty());
        }
        for (const bool code : {false, true}) {
            const viz::ViewState state{.view = view.id, .slide = true, .code = code};
            EXPECT_THAT(faults_in(viz::make_figure(runs, state, {}, real_fonts())), testing::IsEmpty())
                << runs.back()->capture.command << ", " << view.id.name << (code ? ", with code" : ", as a slide");
        }
    }
}

void expect_legible(const std::vector<const Analysis*>& runs) {
    for (const Language& language : kLanguages) {
        const Speaking speaking(language);
        expect_legible_as_worded(runs);
    }
}

TEST(Figures, NoTextOverlapsLeavesTheCanvasOrIsTooSmall) {
    const std::vector<Request> requests{
        {.target = "copy", .launch = {.grid = "1", .block = "1"}},
        {.target = "vector_add", .launch = {.grid = "3", .block = "4", .n = "10"}},
        {.target = "index_2d", .launch = {.grid = "3x2", .block = "2x2"}},
        {.target = "block_sum", .launch = {.grid = "1", .block = "1"}},
        {.target = "block_sum", .launch = {.block = "32"}},
        {.target = "block_sum", .launch = {.block = "33"}},
        {.target = "fma", .launch = {.block = "33", .n = "200K"}},
        {.target = "index_2d", .launch = {.block = "31x31", .n = "62"}},
        {.target = "index_3d", .launch = {.grid = "3x2x2", .block = "5x3x7"}},
        {.target = "reduce_interleaved", .launch = {.block = "1024", .n = "4096"}},
        {.target = "vector_add", .launch = {.n = "2^24"}},
        {.target = "vector_add", .launch = {.n = "2M"}, .probes = {ProbeLevel::schedule}},
        {.target = "collatz", .probes = {.buffer_bytes = 3200}},
        {.target = "matmul_tiled"},
        {.target = "straggler", .device = "toy"}};
    for (const Request& request : requests) {
        const Capture capture = simulated(request);
        const Analysis analysis(capture, 0);
        expect_legible({&analysis});
    }
}

TEST(Figures, MeasuredCapturesAreLegibleToo) {
    for (const char* name : {"fma_33", "add_32", "add_3x4", "straggler", "even_odd", "collatz",
                             "reduce_interleaved", "tail_wave", "shape_3d"}) {
        const Capture capture = committed(name);
        const Analysis analysis(capture, 0);
        expect_legible({&analysis});
    }
}

TEST(Figures, ComparisonsAreLegibleToo) {
    const Capture first = simulated({.target = "block_sum", .launch = {.block = "32"}});
    const Capture second = simulated({.target = "block_sum", .launch = {.block = "33"}});
    const Analysis a(first, 0);
    const Analysis b(second, 0);
    expect_legible({&a, &b});
    expect_legible({&a, &b, &a});
    expect_legible({&a, &b, &a, &b});
    EXPECT_THAT(
        words_of(viz::make_figure({&a, &b, &a, &b}, {.view = view_id::kBarriers}, {{1024, 768}}, real_fonts())),
        AllOf(HasSubstr("idle lanes"), HasSubstr("waiting at a barrier")));
}

TEST(Figures, AComparisonsTablePutsTheLikeliestReasonFirst) {
    const Capture first = committed("fma_32");
    const Capture second = committed("fma_33");
    const Analysis a(first, 0);
    const Analysis b(second, 0);
    EXPECT_THAT(words_of(viz::make_figure({&a, &b}, {}, {}, real_fonts())),
                HasSubstr("%\nlikeliest reason: warps\n32,768\n63,552\nidle lanes\n0\n985,056\n"));
}

TEST(Figures, StateTheFindingAndWhereItCameFrom) {
    EXPECT_THAT(words_in(simulated({.target = "vector_add", .launch = {.grid = "3", .block = "4", .n = "10"}}),
                         {.view = view_id::kGrid}),
                AllOf(HasSubstr(warp_filling({{3}, {4}}).text()), HasSubstr("= 2 * 4 + 1\n= 9"),
                      HasSubstr("Simulated, not measured")));
    EXPECT_THAT(
        title_of({.target = "vector_add", .launch = {.grid = "3", .block = "4", .n = "10"}}, view_id::kIndex),
        AllOf(says("title.each-writes"), says("title.guard-count", {{"away", 2}, {"threads", 12}})));
    EXPECT_THAT(title_of({.target = "straggler"}, view_id::kOverview), says("title.straggler", {{"warp", 5}}));
    EXPECT_THAT(words_in(simulated({.target = "diverge_even_odd", .launch = {.block = "64", .n = "128"}}),
                         {.view = view_id::kLanes}),
                AllOf(HasSubstr("line 9: even lanes"), HasSubstr("split at line 8"), HasSubstr("reconverged")));
    EXPECT_THAT(words_in(simulated({.target = "fma", .launch = {.grid = "3"}, .device = "toy"}),
                         {.view = view_id::kTimeline}),
                HasSubstr("tail: 1 block"));
}

TEST(Figures, SayWhenThereIsNothingToShow) {
    EXPECT_THAT(title_of({.target = "copy"}, view_id::kBarriers), says("title.no-barrier"));
    EXPECT_THAT(title_of({.target = "copy"}, view_id::kBanks), says("title.no-shared"));
    EXPECT_THAT(
        words_in(simulated({.target = "copy", .probes = {ProbeLevel::schedule}}), {.view = view_id::kLanes}),
        HasSubstr("--probes branches"));
}

}  // namespace
}  // namespace ww::test
