// Each view's Scene, shape by shape, against tests/views/golden/VIEW.txt. After a change that is meant, look at the
// figures, and run this test with WARPWATCH_ACCEPT=1 to write the files again.
#include <deque>

#include "base/locations.hpp"
#include "base/text.hpp"
#include "export/sweep_file.hpp"
#include "scene/fixed_metrics.hpp"
#include "support/common.hpp"
#include "views/figure.hpp"
#include "views/scene_listing.hpp"
#include "views/sweep_chart.hpp"

namespace ww::test {
namespace {

void expect_golden(std::string_view name, const std::string& listing) {
    const Path path = in_checkout(fmt::format("tests/views/golden/{}.txt", name));
    if (environment("WARPWATCH_ACCEPT")) write_file(path, listing);
    const std::string golden = read_file(path);
    const auto wanted = split(golden, '\n');
    const auto drawn = split(listing, '\n');
    for (size_t line = 0; line < std::min(wanted.size(), drawn.size()); ++line)
        ASSERT_EQ(drawn[line], wanted[line]) << path.string() << ":" << line + 1;
    EXPECT_EQ(drawn.size(), wanted.size());
}

/// The captures are measured, so that no change to the simulator moves a shape.
std::string listing_of(const std::vector<std::string>& names, ViewId view, viz::Size pixels) {
    std::vector<Capture> captures;
    std::deque<Analysis> analyses;
    std::vector<const Analysis*> runs;
    runs.reserve(names.size());
    std::ranges::transform(names, std::back_inserter(captures), committed);
    for (const Capture& capture : captures) runs.push_back(&analyses.emplace_back(capture, 0));
    const viz::ViewState state{.view = view};
    return fmt::format("== {}, {} wide\n", join(names, " against "), pixels.width) +
           list_shapes(viz::make_figure(runs, state, {pixels}, FixedMetrics()));
}

TEST(Golden, EveryView) {
    for (const viz::View& row : viz::all_views()) {
        const ViewId view = row.id;
        std::string listing;
        for (const char* name : {"add_3x4", "even_odd", "missing_barrier", "transpose_tiled"})
            listing += listing_of({name}, view, {1920, 1080});
        listing += listing_of({"straggler"}, view, {1024, 768});
        listing += listing_of({"reduce_interleaved", "reduce_sequential"}, view, {1920, 1080});
        expect_golden(view.name, listing);
    }
}

TEST(Golden, LaunchesOfManyWaves) {
    expect_golden("waves", listing_of({"tail_wave"}, view_id::kTimeline, {1920, 1080}) +
                               listing_of({"tail_wave"}, view_id::kGrid, {1920, 1080}) +
                               listing_of({"fma_32", "fma_33"}, view_id::kOverview, {1920, 1080}));
}

TEST(Golden, StepsWithValues) {
    std::string listing;
    const auto add = [&](const Request& request, const viz::ViewState& state, viz::Size pixels) {
        const Capture capture = simulated(request);
        const Analysis analysis(capture, 0);
        listing += fmt::format("== {}, {} wide\n", request.target, pixels.width) +
                   list_shapes(viz::make_figure({&analysis}, state, {pixels}, FixedMetrics()));
    };
    const ViewId view = view_id::kStep;
    add({.target = "vector_add", .launch = {.grid = "3", .block = "4", .n = "10"}}, {.view = view}, {1920, 1080});
    add({.target = "reduce_interleaved", .launch = {.block = "64", .n = "64"}}, {.view = view}, {1920, 1080});
    add({.target = "reduce_shuffle", .launch = {.block = "32", .n = "32"}}, {.view = view, .thread = 20},
        {1024, 768});
    expect_golden("step_values", listing);
}

TEST(Golden, PipelinesAndMatrices) {
    expect_golden("modern", listing_of({"producer_consumer"}, view_id::kBarriers, {1920, 1080}) +
                                listing_of({"wmma_gemm"}, ViewId{"fragments"}, {1920, 1080}) +
                                listing_of({"mma_gemm", "mma_gemm_swizzled"}, view_id::kBanks, {1920, 1080}));
}

TEST(Golden, ProgramsWithStreams) {
    expect_golden("streams", listing_of({"streams"}, view_id::kProgram, {1920, 1080}) +
                                 listing_of({"copy_overlap"}, view_id::kProgram, {1024, 768}));
}

TEST(Golden, Sweeps) {
    std::string listing;
    for (const char* name : {"fma_blocks", "fma_grids"}) {
        const Sweep sweep = parse_sweep(read_file(in_checkout(fmt::format("captures/{}.json", name))));
        listing += fmt::format("== {}\n", name) + list_shapes(viz::make_sweep_chart(sweep, "", {}, FixedMetrics()));
    }
    expect_golden("sweep", listing);
}

}  // namespace
}  // namespace ww::test
