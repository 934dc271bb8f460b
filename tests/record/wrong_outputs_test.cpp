#include <nlohmann/json.hpp>

#include "cli/fixture.hpp"

namespace ww::test {
namespace {

class Exercises : public Cli {
protected:
    void SetUp() override {
        NEEDS_TOOLKIT();
        output_of(
            {"run", test_kernel("careless"), "--kernel", "doubles", "--save", "out=right.npy", "-o", "a.wwcap"});
    }

    Finished graded(const std::string& kernel, const std::vector<std::string>& more = {}) const {
        std::vector<std::string> words{
            "-q", "run", test_kernel("careless"), "--kernel", kernel, "--expect", "out=right.npy", "-o", "a.wwcap"};
        words.insert(words.end(), more.begin(), more.end());
        return warpwatch(words);
    }

    nlohmann::json report() const { return nlohmann::json::parse(output_of({"report", "a.wwcap", "--json"})); }
};

TEST_F(Exercises, AreGradedByTheExitStatusAndNameWhoWroteWhatIsWrong) {
    EXPECT_EQ(graded("doubles").status, 0);
    EXPECT_EQ(report()["checks"]["results"]["extent"], "whole");
    EXPECT_EQ(graded("doubles_most").status, 3);
    const nlohmann::json finding = report()["findings"][0];
    EXPECT_EQ(finding["kind"], "wrong-output");
    EXPECT_EQ(finding["view"], "cells");
    EXPECT_EQ(finding["witnesses"][1]["element"], "out[207]");
    EXPECT_EQ(finding["witnesses"][1]["block"], 3);
    EXPECT_EQ(finding["witnesses"][1]["thread"], 15);
    EXPECT_EQ(graded("doubles_most", {"--tolerance", "rel=1e-3"}).status, 0);
}

TEST_F(Exercises, RefuseAReferenceOrAToleranceThatDoesNotFit) {
    EXPECT_THAT(graded("doubles", {"--n", "100"}).output, AllOf(HasSubstr("right.npy"), HasSubstr("256")));
    EXPECT_EQ(graded("doubles", {"--tolerance", "-1"}).status, 2);
    EXPECT_EQ(graded("doubles", {"--expect", "nothing=right.npy"}).status, 2);
}

TEST_F(Exercises, AKernelThatIsStoppedFailsTheGate) {
    const std::vector<std::string> run{"run",    test_kernel("careless"), "--kernel", "last_block_strays", "-o",
                                       "b.wwcap"};
    EXPECT_EQ(warpwatch(run).status, 1);
    std::vector<std::string> gated = run;
    gated.insert(gated.end(), {"--fail-on", "wrong"});
    EXPECT_EQ(warpwatch(gated).status, 3);
}

}  // namespace
}  // namespace ww::test
