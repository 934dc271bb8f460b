#include "analysis/lines.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

TEST(Lines, AnInnerLoopsRequestsAddUpFromAFewPatterns) {
    const Capture capture = simulated({.target = "matmul_tiled"});
    EXPECT_LE(capture.launches[0].patterns.size(), 4U);
    const Analysis analysis(capture, 0);
    const LineTotals inner = totals_by_line(analysis).at({0, 17});
    // Each of 128 warps has 4 tiles, with 16 loads down a column and 4 merged ones along a row.
    EXPECT_EQ(inner.shared.requests, 128U * 4 * (16 + 4));
    EXPECT_EQ(inner.shared.units, 128U * 4 * (16 + 4 * 2));
}

}  // namespace
}  // namespace ww::test
