// What is true of correct code, and no problem, is at most a note.
#include "analysis/hazards.hpp"
#include "analysis/stretches.hpp"

namespace ww::test {
namespace {

class Harmless : public OnBothBackends {
protected:
    static Capture careless(const std::string& kernel) {
        return recorded({.target = test_kernel("careless"), .launch = {.kernel = kernel}});
    }

    static Findings above(Severity severity, const Capture& capture) {
        Findings all = Analysis(capture, 0).findings;
        std::erase_if(all, [&](const Finding& finding) { return finding.severity() <= severity; });
        return all;
    }
};

ON_BOTH_BACKENDS(Harmless);

TEST_P(Harmless, AreGuardsBroadcastsAndSmallLaunches) {
    for (const char* kernel : {"first_lane_only", "broadcasts"})
        EXPECT_THAT(above(Severity::note, careless(kernel)), testing::IsEmpty()) << kernel;
    EXPECT_THAT(above(Severity::note, recorded({.target = "vector_add", .launch = {.block = "32", .n = "10"}})),
                testing::IsEmpty());
    EXPECT_THAT(above(Severity::note, recorded({.target = "matmul_tiled", .launch = {.n = "32"}})),
                testing::IsEmpty());
    EXPECT_THAT(
        above(Severity::note, recorded({.target = "diverge_even_odd", .launch = {.block = "64", .n = "128"}})),
        testing::Contains(is_a("divergence")));
}

TEST_P(Harmless, AreFullShufflesOnBothSidesOfABranch) {
    EXPECT_THAT(above(Severity::slow, careless("shuffles_both_sides")), testing::IsEmpty());
}

TEST(Stretches, HaveOneLaneRunningAfterItsOwnBarrier) {
    NEEDS_TOOLKIT();
    const Capture capture = simulated(
        {.target = test_kernel("careless"), .launch = {.kernel = "waits_on_each_side"}, .as_written = true});
    std::map<uint32_t, double> cycles;  // by how many lanes run
    for (const Stretch& stretch : stretches_of(capture.launches[0], 0))
        cycles[lane_count(stretch.running)] += stretch.length().real();
    EXPECT_GT(cycles[1], 5 * cycles[kWarpSize]);
}

}  // namespace
}  // namespace ww::test
