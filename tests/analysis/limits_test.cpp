#include "analysis/comparison/comparison.hpp"
#include "analysis/hazards.hpp"
#include "record/recorder.hpp"

namespace ww::test {
namespace {

Capture bound(const std::string& kernel, const std::string& grid, std::vector<std::string> arguments) {
    return simulated({.target = test_kernel("limits"),
                      .launch = {.grid = grid, .block = "256", .kernel = kernel, .arguments = std::move(arguments)},
                      .probes = {ProbeLevel::memory},
                      .values = "off"});
}

Capture streaming(const std::string& threads) {
    return bound("streams", threads + "/256", {"out=[" + threads + "]:zeros", "in=[" + threads + "]:zeros"});
}

Limits limits_in(const Capture& capture) { return Analysis(capture, 0).limits.value_or(Limits{}); }

Comparison judged(const Capture& first, const Capture& second) {
    const Analysis a(first, 0);
    const Analysis b(second, 0);
    return compare({&a, &b});
}

TEST(Limits, ACopyIsBoundByDramOnlyOnceItOutgrowsL2) {
    NEEDS_TOOLKIT();
    const Capture large = streaming("8M");
    const Workload& workload = large.launches[0].workload;
    EXPECT_EQ(limits_in(large).key(), "dram");
    EXPECT_NEAR(workload.of(Total::dram_read_bytes), 32 << 20, 1 << 20);
    EXPECT_EQ(workload.of(Total::global_load_sectors), 1 << 20);
    EXPECT_EQ(streaming("1M").launches[0].workload.of(Total::dram_read_bytes), 0);
}

TEST(Limits, DoublesAreBoundByTheirOwnPipe) {
    NEEDS_TOOLKIT();
    const Capture capture = bound("multiplies_doubles", "2112", {"out=[1]:zeros"});
    EXPECT_EQ(limits_in(capture).key(), "fp64");
    EXPECT_NEAR(capture.launches[0].workload.of(Total::f64_flops) / (2112 * 256), 800, 8);
}

TEST(Limits, ASmallLaunchSaysSoAndNamesASizeThatTells) {
    NEEDS_TOOLKIT();
    const Capture small = streaming("1024");
    EXPECT_EQ(limits_in(small).key(), "launch");
    EXPECT_TRUE(limits_in(streaming(std::to_string(limits_in(small).telling_threads))).is_telling());
    EXPECT_FALSE(judged(small, streaming("2048")).caveat.empty());
}

TEST(Limits, AQueueOfAtomicsIsFoundAndBlamed) {
    NEEDS_TOOLKIT();
    const Capture queued = bound("counts_at_one_place", "512", {"out=[1]:zeros"});
    const Capture combined = bound("counts_by_block", "512", {"out=[1]:zeros"});
    EXPECT_EQ(limits_in(queued).key(), "atomics");
    EXPECT_THAT(Analysis(queued, 0).findings.at(0), is_a("atomic-contention"));
    EXPECT_THAT(Analysis(combined, 0).findings, Not(testing::Contains(is_a("atomic-contention"))));
    EXPECT_EQ(judged(queued, combined).likeliest, QuantityId::atomics);
}

TEST(Limits, AnArrayInLocalMemoryIsFoundAndBlamed) {
    NEEDS_TOOLKIT();
    const Capture in_memory = bound("indexes_at_run_time", "528", {"out=[256]:zeros", "step=3"});
    const Capture in_registers = bound("indexes_by_constants", "528", {"out=[256]:zeros", "step=3"});
    EXPECT_THAT(Analysis(in_memory, 0).findings, testing::Contains(is_a("local-memory")));
    EXPECT_THAT(Analysis(in_registers, 0).findings, Not(testing::Contains(is_a("local-memory"))));
    EXPECT_EQ(judged(in_memory, in_registers).likeliest, QuantityId::local_requests);
}

TEST(Limits, WasteThatIsNotTheLimiterIsOnlyANote) {
    NEEDS_TOOLKIT();
    const Capture capture = bound("strides_and_computes", "1056", {"out=[256]:zeros", "in=[8192]:zeros"});
    const Findings findings = Analysis(capture, 0).findings;
    const auto waste = std::ranges::find(findings, kind_named("uncoalesced"), &Finding::kind);
    ASSERT_NE(waste, findings.end());
    EXPECT_EQ(waste->severity(), Severity::note);
}

TEST(Limits, ALaunchBeyondTheBudgetIsEstimatedFromBlocksAllOverIt) {
    const Request request{.target = "collatz", .launch = {.n = "128K"}, .values = "off"};
    const Launch whole = simulated(request).launches[0];
    const Launch sampled = record(request, {.instruction_budget = 4'000'000}).launches[0];
    EXPECT_FALSE(sampled.has_every_block());
    EXPECT_THAT(sampled.notes, testing::Contains(says("note.sampled")));
    EXPECT_NEAR(sampled.plain_time.median().count / whole.plain_time.median().count, 1, 0.2);
}

using Merges = OnBothBackends;
ON_BOTH_BACKENDS(Merges);

TEST_P(Merges, NeighbouringLoadsAreAsWideAsTheirAlignmentAllows) {
    const auto requests_and_passes = [](const char* kernel) {
        const Capture capture =
            recorded({.target = test_kernel("limits"), .launch = {.grid = "1", .block = "32", .kernel = kernel}});
        const Traffic traffic = Analysis(capture, 0).memory.sum(capture.launches[0], MemorySpace::shared);
        // Less the 32 stores.
        return std::pair<uint64_t, uint64_t>(traffic.requests - 32, traffic.units - 32);
    };
    EXPECT_THAT(requests_and_passes("reads_aligned_fours"), testing::Pair(1, 4));
    EXPECT_THAT(requests_and_passes("reads_aligned_twos"), testing::Pair(2, 4));
    EXPECT_THAT(requests_and_passes("reads_unaligned"), testing::Pair(4, 4));
}

}  // namespace
}  // namespace ww::test
