// These files were written by released versions, and are never made again: every release must read
// them whole.
#include "analysis/analysis.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

Capture earlier(const std::string& name) {
    return load_capture(in_checkout("tests/data/captures/" + name + ".wwcap"));
}

/// Of every field that a version 1 record has.
std::string digest_of_records(const Launch& launch) {
    std::string text;
    const auto add = [&](const auto&... values) { ((text += fmt::format("{} ", values)), ...); };
    for (const Block& b : launch.blocks) add(b.index, b.sm, b.has_events, b.has_threads());
    for (const Warp& w : launch.warps) add(w.start.count, w.end.count, w.event_count, w.slot, w.truncated);
    for (const Thread& t : launch.threads)
        add(to_string(t.block_idx), to_string(t.thread_idx), t.linear, t.sm, t.slot, t.lane, t.warp, t.start.count,
            t.end.count);
    for (const Event& e : launch.events) add(e.time.count, e.site, e.active, e.detail, e.pattern);
    for (const Pattern& pattern : launch.patterns) std::ranges::for_each(pattern, add);
    for (const Site& s : launch.sites)
        add(static_cast<int>(s.kind), s.where.line, static_cast<int>(s.access.operation), s.access.bytes,
            s.access.followers, s.access.offset, s.access.region);
    for (const Region& r : launch.regions) add(r.name, r.base, r.bytes, r.padded);
    for (const Nanoseconds run : launch.plain_time.runs) add(run.count);
    for (const Nanoseconds run : launch.probed_time.runs) add(run.count);
    std::ranges::for_each(launch.clocks.ghz, add);
    return fingerprint(text);
}

TEST(Version1, AMeasuredCaptureOpensWhole) {
    const Capture capture = earlier("v1_measured");
    EXPECT_EQ(capture.origin, Origin::measured);
    EXPECT_EQ(capture.device.name, "NVIDIA H200");
    EXPECT_EQ(capture.device.sm_count, 132U);
    EXPECT_NEAR(capture.device.block_start_ns, 0.6, 0.01);
    const Launch& launch = capture.launches.at(0);
    EXPECT_EQ(launch.kernel + to_string(launch.shape) + launch.arguments,
              "transpose_tiled<<<dim3(2, 2), dim3(32, 32)>>>n = 64");
    EXPECT_THAT(capture.text_of(launch.definition), HasSubstr("__global__ void transpose_tiled"));
    EXPECT_EQ(launch.plain.static_shared, 4096U);
    EXPECT_EQ(launch.threads.size(), 4096U);
    EXPECT_EQ(digest_of_records(launch), "2c63948054c58545");
}

TEST(Version1, AProgramsCaptureOpensWhole) {
    const Capture capture = earlier("v1_program");
    EXPECT_TRUE(capture.is_program && capture.origin == Origin::simulated);
    EXPECT_EQ(capture.command, "warpwatch run mishaps.cu --backend sim -- shared");
    ASSERT_EQ(capture.launches.size(), 3U);
    EXPECT_EQ(capture.launches[2].later_launches, 9997U);
    EXPECT_EQ(capture.unrecorded.back().cause, Unrecorded::Cause::invalid);
    EXPECT_THAT(capture.unrecorded.back().reason.text(),
                testing::StartsWith("50,000 bytes of dynamic and 0 of static"));
    EXPECT_EQ(capture.unrecorded.back().shape.dynamic_shared, 50000U);
    EXPECT_EQ(digest_of_records(capture.launches[2]), "8e272d45a0436061");
}

TEST(Version2, ACaptureKeepsItsValuesAndItsFindings) {
    const Capture capture = earlier("v2_race");
    const Launch& launch = capture.launches.at(0);
    EXPECT_EQ(launch.kernel + to_string(launch.shape), "missing_barrier<<<1, 64>>>");
    EXPECT_TRUE(launch.complete());
    EXPECT_EQ(launch.values.agreement, values::Agreement::same);
    EXPECT_EQ(launch.values.blocks.size(), 1U);
    EXPECT_THAT(Analysis(capture, 0).findings.at(0).message, says("deed.writes-value"));
}

TEST(Version3, ACaptureKeepsItsTimelineItsWaitsAndItsChecks) {
    const Capture streams = earlier("v3_streams");
    ASSERT_EQ(streams.launches.size(), 4U);
    EXPECT_NEAR(streams.timeline.find(1)->length().count, 180'000, 500);
    EXPECT_NE(streams.timeline.find(0)->stream, streams.timeline.find(1)->stream);

    const Capture waits = earlier("v3_waits");
    EXPECT_EQ(Analysis(waits, 0).totals.waits, 52U);
    EXPECT_EQ(std::llround(waits.launches[0].workload.of(Total::instructions)), 26'928);

    const Capture race = earlier("v3_race");
    EXPECT_EQ(race.launches.at(0).values.blocks.size(), 2U);
    EXPECT_EQ(Analysis(race, 0).findings.at(0).kind->name, "shared-race");
}

}  // namespace
}  // namespace ww::test
