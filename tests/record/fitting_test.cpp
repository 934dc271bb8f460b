#include "record/fitting.hpp"

#include "analysis/hazards.hpp"

namespace ww::test {
namespace {

class Fitting : public testing::Test {
protected:
    void SetUp() override { NEEDS_TOOLKIT(); }

    const Launch& fitted(const std::string& kernel, const std::string& n = "") {
        capture = simulated({.target = test_kernel("guessed"), .launch = {.n = n, .kernel = kernel}});
        return capture.launches.at(0);
    }

    Findings mistakes() const {
        Findings all = Analysis(capture, 0).findings;
        std::erase_if(all, [](const Finding& finding) { return finding.severity() != Severity::wrong; });
        return all;
    }

    Capture capture;
};

TEST_F(Fitting, ASharedArraySuggestsTheBlock) {
    EXPECT_EQ(fitted("block_of_128").shape.block, Dim3{128});
    EXPECT_THAT(mistakes(), testing::IsEmpty());
    EXPECT_THAT(capture.launches[0].guesses.at(0), says("guess.block", {{"block", Dim3{128}}}));
    EXPECT_EQ(fitted("tile_of_32").shape.block, (Dim3{32, 32}));
    EXPECT_THAT(mistakes(), testing::IsEmpty());
}

TEST_F(Fitting, EachBufferIsAsLongAsTheKernelMeans) {
    EXPECT_THAT(fitted("invert_rgba", "1000").guesses.at(1),
                says("guess.length", {{"name", "image"}, {"length", 4000}}));
    EXPECT_THAT(mistakes(), testing::IsEmpty());
    EXPECT_THAT(fitted("matrix_by_vector", "100").guesses,
                ElementsAre(says("guess.block"), says("guess.lengths", {{"name", "x"}, {"length", 100}}),
                            says("guess.length", {{"name", "matrix"}, {"length", 10'000}})));
    EXPECT_THAT(mistakes(), testing::IsEmpty());
}

TEST_F(Fitting, AKernelThatNeverAsksForItsBlockGetsOne) {
    EXPECT_EQ(fitted("one_block").shape.blocks(), 1U);
    EXPECT_THAT(mistakes(), testing::IsEmpty());
}

TEST_F(Fitting, AnOverrunIsNotCoveredUpAndNamesTheGuesses) {
    fitted("unguarded", "1000");
    ASSERT_THAT(mistakes(), ElementsAre(is_a("out-of-bounds")));
    EXPECT_THAT(mistakes()[0].advice, AllOf(says("advice.guard"), says("guess.lengths", {{"length", 1000}})));
}

}  // namespace
}  // namespace ww::test
