#include "capture/file.hpp"

#include "analysis/analysis.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

Message refusal_to_decode(const std::string& bytes) {
    return thrown_by([&] { decode_capture(bytes); });
}

TEST(CaptureFile, KeepsEverything) {
    for (const Request& request : {Request{.target = "reduce_interleaved", .launch = {.n = "1024"}},
                                   Request{.target = "index_3d", .launch = {.block = "5x3x7"}},
                                   Request{.target = "vector_add", .launch = {.n = "1200000"}}}) {
        const Capture capture = simulated(request);
        EXPECT_TRUE(decode_capture(encode_capture(capture)) == capture) << request.target;
    }
}

TEST(CaptureFile, KeepsThreadRecordsThatDisagreeWithTheLaunchShape) {
    Capture capture = simulated({.target = "copy"});
    capture.launches[0].threads[5].sm = 77;
    capture.launches[0].threads[5].block_idx.y = 9;
    EXPECT_TRUE(decode_capture(encode_capture(capture)) == capture);
}

TEST(CaptureFile, TellsWrongKindTooNewTruncatedAndDamagedApart) {
    const std::string good = encode_capture(simulated({.target = "copy"}));
    EXPECT_THAT(refusal_to_decode(""), says("capture.empty"));
    EXPECT_THAT(refusal_to_decode("\x89PNG and so on, for some bytes"), says("capture.other-kind"));
    EXPECT_THAT(refusal_to_decode(std::string(good).replace(8, 1, "\x04")), says("capture.too-new"));
    for (size_t size = 1; size < good.size(); ++size)
        ASSERT_THAT(refusal_to_decode(good.substr(0, size)),
                    testing::AnyOf(says("capture.truncated"), says("capture.header-truncated")));
    for (size_t at = 20; at < good.size(); ++at) {
        std::string flipped = good;
        flipped[at] ^= 0x10;
        ASSERT_THAT(refusal_to_decode(flipped), says("capture.damaged"));
    }
}

TEST(CaptureFile, RefusesImpossibleContentsBehindAGoodChecksum) {
    const Capture good = simulated({.target = "straggler"});
    const std::vector<std::function<void(Launch&)>> mistakes{[](Launch& l) { l.events[0].site = 999; },
                                                             [](Launch& l) { l.blocks[0].sm = 500; },
                                                             [](Launch& l) { l.blocks[1].index = 0; },
                                                             [](Launch& l) { l.warps[0].end = {-1}; },
                                                             [](Launch& l) { l.sites[0].where.file = 3; },
                                                             [](Launch& l) { l.probed.blocks_per_sm = 0; },
                                                             [](Launch& l) { l.clocks.ghz[l.blocks[0].sm] = 0; },
                                                             [](Launch& l) { l.event_sample.shift = 99; },
                                                             [](Launch& l) { l.threads[0].lane = 40; }};
    for (const auto& mistake : mistakes) {
        Capture bad = good;
        mistake(bad.launches[0]);
        EXPECT_THAT(refusal_to_decode(encode_capture(bad)), says("damage.impossible"));
    }
}

TEST(CaptureFile, CommittedCapturesAreMeasuredAndSmall) {
    uint64_t bytes = 0;
    for (const auto& entry : std::filesystem::directory_iterator(in_checkout("captures"))) {
        if (entry.path().extension() != ".wwcap") continue;
        const Capture capture = load_capture(entry.path());
        EXPECT_EQ(capture.origin, Origin::measured) << entry.path();
        EXPECT_GT(Analysis(capture, 0).schedule.span.count, 0);
        bytes += entry.file_size();
    }
    EXPECT_LT(bytes, 5'000'000U);
}

TEST(BlockSample, HoldsOneBlockOfEachGroupAndBothEnds) {
    const BlockSample sample = BlockSample::of_at_most(100, 10'001);
    uint64_t count = 0;
    for (uint64_t block = 0; block < 10'001; ++block) count += sample.contains(block, 10'001) ? 1 : 0;
    EXPECT_EQ(count, sample.size(10'001));
    EXPECT_THAT(count, AllOf(testing::Gt(50U), testing::Le(100U)));
    EXPECT_TRUE(sample.contains(0, 10'001) && sample.contains(10'000, 10'001));
}

}  // namespace
}  // namespace ww::test
