#include "analysis/provenance.hpp"
#include "capture/file.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

TEST(Provenance, NamesTheOriginAndEveryGap) {
    const Capture cut = simulated({.target = "collatz", .probes = {.buffer_bytes = 320}});
    EXPECT_THAT(provenance(cut, cut.launches[0]),
                AllOf(says("origin.model-of"), says("gap.dropped", {{"count", cut.launches[0].dropped_events}}),
                      Not(says("gap.none"))));
    const Capture whole = committed("add_3x4");
    EXPECT_THAT(provenance(whole, whole.launches[0]),
                AllOf(says("origin.measured-on"), says("probes.timed"), says("gap.none")));
    const Capture sampled = load_capture(in_checkout("tests/data/captures/v1_sampled.wwcap"));
    EXPECT_THAT(gaps_in(sampled.launches[0]), testing::Contains(says("gap.events")));
}

TEST(Provenance, AResizedDeviceSaysItsSize) {
    const Capture capture = simulated({.target = "copy", .sms = 3, .blocks_per_sm = 2});
    EXPECT_THAT(origin_of(capture),
                AllOf(says("amount.sms", {{"count", 3}}), says("amount.blocks", {{"count", 2}})));
}

}  // namespace
}  // namespace ww::test
