#include "analysis/barriers.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

TEST(Barriers, NameTheStragglerAndCountTheRounds) {
    const auto rounds =
        barrier_rounds(simulated({.target = "straggler", .launch = {.arguments = {"slow_warp=2"}}}).launches[0], 0);
    ASSERT_EQ(rounds.size(), 1U);
    EXPECT_EQ(rounds[0].last_warp, 2U);
    EXPECT_NEAR(rounds[0].lost.real(), 7 * (rounds[0].last_arrival - rounds[0].first_arrival).real(),
                0.1 * rounds[0].lost.real());
    EXPECT_EQ(
        barrier_rounds(simulated({.target = "reduce_sequential", .launch = {.n = "1024"}}).launches[0], 0).size(),
        9U);
}

TEST(Barriers, TheMeasuredStragglerIsTheSlowWarpOfEveryBlock) {
    const Capture capture = committed("straggler");
    for (size_t block = 0; block < 4; ++block)
        EXPECT_EQ(barrier_rounds(capture.launches[0], block).at(0).last_warp, 5U);
}

}  // namespace
}  // namespace ww::test
