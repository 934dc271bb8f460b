// Programs that would notice a launch that was repeated, held up or run from a careless copy.
#include "base/process.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"
#include "support/on_gpu.hpp"

namespace ww::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::EndsWith;

class OnGpuPrograms : public OnGpu {
protected:
    using Words = std::vector<std::string>;

    void SetUp() override {
        NEEDS_TOOLKIT();
        OnGpu::SetUp();
    }

    /// Builds the program without warpwatch.
    void build(const Words& names) {
        for (const std::string& name : names)
            sources_.push_back(in_checkout("tests/data/programs/" + name + ".cu"));
        output_of({compile::toolkit_program("nvcc").value_or("nvcc"), "-arch=native", "-o", "alone"}, sources_);
    }

    /// Requires the program to print `printed`, which it sets, under warpwatch too.
    Capture watch(Words options = {}, const std::string& argument = "") {
        printed = output_of({(scratch_ / "alone").string(), argument}, {});
        options.insert(options.end(), sources_.begin(), sources_.end());
        options.insert(options.end(), {"--", argument});
        EXPECT_EQ(output_of({warpwatch_program(), "run", "--backend", "gpu", "--repeats", "2", "-o", "run.wwcap"},
                            options),
                  printed);
        return load_capture(scratch_ / "run.wwcap");
    }

    std::string printed;

private:
    std::string output_of(Words command, const Words& more) const {
        command.insert(command.begin(), {"sh", "-c", R"("$@" >stdout)", "sh"});
        command.insert(command.end(), more.begin(), more.end());
        const Finished finished = run_command({.arguments = command, .directory = scratch_.path()});
        EXPECT_EQ(finished.status, 0) << finished.output;
        return read_file(scratch_ / "stdout");
    }

    ScratchDirectory scratch_;
    Words sources_;
};

TEST_F(OnGpuPrograms, OnlyLaunchesWhoseWritesAreSavedAreRepeated) {
    build({"gpu_memory", "gpu_other_unit"});
    for (const Words& options : {Words{}, Words{"--as-written"}}) {
        const Capture capture = watch(options);
        const auto lines = split(trim(printed), '\n');
        EXPECT_THAT(lines, Each(EndsWith("cudaSuccess 1")));
        EXPECT_EQ(capture.launches.size(), lines.size() + 1);  // one line takes two
        for (const Launch& launch : capture.launches) {
            EXPECT_EQ(launch.plain_time.known(), launch.kernel.starts_with("timed"))
                << launch.kernel << testing::PrintToString(options) << testing::PrintToString(launch.notes);
        }
    }
}

TEST_F(OnGpuPrograms, AKernelThatWaitsForItsProgramIsLeftToRun) {
    build({"gpu_company"});
    for (const char* company : {"host", "stream"}) {
        EXPECT_THAT(watch({"--timeout", "2"}, company).unrecorded.at(0).reason, says("skipped.waiting"));
        EXPECT_EQ(printed, "cudaSuccess 7\n");
    }
    EXPECT_THAT(watch({"--timeout", "1", "--kernel", "set"}, "stream").unrecorded.at(1).reason,
                says("skipped.busy"));
}

TEST_F(OnGpuPrograms, ThreadsGraphsTheHeapConstantsAndTheStackAreUndisturbed) {
    build({"gpu_company"});
    EXPECT_THAT(watch({}, "thread").launches.at(0).notes, Contains(says("once.host-threads")));
    EXPECT_THAT(watch({}, "heap").launches.at(1).notes, Contains(says("once.allocates")));
    EXPECT_EQ(printed, "cudaSuccess 1\n");
    EXPECT_THAT(watch({}, "constant").unrecorded.at(0).reason, says("skipped.module-data"));
    EXPECT_EQ(printed, "cudaSuccess 42\n");
    EXPECT_EQ(watch({}, "stack").launches.size(), 1U);
    EXPECT_EQ(printed, "2048 cudaSuccess 1000\n");

    const Capture captured = watch({}, "capture");
    EXPECT_EQ(printed, "cudaSuccess 2\n");
    EXPECT_THAT(captured.unrecorded.at(0).reason, says("skipped.capturing"));
    EXPECT_EQ(captured.launches.size(), 2U);
}

TEST_F(OnGpuPrograms, AProbedCopyHasTheKernelsAttributes) {
    build({"gpu_attributes"});
    const std::vector<Launch> launches = watch().launches;
    EXPECT_EQ(printed, "cudaSuccess 6\n");
    ASSERT_EQ(launches.size(), 6U);
    for (const Launch& launch : launches) {
        EXPECT_TRUE(launch.plain_time.known()) << launch.kernel;
        EXPECT_EQ(launch.level, ProbeLevel::memory) << launch.kernel;
        EXPECT_EQ(launch.probed.blocks_per_sm, launch.plain.blocks_per_sm) << launch.kernel;
    }
    EXPECT_LT(launches[1].probed.blocks_per_sm, launches[0].probed.blocks_per_sm);
    EXPECT_LT(launches[2].probed.blocks_per_sm, launches[0].probed.blocks_per_sm);
}

}  // namespace
}  // namespace ww::test
