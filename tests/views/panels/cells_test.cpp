#include "support/common.hpp"
#include "views/figure.hpp"
#include "views/legibility.hpp"

namespace ww::test {
namespace {

viz::Scene cells_of(const Request& request, viz::Size pixels = {1920, 1080}, ViewId view = view_id::kCells) {
    const Capture capture = simulated(request);
    const Analysis analysis(capture, 0);
    return viz::make_figure({&analysis}, {.view = view}, {pixels}, real_fonts());
}

TEST(CellsView, NamesBothThreadsOfARaceAndLeadsTheOverview) {
    for (const ViewId view : {view_id::kCells, view_id::kOverview}) {
        EXPECT_THAT(words_of(cells_of({.target = "missing_barrier"}, {1920, 1080}, view)),
                    AllOf(HasSubstr("thread 0 of block 0\nwrites 43 at line 7"),
                          HasSubstr("thread 127 of block 0\nreads at line 10")));
    }
}

TEST(CellsView, IsLegibleForEachShapeOfArray) {
    for (const Request& request : {Request{.target = "missing_guard"}, Request{.target = "copy"},
                                   Request{.target = "vector_add", .launch = {.grid = "3", .n = "1000000"}},
                                   Request{.target = "image_rows", .launch = {.grid = "2x3", .n = "100"}}}) {
        for (const viz::Size pixels : {viz::Size{1920, 1080}, viz::Size{1024, 768}})
            EXPECT_THAT(faults_in(cells_of(request, pixels)), testing::IsEmpty()) << request.target;
    }
}

}  // namespace
}  // namespace ww::test
