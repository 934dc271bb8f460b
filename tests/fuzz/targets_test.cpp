#include "fuzz/targets.hpp"

#include "base/text.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

/// A few small changes, the same for the same `seed`.
std::string mutated(std::string bytes, uint64_t seed) {
    const auto below = [&](size_t limit) { return (seed = mix_bits(seed)) % std::max<size_t>(limit, 1); };
    constexpr std::array kNumbers{"0", "-1", "33", "1024", "2147483647", "4294967296", "9223372036854775807"};
    for (size_t changes = 1 + below(3); changes > 0 && !bytes.empty(); --changes) {
        const size_t at = below(bytes.size());
        const size_t digit = std::min(bytes.find_first_of("0123456789", at), bytes.size() - 1);
        switch (below(5)) {
            case 0: bytes[at] = static_cast<char>(below(256)); break;
            case 1: bytes.erase(at, 1 + below(16)); break;
            case 2: bytes.insert(at, bytes.substr(below(bytes.size()), 1 + below(16))); break;
            case 3: bytes[digit] = static_cast<char>('0' + below(10)); break;
            default: bytes.replace(digit, 1, kNumbers[below(kNumbers.size())]);
        }
    }
    return bytes;
}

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
        accepted += target.run(mutated(seeds[number % seeds.size()], number)) ? 1 : 0;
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
