#include "analysis/overlap.hpp"

#include "support/common.hpp"

namespace ww::test {
namespace {

using Cause = Overlap::Cause;

/// In µs.
Activity kernel_in(uint32_t stream, double start, double end, double asked = 0) {
    return {.asked = {asked * 1000}, .start = {start * 1000}, .end = {end * 1000}, .stream = stream, .name = "k"};
}

Activity copy_in(uint32_t stream, double start, double end, bool is_pageable = false) {
    Activity copy = kernel_in(stream, start, end);
    copy.kind = Activity::Kind::copy;
    copy.object = Activity::Object::to_device;
    copy.bytes = 1 << 20;
    copy.is_pageable = is_pageable;
    return copy;
}

Overlap overlap_of(std::vector<Activity> activities, Origin origin = Origin::simulated) {
    return find_overlap({.origin = origin}, {.streams = {{.is_default = true}, {}, {}, {.process = 1}},
                                             .activities = std::move(activities)});
}

TEST(Overlaps, KernelsAndHiddenCopiesAreMeasured) {
    const Overlap overlap =
        overlap_of({kernel_in(1, 0, 100), kernel_in(2, 60, 120), copy_in(1, 100, 180), kernel_in(0, 200, 210)});
    EXPECT_EQ(total_of(overlap.together).count, 40'000);
    EXPECT_EQ(total_of(overlap.hidden).count, 20'000);
    EXPECT_EQ(overlap.copying.count, 80'000);
    EXPECT_EQ(total_of(overlap.gaps).count, 20'000);
    EXPECT_EQ(summary_of(overlap).text(),
              "2 launches of k overlap for 40.0 µs; 1 other overlaps with none; 25% of the copying is hidden "
              "behind kernels");
}

TEST(Overlaps, NeitherEventsNorProcessesThatTakeTurnsMakeOne) {
    EXPECT_TRUE(overlap_of({kernel_in(1, 0, 100), kernel_in(2, 97, 200)}, Origin::measured).together.empty());
    EXPECT_TRUE(overlap_of({kernel_in(1, 0, 100), kernel_in(3, 10, 90)}).together.empty());
}

TEST(Overlaps, WhatKeptWorkApartIsNamed) {
    EXPECT_EQ(overlap_of({kernel_in(1, 0, 10), kernel_in(1, 11, 20)}).cause, Cause::one_stream);
    EXPECT_EQ(overlap_of({kernel_in(1, 0, 10), kernel_in(0, 11, 20)}).cause, Cause::default_stream);
    EXPECT_EQ(overlap_of({copy_in(1, 0, 10, true), kernel_in(2, 12, 20, 10)}).cause, Cause::pageable);
    EXPECT_EQ(overlap_of({kernel_in(1, 0, 10), kernel_in(2, 32, 40, 30)}).cause, Cause::asked_late);
    const Activity wait{
        .kind = Activity::Kind::wait, .object = Activity::Object::stream, .start = {1000}, .end = {10'000}};
    EXPECT_EQ(overlap_of({kernel_in(1, 0, 10), wait, kernel_in(2, 12, 20, 11)}).cause, Cause::host_waited);
    EXPECT_EQ(overlap_of({kernel_in(1, 0, 10), kernel_in(2, 12, 20)}).cause, Cause::unknown);
}

}  // namespace
}  // namespace ww::test
