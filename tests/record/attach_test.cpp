// A program that is already built, with tests/mock for its driver.
#include "base/locations.hpp"
#include "base/process.hpp"
#include "capture/file.hpp"
#include "support/common.hpp"

namespace ww::test {
namespace {

using testing::Contains;
using testing::Field;
using Words = std::vector<std::string>;

class Attach : public testing::Test {
protected:
    void SetUp() override {
        NEEDS_TOOLKIT();
        write_file(scratch / "bump.cu", read_file(in_checkout("tests/data/programs/bump.cu")));
    }

    void build(Words flags) {
        flags.insert(flags.begin(), {compile::toolkit_program("nvcc").value_or("nvcc"), "bump.cu", "-o", "image"});
        const Finished built = run_command({.arguments = flags, .directory = scratch.path()});
        ASSERT_EQ(built.status, 0) << built.output;
    }

    static Words client(const std::string& mode, int launches) {
        return {Path(warpwatch_program()).replace_filename("mock_client"), "image", mode, std::to_string(launches)};
    }

    /// Requires the command to print the same with warpwatch as without.
    Capture watch(const Words& command, Words options = {}) {
        printed = output_of(command);
        options.insert(options.begin(), {warpwatch_program(), "run", "--repeats", "2", "-o", "run.wwcap"});
        options.emplace_back("--");
        options.insert(options.end(), command.begin(), command.end());
        EXPECT_EQ(output_of(options), printed);
        return load_capture(scratch / "run.wwcap");
    }

    std::string output_of(Words command) {
        command.insert(command.begin(), {"sh", "-c", R"("$@" >stdout)", "sh"});
        const Finished finished = run_command(
            {.arguments = command,
             .directory = scratch.path(),
             .environment = {"LD_LIBRARY_PATH=" + Path(warpwatch_program()).replace_filename("mock").string()}});
        EXPECT_EQ(finished.status, 0) << finished.output;
        said = finished.output;
        return read_file(scratch / "stdout");
    }

    ScratchDirectory scratch;
    std::string printed;
    std::string said;
};

size_t count_of(const Capture& capture, Activity::Kind kind) {
    return static_cast<size_t>(std::ranges::count(capture.timeline.activities, kind, &Activity::kind));
}

TEST_F(Attach, ALaunchIsRecordedHoweverTheDriverIsReached) {
    build({"-ptx", "-lineinfo"});
    for (const char* mode : {"by-name", "by-address"}) {
        const Capture capture = watch(client(mode, 3));
        EXPECT_EQ(printed, "0 0 1500\n");
        EXPECT_TRUE(capture.is_attached);
        ASSERT_FALSE(capture.launches.empty()) << said;
        const Launch& launch = capture.launches[0];
        EXPECT_EQ(launch.kernel, "bump");
        EXPECT_EQ(launch.warps.size(), 4U);
        EXPECT_TRUE(launch.plain_time.known());
        EXPECT_THAT(capture.text_of(launch.sites.at(0).where), HasSubstr("if (i < n)"));
        EXPECT_EQ(count_of(capture, Activity::Kind::launch), 3U);
        EXPECT_EQ(count_of(capture, Activity::Kind::copy), 2U);
        EXPECT_EQ(capture.timeline.find(0)->stream, 1U);
    }
}

TEST_F(Attach, PtxIsFoundInCompressedFatBinariesAndInCubins) {
    for (const Words& flags : {Words{"-fatbin", "-arch=sm_90", "-Xfatbin=-compress-all"},
                               Words{"-fatbin", "-arch=compute_80"}, Words{"-cubin", "-arch=sm_90"}}) {
        Words all = flags;
        all.emplace_back("-lineinfo");
        build(all);
        const Capture capture = watch(client("by-name", 1));
        ASSERT_EQ(capture.launches.size(), 1U) << flags[0] << said;
        EXPECT_THAT(capture.text_of(capture.launches[0].sites.at(0).where), HasSubstr("if (i < n)")) << flags[0];
    }
}

TEST_F(Attach, WhatIsMissingIsNamed) {
    build({"-ptx"});
    EXPECT_THAT(watch(client("by-name", 1)).launches.at(0).notes, Contains(says("note.no-lines")));
    EXPECT_THAT(said, HasSubstr("-lineinfo"));

    build({"-ptx", "-lineinfo"});
    create_directory(scratch / "moved");
    rename(scratch / "bump.cu", scratch / "moved/bump.cu");
    EXPECT_THAT(watch(client("by-name", 1)).launches.at(0).notes, Contains(says("note.no-source")));
    EXPECT_EQ(watch(client("by-name", 1), {"-I", "moved"}).sources.size(), 1U);
}

TEST_F(Attach, AKernelWithNoPtxIsListedWithItsOccupancyAndTime) {
    build({"-cubin", "-arch=sm_90"});
    const Capture capture = watch(client("by-name", 7));
    ASSERT_EQ(capture.unrecorded.size(), 1U);
    const Unrecorded& launch = capture.unrecorded[0];
    EXPECT_THAT(launch.reason, says("skipped.no-ptx"));
    EXPECT_EQ(launch.count, 7U);
    EXPECT_EQ(launch.occupancy(capture.device), 1);
    EXPECT_TRUE(launch.time.known());
    EXPECT_THAT(said, HasSubstr("not probed"));
}

TEST_F(Attach, SkipAndKeepChooseTheLaunches) {
    build({"-ptx", "-lineinfo"});
    const Capture capture = watch(client("by-name", 9), {"--skip", "4", "--keep", "2"});
    EXPECT_THAT(capture.launches, ElementsAre(Field(&Launch::ordinal, 4), Field(&Launch::ordinal, 5)));
    EXPECT_EQ(capture.unrecorded.at(0).count, 4U);
    EXPECT_EQ(count_of(capture, Activity::Kind::launch), 5U);
    EXPECT_TRUE(watch(client("by-name", 2), {"--kernel", "other"}).launches.empty());
}

TEST_F(Attach, OverlapRunsEachLaunchOnce) {
    build({"-ptx", "-lineinfo"});
    const Capture capture = watch(client("by-name", 3), {"--overlap"});
    ASSERT_EQ(capture.launches.size(), 3U) << said;
    EXPECT_FALSE(capture.timeline.was_serialized);
    for (size_t i = 0; i < 3; ++i) {
        EXPECT_THAT(capture.launches[i].notes, Contains(says("note.overlapped")));
        EXPECT_EQ(capture.launches[i].threads.at(127).linear, 63);
        EXPECT_NEAR(capture.timeline.find(i)->length().count, capture.launches[i].span().count, 2);
    }
}

TEST_F(Attach, ProbesAreReadBeforeAContextIsDetachedAsPyCudaDoes) {
    build({"-ptx", "-lineinfo"});
    const Capture capture = watch(client("detaching", 3), {"--overlap"});
    EXPECT_EQ(capture.launches.size(), 3U) << said;
    EXPECT_TRUE(capture.unrecorded.empty());
}

TEST_F(Attach, ProbesAreReadBeforeASignalEndsTheProgramAsItWouldAlone) {
    build({"-ptx", "-lineinfo"});
    for (const auto& [mode, status] : {std::pair("aborting", "134"), std::pair("crashing", "139"),
                                       std::pair("terminated", "143"), std::pair("surviving", "0")}) {
        Words command = client(mode, 3);
        command.insert(command.begin(), {"sh", "-c", R"(ulimit -c 0; "$@"; echo $?)", "sh"});
        const Capture capture = watch(command, {"--overlap"});
        EXPECT_EQ(printed, fmt::format("0 0 1500\n{}\n", status));
        EXPECT_EQ(capture.launches.size(), 3U) << mode << said;
        EXPECT_TRUE(capture.unrecorded.empty()) << mode;
    }
}

TEST_F(Attach, ProbesAreReadBeforeAForkedPythonWorkerExits) {
    build({"-ptx", "-lineinfo"});
    // The mock looks for its device's profile beside the program, which here is Python.
    const Capture capture = watch({"env", "WARPWATCH_DATA=" + data_directory().string(), "python3",
                                   in_checkout("tests/data/programs/forked_worker.py")},
                                  {"--overlap"});
    EXPECT_EQ(printed, "7 0\n");
    EXPECT_EQ(capture.launches.size(), 3U) << said;
    EXPECT_TRUE(capture.unrecorded.empty());
}

TEST_F(Attach, ThreadsAndChildrenAreFollowed) {
    build({"-ptx", "-lineinfo"});
    const Capture threaded = watch(client("threads", 4));
    EXPECT_EQ(printed, "0 0 3100\n0 0 3100\n");
    EXPECT_EQ(count_of(threaded, Activity::Kind::launch), 8U);

    Words twice = client("by-name", 1);
    twice.insert(twice.begin(), {"sh", "-c", R"("$@" && "$@")", "sh"});
    const Capture family = watch(twice);
    EXPECT_EQ(family.launches.size(), 2U);
    EXPECT_EQ(family.sources.size(), 1U);
    EXPECT_EQ(family.timeline.streams.back().process, 1U);
}

TEST_F(Attach, EachGpuHasItsOwnProbesAndStreams) {
    build({"-ptx", "-lineinfo"});
    for (const Words& options : {Words{"--keep", "4"}, Words{"--overlap"}}) {
        const Capture capture = watch(client("two-gpus", 2), options);
        EXPECT_EQ(printed, "0 0 700\n0 0 700\n0 0 700\n");
        ASSERT_GE(capture.launches.size(), 4U) << said;
        std::vector<uint32_t> gpus;
        for (const Activity& activity : capture.timeline.activities) {
            if (activity.kind == Activity::Kind::launch)
                gpus.push_back(capture.timeline.streams.at(activity.stream).gpu);
        }
        EXPECT_THAT(gpus, testing::UnorderedElementsAre(0, 0, 1, 1, 0, 0)) << options[0];
        EXPECT_EQ(capture.timeline.streams.at(capture.timeline.find(2)->stream).gpu, 1U);
    }
}

TEST_F(Attach, ALoneKernelPrintsOnceThoughItIsRepeatedAndNeverIntoJson) {
    write_file(scratch / "hello.cu", R"(__global__ void hello() { printf("hello %d\n", threadIdx.x); })");
    const auto run = [&](const Words& words) {
        Words command{warpwatch_program()};
        command.insert(command.end(), words.begin(), words.end());
        command.insert(command.end(), {"hello.cu", "--backend", "gpu", "--grid", "1"});
        return output_of(command);
    };
    EXPECT_EQ(run({"run", "--block", "2", "--no-summary", "-o", "run.wwcap"}), "hello 0\nhello 1\n");
    EXPECT_GT(load_capture(scratch / "run.wwcap").launches.at(0).plain_time.runs.size(), 1U);
    const std::string json = run({"run", "--block", "2", "--json"});
    EXPECT_THAT(json, AllOf(testing::StartsWith("{"), Not(HasSubstr("hello 1")), Not(HasSubstr("local-memory"))));
    EXPECT_THAT(said, HasSubstr("hello 0\nhello 1\n"));
    EXPECT_THAT(run({"sweep", "--block", "1..2", "-o", "sweep.csv"}) + said, Not(HasSubstr("hello 0")));
}

TEST_F(Attach, TheProgramGetsItsOwnErrors) {
    build({"-ptx", "-lineinfo"});
    EXPECT_EQ(watch(client("refused", 1)).unrecorded.at(0).cause, Unrecorded::Cause::invalid);
    EXPECT_EQ(printed, "1 0 100\n");
    EXPECT_EQ(watch(client("faulting", 1)).unrecorded.at(0).cause, Unrecorded::Cause::bad_address);
    EXPECT_EQ(printed, "0 700 100\n");
}

TEST_F(Attach, WithoutAGpuItsSourceIsSuggested) {
    write_file(scratch / "main.cpp", "int main() {}\n");
    build({"-lineinfo", "main.cpp"});
    const Finished finished =
        run_command({.arguments = {warpwatch_program(), "run", "--backend", "sim", "image", "--", "7"},
                     .directory = scratch.path()});
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.output, AllOf(HasSubstr("runs only on a GPU"), HasSubstr("warpwatch run bump.cu -- 7")));
}

}  // namespace
}  // namespace ww::test
