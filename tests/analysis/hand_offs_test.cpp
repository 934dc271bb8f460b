#include "analysis/hand_offs.hpp"

#include "analysis/hazards.hpp"
#include "analysis/roles.hpp"
#include "capture/file.hpp"

namespace ww::test {
namespace {

class Asynchronous : public OnBothBackends {
protected:
    static Capture run(const std::string& kernel) {
        return recorded({.target = test_kernel("asynchronous"), .launch = {.kernel = kernel}});
    }

    /// The first wait of the first warp is for a warp that dawdles for 20,000 cycles.
    static void expect_long_wait(const std::string& kernel, std::string_view mechanism, Awaited awaited,
                                 size_t giving_block) {
        SCOPED_TRACE(kernel);
        const Capture capture = run(kernel);
        const Launch& launch = capture.launches.at(0);
        const HandOff first = hand_offs_of(launch, 0).at(0);
        const Event& wait = launch.events[first.wait.event];
        EXPECT_EQ(mechanism_key(launch.site_of(wait)), mechanism);
        EXPECT_EQ(first.awaited, awaited);
        EXPECT_GT(wait.wait().count, 15'000);
        const EventAt giver = first.giver.value_or(first.wait);
        EXPECT_NE(giver.warp, first.wait.warp);
        EXPECT_EQ(giver.warp / launch.shape.warps_per_block(), giving_block);
        EXPECT_THAT(alarms_in(capture), testing::IsEmpty());
        EXPECT_EQ(decode_capture(encode_capture(capture)).launches.at(0).events, launch.events);
    }
};

ON_BOTH_BACKENDS(Asynchronous);

TEST_P(Asynchronous, AWaitHasItsLengthAndWhoEndedIt) {
    expect_long_wait("sound_bulk", "mbarrier", Awaited::copy, 0);
    expect_long_wait("sound_named", "named-barrier", Awaited::warps, 0);
    expect_long_wait("sound_cluster", "cluster-barrier", Awaited::cluster, 1);
    expect_long_wait("sound_grid", "grid-barrier", Awaited::grid, 1);
}

TEST_P(Asynchronous, AWaitForAFlagHasItsLengthButNoGiver) {
    const Capture capture = run("sound_flag");
    const Launch& launch = capture.launches.at(0);
    const HandOff first = hand_offs_of(launch, 0).at(0);
    EXPECT_EQ(first.awaited, Awaited::flag);
    EXPECT_GT(launch.events[first.wait.event].wait().count, 15'000);
    EXPECT_FALSE(first.giver);
}

TEST_P(Asynchronous, LanesThatSignalDifferentMbarriersHaveAnEventForEach) {
    const Capture capture = run("sound_halves");
    const Launch& launch = capture.launches.at(0);
    std::map<LaneMask, std::string> arrivals;
    for (const Event& event : events_at(launch, launch.warps.at(0), SiteKind::signal)) {
        if (launch.site_of(event).sync.signal == Signal::arrive)
            arrivals[event.active] = object_name(launch, event).text();
    }
    EXPECT_THAT(arrivals,
                testing::ElementsAre(testing::Pair(0xFFFF, "full[0]"), testing::Pair(0xFFFF0000, "full[1]")));
}

TEST_P(Asynchronous, RefillingATileUnderARunningWgmmaIsARace) {
    const auto alarms_of = [](const char* kernel) {
        return alarms_in(recorded({.target = test_kernel("warpgroup"), .launch = {.kernel = kernel}}));
    };
    EXPECT_THAT(alarms_of("racy_refill"),
                testing::ElementsAre(
                    AllOf(is_a("shared-race"), testing::Field(&Finding::advice, says("advice.await-wgmma")))));
    EXPECT_THAT(alarms_of("sound_refill"), testing::IsEmpty());
}

TEST_P(Asynchronous, ALoopThatPollsIsOneWait) {
    const Capture capture = run("sound_bulk");
    const Launch& launch = capture.launches.at(0);
    EXPECT_EQ(events_at(launch, launch.warps.at(0), SiteKind::wait).size(), 1U);
}

TEST_P(Asynchronous, ReadingATileTooEarlyIsARaceWithItsOwnAdvice) {
    for (const auto& [kernel, advice] :
         {std::pair("racy_copy_not_awaited", "advice.await-copy"), std::pair("racy_bulk", "advice.await-copy"),
          std::pair("racy_copy_of_another", "advice.order-copy"), std::pair("racy_cluster", "advice.cluster-sync")})
        EXPECT_THAT(alarms_in(run(kernel)),
                    testing::Contains(AllOf(is_a("shared-race"), testing::Field(&Finding::advice, says(advice)))))
            << kernel;
    EXPECT_THAT(alarms_in(run("racy_named")), testing::Contains(is_a("shared-race")));
    EXPECT_THAT(alarms_in(run("sound_copy")), testing::IsEmpty());
}

TEST_P(Asynchronous, WarpsThatFillAndEmptyABufferHaveRoles) {
    const Capture capture = recorded({.target = "producer_consumer"});
    const Launch& launch = capture.launches.at(0);
    std::vector<Role::Kind> kinds;
    for (const Role& role : roles_in(launch, 0, hand_offs_of(launch, 0))) kinds.push_back(role.kind);
    EXPECT_THAT(kinds, testing::UnorderedElementsAre(Role::Kind::producer, Role::Kind::consumer));
}

}  // namespace
}  // namespace ww::test
