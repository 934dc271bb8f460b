#include "probe/decode.hpp"

#include <set>

#include "analysis/barriers.hpp"
#include "support/hardware.hpp"

namespace ww::test {
namespace {

class HardwareBuffer : public testing::Test {
protected:
    static Launch decoded(const std::string& name) {
        const Recording recording = load_recording("buffers.zst");
        const Request request = buffer_requests().at(name);
        const PreparedKernel prepared(request, open_target(request), h100());
        const Job& job = prepared.job();
        const SiteTable sites(*job.module, *job.kernel, job.files);
        Launch launch{.sites = sites.sites()};
        probe::decode(
            probe::plan_layout(job.shape, job.probes.deepest(), {}, job.probes.buffer_bytes, sites),
            {recording.at(name + " tables"), values_in<probe::EventRecord>(recording.at(name + " events"))},
            {.ghz = 1.98}, launch);
        return launch;
    }
};

TEST_F(HardwareBuffer, TheGuardTurnsAwayTheLastTwoThreads) {
    const Launch launch = decoded("guard");
    EXPECT_EQ(events_at(launch, launch.warps[0], SiteKind::leave).at(0).taken(), 0U);
    EXPECT_EQ(events_at(launch, launch.warps[2], SiteKind::leave).at(0).taken(), 0b1100U);
    EXPECT_LT(launch.threads[11].end, launch.threads[8].end);
}

TEST_F(HardwareBuffer, ThreadsOfA3dLaunchKnowTheirIndices) {
    const Launch launch = decoded("shape_3d");
    EXPECT_EQ(launch.threads.back().block_idx, (Dim3{2, 1, 1}));
    EXPECT_EQ(launch.threads.back().thread_idx, (Dim3{4, 2, 6}));
    EXPECT_EQ(launch.threads.back().lane, 8);
}

TEST_F(HardwareBuffer, EvenAndOddLanesPartAndMeet) {
    const Launch launch = decoded("even_odd");
    std::vector<LaneMask> masks;
    for (const Event& event : events_at(launch, launch.warps[0], SiteKind::path)) masks.push_back(event.active);
    EXPECT_THAT(masks, testing::UnorderedElementsAre(0x55555555, 0xAAAAAAAA, kAllLanes));
}

TEST_F(HardwareBuffer, TheStragglerArrivesLast) {
    const auto rounds = barrier_rounds(decoded("straggler"), 0);
    ASSERT_EQ(rounds.size(), 1U);
    EXPECT_EQ(rounds[0].last_warp, 5U);
    EXPECT_EQ(rounds[0].arrivals, 8U);
}

TEST_F(HardwareBuffer, AFullOneCountsWhatItLost) {
    const Launch launch = decoded("full");
    EXPECT_GT(launch.dropped_events, 0U);
    EXPECT_TRUE(std::ranges::any_of(launch.warps, &Warp::truncated));
}

TEST_F(HardwareBuffer, OneWaveStartsTogetherOnEverySm) {
    const Launch launch = decoded("many_sms");
    for (size_t b = 0; b < launch.blocks.size(); ++b)
        EXPECT_LT(launch.wall_time(launch.blocks[b].sm, launch.start_of(b)).count, 5000);
}

TEST(ClockFit, RecoversEachSmsOffsetAndRateThroughACoarseTimer) {
    std::vector<probe::ClockReading> readings;
    for (int64_t time = 0; time < 1'000'000; time += 7919) {
        const Nanoseconds ticked{static_cast<double>(time - time % 1024)};
        readings.push_back({0, {2 * time}, ticked});
        readings.push_back({5, {4'400'000 + 3 * time / 2}, ticked});
    }
    const probe::ClockFit fit = probe::fit_clocks(readings, {.ghz = 1, .tick = {1024}});
    EXPECT_NEAR(fit.lines[0].ghz, 2, 1e-3);
    EXPECT_NEAR(fit.lines[5].ghz, 1.5, 1e-3);
    EXPECT_EQ(fit.lines[3].ghz, 0);
    EXPECT_NEAR(fit.lines[0].time_of({0}).count, fit.lines[5].time_of({4'400'000}).count, 5);
    EXPECT_LT(fit.error.count, 1024);
}

TEST(ClockFit, ReadingsTooCloseForARateTakeTheHints) {
    const std::vector<probe::ClockReading> readings{{0, {0}, {0}}, {0, {90}, {32}}};
    EXPECT_EQ(probe::fit_clocks(readings, {.ghz = 1.7}).lines[0].ghz, 1.7);
}

TEST(Decoder, RefusesABufferThatTheProbesDidNotFill) {
    const ptx::Module module = ptx::parse(".version 7.0\n.target sm_75\n.address_size 64\n.entry k() { ret; }");
    const probe::Layout layout =
        probe::plan_layout({{2}, {32}}, ProbeLevel::schedule, {}, 0, {module, module.functions[0], {}});
    Launch launch;
    EXPECT_THAT(thrown_by<Error>([&] { probe::decode(layout, {Bytes(layout.cursors), {}}, {}, launch); }),
                says("probe.overwritten"));
}

}  // namespace
}  // namespace ww::test
