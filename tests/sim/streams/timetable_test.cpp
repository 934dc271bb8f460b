#include "sim/streams/timetable.hpp"

#include <set>

#include "capture/file.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

using Direction = Activity::Object;
using Stream = sim::Timetable::Stream;

class Timetables : public testing::Test {
protected:
    static constexpr Stream kLegacy{0, true};
    static constexpr Stream kLeft{1};
    static constexpr Stream kRight{2};
    static constexpr Stream kApart{3, false, false};
    static constexpr double kLife = 100'000;

    /// Of blocks of which an SM holds two, with `dram` of the memory's peak.
    sim::Period launch(const Stream& stream, uint32_t blocks, double dram = 0) {
        Workload workload{.busy = std::vector<Nanoseconds>(kResources), .span = {kLife}};
        workload.busy[static_cast<size_t>(Resource::dram)] = {dram * kLife};
        table.turn_to(stream);
        return table.launch({{{blocks}, {1024}}, {.registers = 16, .blocks_per_sm = 2}, workload});
    }

    sim::Period copy(const Stream& stream, Direction direction) {
        table.turn_to(stream);
        return table.copy(direction, 1 << 20);
    }

    sim::Profile profile = sim::load_profile("h100");
    sim::Timetable table{profile};
};

TEST_F(Timetables, TheDefaultStreamAndBlockingOnesWaitForEachOther) {
    const sim::Period left = launch(kLeft, 4);
    EXPECT_LT(launch(kRight, 4).start, left.end);
    const sim::Period legacy = launch(kLegacy, 4);
    EXPECT_GT(legacy.start, left.end);
    EXPECT_LT(launch(kApart, 4).start, left.end);
    EXPECT_GT(launch(kRight, 4).start, legacy.end);
}

TEST_F(Timetables, ALaunchBetweenEventsTakesItsPlainTime) {
    table.turn_to(kLeft);
    const Nanoseconds start = table.record_event();
    launch(kLeft, 4);
    table.pay_for_call();
    table.turn_to(kLeft);
    EXPECT_NEAR((table.record_event() - start).count, kLife + profile.speeds.launch_ns, 1);
}

TEST_F(Timetables, EachDirectionHasOneCopyEngine) {
    const sim::Period first = copy(kLeft, Direction::to_device);
    EXPECT_EQ(copy(kRight, Direction::to_device).start, first.end);
    EXPECT_EQ(copy(kApart, Direction::to_host).start, first.start);
}

TEST_F(Timetables, ALaunchGetsOnlyTheRoomThatIsLeft) {
    const uint32_t sms = profile.device.sm_count;
    const sim::Period half = launch(kLeft, sms);
    EXPECT_LT(launch(kRight, sms).start.count, kLife / 10);
    EXPECT_GE(launch(kApart, 1).start, half.end);
}

TEST_F(Timetables, TwoThatNeedAllOfTheMemorysSpeedGainNothing) {
    launch(kLeft, 100, 1);
    EXPECT_NEAR(launch(kRight, 100, 1).end.count, 2 * kLife, kLife / 20);
}

TEST_F(Timetables, ARecordedLaunchIsMovedWhole) {
    const Request request{.target = "straggler", .launch = {.grid = "66"}, .device = "h100"};
    Capture first = simulated(request);
    Capture second = first;
    for (const auto& [stream, capture] : {std::pair(kLeft, &first), {kRight, &second}}) {
        Launch& own = capture->launches[0];
        table.turn_to(stream);
        const sim::Period period = table.launch({own.shape, own.plain, own.workload, false, &own});
        EXPECT_NEAR((period.end - period.start).count, own.span().count, 1);
    }
    EXPECT_TRUE(second.launches[0].has_note("note.shared-gpu"));
    std::set<uint16_t> sms;
    for (const Capture* capture : {&first, &second}) {
        for (const Block& block : capture->launches[0].blocks) sms.insert(block.sm);
    }
    EXPECT_EQ(sms.size(), 132U);
    const ScratchDirectory scratch;
    save_capture(second, scratch / "moved.wwcap");
    EXPECT_EQ(load_capture(scratch / "moved.wwcap").launches[0].events, second.launches[0].events);
}

}  // namespace
}  // namespace ww::test
