#include "kernel/legality.hpp"

#include "support/common.hpp"

namespace ww::test {
namespace {

std::string problem_with(const LaunchShape& shape, const Resources& resources = {},
                         const ptx::Function& kernel = {}) {
    return launch_problem(h100(), shape, kernel, resources, 49152).value_or("");
}

TEST(Legality, NamesTheLimitAndANearbyLegalLaunch) {
    EXPECT_EQ(problem_with({{1}, {32, 32, 2}}),
              "block 32×32×2 has 2,048 threads; this device allows 1,024. Try 32×16×2.");
    EXPECT_THAT(problem_with({{1}, {1, 1, 65}}), AllOf(HasSubstr("along z"), HasSubstr("Try 1×1×64")));
    EXPECT_THAT(problem_with({{1, 65536}, {1}}), AllOf(HasSubstr("allows 65,535"), HasSubstr("Try 1×65535")));
    EXPECT_THAT(problem_with({{0}, {1}}), HasSubstr("no blocks"));
    EXPECT_THAT(problem_with({{1}, {1}, 50000}), HasSubstr("49,152"));
    EXPECT_THAT(problem_with({{1}, {1024}}, {.registers = 72}), HasSubstr("Try 896"));
    EXPECT_THAT(problem_with({{1}, {256}}, {}, {.directives = {{".maxntid", {128, 1, 1}}}}),
                HasSubstr("__launch_bounds__ allows 128"));
    EXPECT_EQ(problem_with({{2147483647}, {1024}}), "");
    EXPECT_THAT(error_from([] { check_recordable({{2147483647}, {1024}}); }), HasSubstr("524,288 blocks or fewer"));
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
