#include "spool/deeds.hpp"

#include "capture/note.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

void add_deed(DeedTable& table, Deed deed, double start, double end) {
    deed.is_on_timeline = true;
    deed.asked = {start};
    table.add(deed)->finish({start}, {end});
}

TEST(Deeds, OurPausesAreCutOutOnlyWhileTheGpuIsIdle) {
    const auto table = std::make_unique<DeedTable>();
    add_deed(*table, {}, 1000, 1300);
    add_deed(*table, {.kind = Activity::Kind::wait, .object = Activity::Object::warpwatch}, 1100, 9000);
    add_deed(*table, {}, 9050, 9100);
    Capture capture;
    add_deeds(*table, {}, capture);
    EXPECT_EQ(capture.timeline.cut_out.count, 7700);
    EXPECT_EQ(capture.timeline.activities.at(1).length().count, 200);
    EXPECT_EQ(capture.timeline.activities.at(2).start.count, 350);
}

TEST(Deeds, LaunchesThatRanOnceTakeTheTimeOfLaterOnesLikeThem) {
    const auto table = std::make_unique<DeedTable>();
    add_deed(*table, {.is_plain_run = true, .entry = 7}, 0, 4000);
    Capture capture{.launches = {{.arguments = "n = 1"}, {.arguments = "n = 2"}, {.arguments = "n = 1"}}};
    add_deeds(*table, {.launches = {{7, 2}}}, capture);
    EXPECT_THAT(capture.launches[0].plain_time.runs, ElementsAre(Nanoseconds{4000}));
    EXPECT_THAT(capture.launches[0].notes, ElementsAre(says("note.timed-by-others")));
    EXPECT_FALSE(capture.launches[1].plain_time.known());
}

}  // namespace
}  // namespace ww::test
