#include "kernel/legality.hpp"

#include "support/common.hpp"

namespace ww::test {
namespace {

Message problem_with(const LaunchShape& shape, const Resources& resources = {}, const ptx::Function& kernel = {}) {
    return launch_problem(h100(), shape, kernel, resources, 49152).value_or(Message());
}

TEST(Legality, NamesTheLimitAndANearbyLegalLaunch) {
    EXPECT_EQ(problem_with({{1}, {32, 32, 2}}).text(),
              "block size 32×32×2 makes 2,048 threads; this device allows 1,024. Try 32×16×2.");
    EXPECT_THAT(problem_with({{1}, {1, 1, 65}}), says("refused.long-block", {{"axis", "z"}, {"legal", "1×1×64"}}));
    EXPECT_THAT(problem_with({{1, 65536}, {1}}),
                says("refused.long-grid", {{"most", 65535}, {"legal", "1×65535"}}));
    EXPECT_THAT(problem_with({{0}, {1}}), says("refused.empty-grid"));
    EXPECT_THAT(problem_with({{1}, {1}, 50000}, {.static_shared = 152}),
                says("refused.not-opted-in", {{"most", 49152}, {"limit", 232448}}));
    EXPECT_THAT(problem_with({{1}, {1}, 300000}, {.static_shared = 152}),
                says("refused.dynamic-shared", {{"legal", 49000}}));
    EXPECT_THAT(problem_with({{1}, {400}}, {.registers = 156}),
                says("refused.rounded-registers", {{"rounded", 160}, {"threads", 512}, {"legal", "384"}}));
    EXPECT_THAT(problem_with({{1}, {1024}}, {.registers = 72}), says("refused.registers", {{"legal", "896"}}));
    EXPECT_THAT(problem_with({{1}, {256}}, {}, {.directives = {{".maxntid", {128, 1, 1}}}}),
                says("refused.launch-bounds", {{"most", 128}}));
    EXPECT_TRUE(problem_with({{2147483647}, {1024}}).empty());
}

TEST(Legality, ACooperativeGridMustBeResidentAllAtOnce) {
    EXPECT_FALSE(cooperative_problem(h100(), {{264}, {32}}, 2));
    EXPECT_THAT(cooperative_problem(h100(), {{265}, {32}}, 2),
                testing::Optional(says("refused.cooperative", {{"most", 264}})));
}

TEST(Legality, ACaptureHoldsOnlySoManyWarps) {
    EXPECT_FALSE(capacity_problem({{524288}, {1024}}));
    EXPECT_THAT(capacity_problem({{2147483647}, {1024}}),
                testing::Optional(says("refused.too-many-warps", {{"legal", 524288}})));
}

TEST(Sites, InlinedCodeKeepsItsOwnLineAndItsCallSite) {
    NEEDS_TOOLKIT();
    const Capture capture = simulated({.target = test_kernel("control_flow"), .launch = {.kernel = "inlined"}});
    const Site site = *std::ranges::find_if(capture.launches[0].sites, &Site::is_branch);
    EXPECT_EQ(capture.text_of(site.where), "if (threadIdx.x % 2 == 1) {");
    EXPECT_EQ(capture.text_of(site.called_from), "add_if_odd(out + thread_number());");
}

}  // namespace
}  // namespace ww::test
