#include "fuzz/targets.hpp"

#include "base/text.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

class Fuzzed : public testing::TestWithParam<size_t> {
protected:
    const FuzzTarget& target = kFuzzTargets[GetParam()];
};

TEST_P(Fuzzed, SeedsAreAcceptedAndTheirMutantsAreAcceptedOrRefused) {
    const std::vector<std::string> seeds = target.seeds();
    for (const std::string& seed : seeds) EXPECT_TRUE(target.run(seed)) << printable(seed.substr(0, 200));
    constexpr uint64_t kMutants = 600;
    uint64_t accepted = 0;
    for (uint64_t number = 0; number < kMutants; ++number) {
        SCOPED_TRACE(number);
        accepted += target.run(mutated(seeds[mix_bits(number) % seeds.size()], seeds, number)) ? 1 : 0;
    }
    EXPECT_THAT(accepted, AllOf(testing::Gt(kMutants / 50), testing::Lt(kMutants)));
}

TEST_P(Fuzzed, InputsThatOnceBrokeItDoNotAnyMore) {
    const Path folder = in_checkout("tests/data/fuzz") / target.name;
    if (!exists(folder)) GTEST_SKIP() << "none has broken it";
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        EXPECT_NO_THROW(target.run(read_file(entry.path()))) << entry.path();
}

INSTANTIATE_TEST_SUITE_P(Parsers, Fuzzed, testing::Range(size_t{0}, kFuzzTargets.size()),
                         [](const auto& which) { return std::string(kFuzzTargets[which.param].name); });

}  // namespace
}  // namespace ww::test
