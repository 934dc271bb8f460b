// A Numba script in the simulator, through src/stand_in. scripts/test makes its interpreter.
#include "analysis/analysis.hpp"
#include "base/process.hpp"
#include "capture/file.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

class Scripts : public testing::Test {
protected:
    void SetUp() override {
        if (!exists(python)) GTEST_SKIP() << "needs Numba in " << python;
    }

    Finished run(const std::vector<std::string>& arguments) const {
        std::vector<std::string> command{"sh",
                                         "-c",
                                         R"(echo typed | "$@")",
                                         "sh",
                                         warpwatch_program(),
                                         "run",
                                         in_checkout("tests/data/programs/numba_script.py"),
                                         "--backend",
                                         "sim",
                                         "-o",
                                         "run.wwcap"};
        command.insert(command.end(), arguments.begin(), arguments.end());
        return run_command({.arguments = command, .directory = scratch.path()});
    }

    Path python = Path(warpwatch_program()).replace_filename("numba/bin/python3");
    ScratchDirectory scratch;
};

TEST_F(Scripts, ARaceIsFoundAtItsPythonLine) {
    const Finished finished = run({"--python", python, "--", "race"});
    EXPECT_EQ(finished.status, 0);
    ASSERT_THAT(finished.output, HasSubstr("[34, 33, 33] True typed\n"));
    const Capture capture = load_capture(scratch / "run.wwcap");
    ASSERT_EQ(capture.launches.size(), 2U);
    EXPECT_EQ(capture.launches[0].arguments, "values[100], bins[3]");
    EXPECT_EQ(capture.timeline.find(0)->stream, 1U);
    const Analysis analysis(capture, 1);
    EXPECT_EQ(analysis.findings.at(0).kind->name, "shared-race");
    EXPECT_THAT(capture.text_of(analysis.findings[0].line), HasSubstr("tile["));
}

TEST_F(Scripts, AFaultIsTheScriptsOwnException) {
    const Finished finished = run({"--python", python, "--", "stray"});
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.output, AllOf(HasSubstr("Traceback"), HasSubstr("CUDA_ERROR_ILLEGAL_ADDRESS")));
    const Capture capture = load_capture(scratch / "run.wwcap");
    EXPECT_THAT(capture.text_of(capture.unrecorded.at(0).line), HasSubstr("1 << 30"));
}

TEST_F(Scripts, AMissingInterpreterIsNamed) {
    const Finished finished = run({"--python", "./absent"});
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.output, HasSubstr("there is no interpreter './absent'"));
}

}  // namespace
}  // namespace ww::test
