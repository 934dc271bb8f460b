// What a GPU's launches are checked by: a rehearsal. tests/check has the kinds of mistake.
#include "session/checks.hpp"

#include "analysis/coverage.hpp"
#include "analysis/hazards.hpp"
#include "record/lone_launch.hpp"
#include "session/session.hpp"
#include "support/stand_in_gpu.hpp"

namespace ww::test {
namespace {

class Rehearsals : public testing::Test {
protected:
    void SetUp() override { NEEDS_TOOLKIT(); }

    void measure(const LaunchOptions& options, ProbeChoice probes = {}) {
        const Request request{.target = test_kernel("careless"), .launch = options, .probes = probes, .repeats = 1};
        StandInGpu gpu;
        const PreparedKernel prepared(request, open_target(request), gpu.device());
        capture = {.device = gpu.device(), .sources = prepared.compiled().sources};
        const LoneLaunch launch(gpu, prepared);
        session::CaptureSink sink(capture);
        session::Session(gpu, sink, {.device = gpu.device(), .sources = capture.sources}).launch(launch.call());
    }

    Scrutiny scrutiny_of(checks::Check check) const {
        const Scrutinies all = scrutinize(capture, std::array{&capture.launches.at(0)});
        return *std::ranges::find(all, check, &Scrutiny::check);
    }

    Capture capture;
};

TEST_F(Rehearsals, FindWhatProbesCannotSeeAndSaySo) {
    measure({.kernel = "sums_carelessly"});
    EXPECT_THAT(alarms_in(capture), ElementsAre(is_a("global-race", says("finding.rehearsed"))));
    EXPECT_TRUE(scrutiny_of(checks::Check::global_races).is_rehearsed);
    measure({.kernel = "reads_stale"});
    EXPECT_THAT(alarms_in(capture),
                testing::Contains(is_a("uninitialized-read", says("stale.finds", {{"element", "tile[7][4]"}}))));
    measure({.grid = "3", .kernel = "doubles", .arguments = {"n=256", "in=[256]", "out=[256]"}});
    EXPECT_THAT(alarms_in(capture),
                ElementsAre(is_a("unwritten-output", says("unwritten.extent", {{"count", 64}}))));
}

TEST_F(Rehearsals, SayWhatTheyLeftOut) {
    measure({.kernel = "sums_carelessly"}, {ProbeLevel::branches});
    EXPECT_THAT(alarms_in(capture), testing::IsEmpty());
    EXPECT_EQ(scrutiny_of(checks::Check::global_races).extent, Scrutiny::Extent::none);
    EXPECT_THAT(scrutiny_of(checks::Check::global_races).gaps, ElementsAre(says("gap.too-light")));
}

TEST_F(Rehearsals, GiveAFaultItsThreadAndLine) {
    EXPECT_THAT(
        thrown_by<KernelFault>([&] { measure({.kernel = "last_block_strays"}); }),
        AllOf(says("gpu.fault"), says("fault.culprit", {{"block", "3"}}), says("cause.index", {{"array", "out"}})));
    EXPECT_EQ(capture.unrecorded.at(0).line.line, 14U);
}

}  // namespace
}  // namespace ww::test
