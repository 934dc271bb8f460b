#include <cmath>

#include "support/hardware.hpp"

namespace ww::test {
namespace {

// Modelled times are the same on every machine, so this is a test of the model and not of this machine's speed.
TEST(TimingModel, GetsTheRatiosThatAGpuGave) {
    size_t close = 0;
    for (const PairTimes& times : replay_pairs()) {
        const bool is_close = std::abs(times.error()) <= 0.25;
        close += is_close ? 1 : 0;
        EXPECT_TRUE(is_close || times.pair.name != "block size")
            << command_for(times.pair.second) << ": " << times.error();
    }
    EXPECT_GE(close, 10U);
}

}  // namespace
}  // namespace ww::test
