#include "analysis/comparison/comparison.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

Comparison compared(const Capture& first, const Capture& second) {
    const Analysis a(first, 0);
    const Analysis b(second, 0);
    return compare({&a, &b});
}

TEST(Comparison, BlamesWarpsForArithmeticAndBlockStartsForASmallAdd) {
    const auto with = [](const char* kernel, const char* block, const char* n) {
        return simulated({.target = kernel, .launch = {.block = block, .n = n}});
    };
    const Comparison arithmetic = compared(with("fma", "32", "256K"), with("fma", "33", "256K"));
    ASSERT_EQ(arithmetic.verdict.id(), "verdict.times-as-long");
    EXPECT_THAT(arithmetic.verdict["other"].message(), says("label.block", {{"size", "33"}}));
    EXPECT_NEAR(arithmetic.verdict["factor"].number(), 1.8, 0.2);
    EXPECT_EQ(arithmetic.likeliest, QuantityId::warps);
    const Comparison add = compared(with("vector_add", "32", "2M"), with("vector_add", "33", "2M"));
    ASSERT_EQ(add.verdict.id(), "verdict.faster");
    EXPECT_NEAR(add.verdict["share"].number(), 0.03, 0.005);
    EXPECT_EQ(add.likeliest, QuantityId::blocks);
}

TEST(Comparison, TellsTheTruthAboutBothMeasuredPairs) {
    const Comparison arithmetic = compared(committed("fma_32"), committed("fma_33"));
    EXPECT_NEAR(arithmetic.ratio.value_or(0), 1.85, 0.1);
    EXPECT_EQ(arithmetic.likeliest, QuantityId::warps);
    const Comparison add = compared(committed("add_32"), committed("add_33"));
    EXPECT_NEAR(add.ratio.value_or(0), 0.97, 0.03);
    EXPECT_EQ(add.likeliest, QuantityId::blocks);
}

TEST(Comparison, TheLimitOnBlockStartsIsTheDevicesOwn) {
    // Both take 0.7 ns a block.
    const auto likeliest_at = [](double block_start_ns) {
        Capture many = simulated({.target = "copy", .launch = {.grid = "64", .block = "32"}});
        Capture few = simulated({.target = "copy", .launch = {.grid = "32", .block = "64"}});
        many.device.block_start_ns = few.device.block_start_ns = block_start_ns;
        // As in a capture that has no totals.
        many.launches[0].workload = few.launches[0].workload = {};
        many.launches[0].plain_time.runs = {{64 * 0.7}};
        few.launches[0].plain_time.runs = {{32 * 0.7}};
        return compared(many, few).likeliest;
    };
    EXPECT_EQ(likeliest_at(0.6), QuantityId::blocks);
    EXPECT_NE(likeliest_at(0.2), QuantityId::blocks);
    EXPECT_NE(likeliest_at(0), QuantityId::blocks);
}

TEST(Comparison, BlamesTheAccessThatDiffers) {
    const auto of = [](const std::string& first, const std::string& second) {
        return compared(simulated({.target = first, .launch = {.n = "1024"}}),
                        simulated({.target = second, .launch = {.n = "1024"}}));
    };
    const Comparison image = of("image_rows", "image_columns");
    EXPECT_THAT(image.reason, says("reason.uncoalesced", {{"before", 4}, {"after", 32}}));
    EXPECT_EQ(image.view, view_id::kMemory);
    const Comparison transpose = of("transpose_tiled", "transpose_padded");
    EXPECT_EQ(transpose.likeliest, QuantityId::passes);
    EXPECT_EQ(transpose.view, view_id::kBanks);
}

TEST(Comparison, SaysSoInsideNoiseAndNamesAModelsError) {
    Capture first = simulated({.target = "copy"});
    Capture second = first;
    first.origin = second.origin = Origin::measured;
    first.launches[0].plain_time.runs = {{900}, {1000}, {1200}};
    second.launches[0].plain_time.runs = {{1000}, {1100}, {1300}};
    EXPECT_EQ(compared(first, second).verdict.id(), "verdict.within-noise");
    second.origin = Origin::simulated;
    const Message verdict = compared(first, second).verdict;
    ASSERT_EQ(verdict.id(), "verdict.model-above");
    EXPECT_NEAR(verdict["share"].number(), 0.1, 1e-9);
}

TEST(Comparison, WarnsOfEveryWrongResult) {
    const Capture sound = simulated({.target = "copy"});
    EXPECT_TRUE(compared(sound, sound).warning.empty());
    // Without addresses, the overrun is known only from the simulator's own check.
    for (const ProbeLevel level : {ProbeLevel::memory, ProbeLevel::schedule}) {
        EXPECT_THAT(compared(sound, simulated({.target = "missing_guard", .probes = {level}})).warning,
                    says("comparison.wrong", {{"kind", "out-of-bounds"}}));
    }
}

}  // namespace
}  // namespace ww::test
