// The ways in which an obvious probe would draw something false; docs/measuring.md lists them.
#include <algorithm>
#include <map>

#include "session/measurement.hpp"
#include "support/on_gpu.hpp"

namespace ww::test {
namespace {

Request trap(const std::string& kernel, const std::string& grid, const std::string& block) {
    return {.target = test_kernel("hardware"),
            .launch = {.grid = grid, .block = block, .kernel = kernel},
            .probes = {ProbeLevel::barriers},
            .repeats = 1};
}

TEST_F(OnGpu, NoReleasePrecedesItsBlocksLastArrival) {
    NEEDS_TOOLKIT();
    for (const Request& request :
         {trap("staggered_arrivals", "1", "128"), Request{.target = "reduce_interleaved", .launch = {.n = "1024"}},
          Request{.target = "matmul_tiled"}, Request{.target = "straggler"}}) {
        const Launch launch = run(request).launch;
        for (size_t b = 0; b < launch.blocks.size(); ++b) {
            std::map<size_t, std::vector<Event>> rounds;
            for (const Warp& warp : launch.warps_of(b)) {
                size_t round = 0;
                for (const Event& event : events_at(launch, warp, SiteKind::barrier))
                    rounds[round++].push_back(event);
            }
            ASSERT_FALSE(rounds.empty());
            for (const auto& [round, events] : rounds) {
                const Cycles last = std::ranges::max(events, {}, &Event::time).time;
                for (const Event& event : events)
                    ASSERT_GE(event.release().count, last.count) << launch.shape.block.x;
            }
        }
    }
}

TEST_F(OnGpu, EarlyWarpsWaitForTheLateOne) {
    NEEDS_TOOLKIT();
    const Launch launch = run(trap("staggered_arrivals", "1", "128")).launch;
    for (size_t w = 0; w < 4; ++w) {
        const Event barrier = events_at(launch, launch.warps[w], SiteKind::barrier).at(0);
        EXPECT_NEAR(barrier.wait().real(), 2000.0 * static_cast<double>(3 - w), 400);
    }
}

TEST_F(OnGpu, AllSmsShareOneTimeAxis) {
    NEEDS_TOOLKIT();
    const JobResult result = run(trap("own_timer", "20000", "32"));
    const Launch& launch = result.launch;
    const auto timer = values_in<uint64_t>(result.outputs[0]);
    std::vector<double> lags;
    for (size_t b = 0; b < launch.blocks.size(); ++b) {
        const auto own = static_cast<double>(static_cast<int64_t>(timer[b] - timer[0]));
        lags.push_back(own - launch.wall_time(launch.blocks[b].sm, launch.start_of(b)).count);
    }
    // Raw SM clocks are milliseconds apart.
    EXPECT_LT(std::ranges::max(lags) - std::ranges::min(lags), 3000 + 2 * launch.clocks.tick.count);
    EXPECT_LT(launch.clocks.error.count, 1000 + launch.clocks.tick.count);
    EXPECT_GE(launch.clocks.tick.count, 1);
}

TEST_F(OnGpu, StampsSurviveTheWrapOfThirtyTwoBits) {
    NEEDS_TOOLKIT();
    Request request = trap("late_for_barrier", "1", "64");
    request.launch.arguments = {"milliseconds=3200"};
    const PreparedKernel prepared(request, open_target(request), backend().device());
    const LoneLaunch lone(backend(), prepared);
    const Launch launch = session::Measurement(backend(), lone.call()).trace();
    const Event barrier = events_at(launch, launch.warps[0], SiteKind::barrier).at(0);
    EXPECT_NEAR(launch.wall_time(launch.blocks[0].sm, barrier.wait()).count, 3.2e9, 2e7);
}

TEST_F(OnGpu, PlacementAndSlotsAreReadNotAssumed) {
    NEEDS_TOOLKIT();
    const JobResult result = run(trap("own_ids", "500", "256"));
    const auto sms = values_in<uint32_t>(result.outputs[0]);
    const auto slots = values_in<uint32_t>(result.outputs[1]);
    for (size_t i = 0; i < sms.size(); ++i) {
        ASSERT_EQ(result.launch.threads[i].sm, sms[i]);
        ASSERT_EQ(result.launch.blocks[i / 256].sm, sms[i]);
        ASSERT_EQ(result.launch.threads[i].slot, slots[i]);
        ASSERT_EQ(result.launch.warps[i / 32].slot, slots[i]);
        ASSERT_EQ(result.launch.threads[i].warp, i % 256 / 32);
    }
}

}  // namespace
}  // namespace ww::test
