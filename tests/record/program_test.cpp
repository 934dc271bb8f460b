#include <algorithm>

#include "analysis/analysis.hpp"
#include "analysis/overlap.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"
#include "plan/npy.hpp"
#include "support/both_backends.hpp"

namespace ww::test {
namespace {

class Programs : public OnBothBackends {
protected:
    struct Ran {
        int status = 0;
        std::string out;
        std::string messages;
        Capture capture;
    };

    static std::string program(const std::string& name) {
        return in_checkout("tests/data/programs/" + name + ".cu");
    }

    /// `warpwatch run`, with "7" on its stdin, and its stdout kept apart.
    Ran run(const std::vector<std::string>& arguments) const {
        std::vector<std::string> command{
            "sh",  "-c",        R"(echo 7 | "$@" >stdout)", "sh",        warpwatch_program(),
            "run", "--backend", backend_name(GetParam()),   "--repeats", "2",
            "-o",  "run.wwcap"};
        command.insert(command.end(), arguments.begin(), arguments.end());
        remove(scratch / "run.wwcap");
        const Finished finished = run_command({.arguments = command, .directory = scratch.path()});
        return {finished.status, read_file(scratch / "stdout"), finished.output,
                exists(scratch / "run.wwcap") ? load_capture(scratch / "run.wwcap") : Capture{}};
    }

    std::vector<float> saved(const std::string& name) const {
        const std::string text = read_npy(scratch / name).bytes;
        const auto bytes = std::as_bytes(std::span(text));
        return values_in<float>({bytes.begin(), bytes.end()});
    }

    ScratchDirectory scratch;
};

ON_BOTH_BACKENDS(Programs);

TEST_P(Programs, KeepTheirInputOutputArgumentsStatusAndVariables) {
    const Ran ran = run({program("variables"), "--", "42", "--grid $x"});
    EXPECT_EQ(ran.out, "the GPU got 7, and total is 102\n6 73 3 --grid $x\n") << ran.messages;
    EXPECT_EQ(ran.status, 42);
    ASSERT_EQ(ran.capture.launches.size(), 3U) << ran.messages;
    const Launch& second = ran.capture.launches[1];
    EXPECT_EQ(second.kernel + to_string(second.shape) + second.arguments, "accumulate<<<2, 33>>>n = 64");
    EXPECT_TRUE(second.plain_time.known()) << testing::PrintToString(second.notes);
    EXPECT_EQ(second.regions.at(0).name, "values");
    EXPECT_TRUE(Analysis(ran.capture, 1).memory.overruns.empty());

    const Ran filtered = run({program("variables"), "--kernel", "greet", "--", "0", "x"});
    EXPECT_EQ(filtered.out, "the GPU got 7, and total is 102\n6 73 3 x\n");
    EXPECT_EQ(filtered.capture.launches.at(0).ordinal, 2U);
    EXPECT_EQ(filtered.capture.unrecorded.at(0).count, 2U);
    EXPECT_THAT(filtered.capture.unrecorded.at(0).reason, says("skipped.filtered"));
}

TEST_P(Programs, SeeTheRegistersBarriersAndErrorsThatTheManualsDescribe) {
    const Ran ran = run({program("documented")});
    EXPECT_EQ(ran.out,
              "lane 5, masks 20 1f 3f ffffffc0 ffffffe0\nshared 100 of 0\nids in range 1 1\nbarriers 35 1 0 42\n"
              "refused 1 1 1 1, then cudaSuccess\n")
        << ran.messages;
}

TEST_P(Programs, AreBoundedHoweverMuchTheyLaunchAndSurviveACrash) {
    const Ran crashed = run({program("mishaps"), "--", "crash"});
    EXPECT_EQ(crashed.status, 128 + SIGABRT);
    ASSERT_EQ(crashed.capture.launches.size(), 3U) << crashed.messages;
    EXPECT_EQ(crashed.capture.launches[2].later_launches, 9997U);
    if (GetParam() == Backend::gpu) return;  // each shape would take a compilation

    const Ran varied = run({program("mishaps"), "--", "shapes"});
    EXPECT_EQ(varied.out, "20000 cudaSuccess\n");
    EXPECT_EQ(varied.capture.launches.size(), 256U);
    EXPECT_EQ(varied.capture.unrecorded.at(0).count, 47U);
}

TEST_P(Programs, LearnOfFaultsAsFromAGpuAndFailedLaunchesAreFindings) {
    const Ran null = run({program("mishaps"), "--", "null"});
    EXPECT_EQ(null.out, "0 cudaErrorIllegalAddress\n") << null.messages;
    EXPECT_EQ(find_failed_launches(null.capture).at(0).kind->name, "out-of-bounds");
    EXPECT_EQ(run({program("mishaps"), "--", "assert"}).out, "0 cudaErrorAssert\n");

    const Ran refused = run({program("mishaps"), "--fail-on", "invalid-launch", "--", "shared"});
    EXPECT_EQ(refused.out, "20000 cudaSuccess\n");
    EXPECT_EQ(refused.status, 3);
    EXPECT_THAT(find_failed_launches(refused.capture).at(0).message,
                says("refused.not-opted-in", {{"dynamic", 50000}, {"most", 49152}}));
    EXPECT_THAT(find_failed_launches(refused.capture).at(0).message.text(), HasSubstr("count<<<1, 1, 50000>>>"));
}

TEST_P(Programs, GetTheRealRuntimesAnswers) {
    const Ran ran = run({program("runtime_calls")});
    EXPECT_EQ(ran.out, "checked\n") << ran.messages;
    EXPECT_EQ(ran.capture.launches.size(), 3U) << ran.messages;
}

TEST_P(Programs, CanUseThrustCubAndCooperativeGroups) {
    const Ran ran = run({program("libraries")});
    EXPECT_EQ(ran.out, "1 49995000 32640 63 5050\n") << ran.messages;
    EXPECT_TRUE(ran.capture.launches.at(0).library_call.known());
    EXPECT_TRUE(ran.capture.unrecorded.empty()) << ran.messages;
    for (size_t i = 0; i < ran.capture.launches.size(); ++i) {
        const SourceLine call = ran.capture.launches[i].library_call;
        for (const Finding& finding : Analysis(ran.capture, i).findings) {
            EXPECT_LT(finding.severity(), call.known() ? Severity::slow : Severity::wrong) << finding.message;
            EXPECT_TRUE(!call.known() || finding.line == call) << finding.message;
        }
    }
}

TEST_P(Programs, ALeetGpuSolutionIsCalledWithMadeArguments) {
    EXPECT_THAT(run({program("solution")}).messages,
                AllOf(HasSubstr("solve(const float* input,"), HasSubstr("--arg factor=1")));
    const Ran ran = run({program("solution"), "--n", "300", "--arg", "factor=0.5", "--arg", "input=iota", "--save",
                         "output=out.npy"});
    ASSERT_EQ(ran.status, 0) << ran.messages;
    EXPECT_EQ(ran.capture.launches.at(0).shape, (LaunchShape{{2}, {256}}));
    EXPECT_EQ(saved("out.npy").at(299), 149.5F);
}

TEST_P(Programs, ASolutionThatFaultsIsReportedAndSavesNothing) {
    write_file(scratch / "solve.cu",
               "// warpwatch: --n 32\n__global__ void clear(float* out) { *out = 0; }\n"
               "extern \"C\" void solve(float* output, int N) { clear<<<1, 1>>>(nullptr); }");
    const Ran ran = run({"solve.cu", "--save", "output=out.npy"});
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.messages, HasSubstr("calling solve failed: an illegal memory access"));
    EXPECT_FALSE(exists(scratch / "out.npy"));
}

TEST_P(Programs, TakeMoreSourcesAndFlagsUnderAnyNames) {
    const std::string folder = "头文件 $(touch hacked)";
    const std::string main = "作业 'a' `touch hacked`.CU";
    create_directory(scratch / folder);
    write_file(scratch / folder / "value.h", "__device__ int doubled(int);\nconstexpr int kValue = 20;");
    write_file(scratch / "other.cu", "__device__ int doubled(int x) { return 2 * x; }");
    write_file(scratch / "host.cpp", "const char* text() { return TEXT; }");
    write_file(scratch / main,
               "\xEF\xBB\xBF#include <cstdio>\r\n#include <value.h>\r\nconst char* text();\r\n"
               "__global__\xC2\xA0void k() { printf(\"%d \", doubled(kValue) + EXTRA); }\r\n"
               "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); puts(text()); }\r\n");
    const std::vector<std::string> arguments{main,
                                             "other.cu",
                                             "host.cpp",
                                             "-I",
                                             folder,
                                             "-DEXTRA=2",
                                             "-D",
                                             "TEXT=\"$(touch hacked)\"",
                                             "--nvcc=-rdc=true"};
    const Ran first = run(arguments);
    EXPECT_EQ(first.out, "42 $(touch hacked)\n") << first.messages;
    EXPECT_EQ(first.capture.launches.at(0).definition.line, 4U);
    EXPECT_THAT(run(arguments).messages, Not(HasSubstr("compiling")));
    write_file(scratch / folder / "value.h", "\nconstexpr int kValue = missing;");
    EXPECT_THAT(run(arguments).messages, HasSubstr("value.h(2)"));
    EXPECT_THAT(run({main, "--nvcc=-O2;ls"}).messages, HasSubstr("hand to a shell"));
    EXPECT_FALSE(exists(scratch / "hacked"));
}

TEST_P(Programs, ForkedChildrenLoseNoLaunch) {
    const Ran ran = run({program("forked"), "--keep", "1"});
    EXPECT_EQ(ran.out, "15 15\n") << ran.messages;
    std::vector<std::pair<uint32_t, uint64_t>> launches;
    launches.reserve(ran.capture.launches.size());
    for (const Launch& launch : ran.capture.launches)
        launches.emplace_back(launch.shape.block.x, launch.later_launches);
    EXPECT_THAT(launches,
                testing::UnorderedElementsAre(testing::Pair(1, 4), testing::Pair(2, 4), testing::Pair(3, 4)));
}

TEST_P(Programs, ACallThatTheSimulatorLacksIsNamed) {
    write_file(scratch / "array.cu", "int main() { return cudaFreeMipmappedArray(nullptr); }");
    const Ran ran = run({"array.cu"});
    EXPECT_EQ(ran.status, GetParam() == Backend::sim ? 1 : 0);
    EXPECT_THAT(ran.messages,
                HasSubstr(GetParam() == Backend::sim ? "come to cudaFreeMipmappedArray, which the simulator"
                                                     : "0 launches recorded"));
}

TEST_P(Programs, StopAfterEndsALoopOfLaunches) {
    write_file(scratch / "loop.cu", R"(#include <cstdio>
__global__ void step() {}
int main() { for (int i = 0; i < 100; ++i) step<<<1, 1>>>(); puts("end"); })");
    const Ran ran = run({"loop.cu", "--stop-after", "5"});
    EXPECT_EQ(std::tuple(ran.status, ran.out, ran.capture.launches.size()), std::tuple(0, "", 5U)) << ran.messages;
}

TEST_P(Programs, AloneTakesAKernelFromAmongPyTorchBindings) {
    write_file(scratch / "ops.cu", R"(#include <torch/extension.h>
constexpr float kTwo = 2;
__device__ float twice(float x) { return kTwo * x; }
__global__ void scale(float* data) { data[threadIdx.x] = twice(data[threadIdx.x]); }
void bound(torch::Tensor t) { scale<<<1, 3>>>(t.data_ptr<float>()); }
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("scale", &bound); }
)");
    EXPECT_THAT(run({"ops.cu"}).messages, HasSubstr("--alone"));
    const Ran ran = run({"ops.cu", "--alone", "--kernel", "scale", "--block", "3", "--arg", "data=[3]:iota",
                         "--save", "data=out.npy"});
    ASSERT_EQ(ran.status, 0) << ran.messages;
    EXPECT_THAT(saved("out.npy"), testing::ElementsAre(0, 2, 4));
}

TEST_P(Programs, ClusterGathersALoneKernelsBlocks) {
    const Ran ran = run({test_kernel("asynchronous"), "--kernel", "ranks", "--grid", "4", "--block", "1",
                         "--cluster", "2", "--arg", "out=[4]", "--save", "out=out.npy"});
    ASSERT_EQ(ran.status, 0) << ran.messages;
    EXPECT_EQ(ran.capture.launches.at(0).shape.cluster, Dim3{2});
    EXPECT_THAT(saved("out.npy"), testing::ElementsAre(0, 1, 0, 1));
}

TEST_P(Programs, AGraphsBranchesOverlapAndRangesAreKept) {
    const Ran ran = run({"--overlap", program("graphs")});
    EXPECT_EQ(ran.out, "cudaSuccess 415\n");
    ASSERT_EQ(ran.capture.launches.size(), 7U) << ran.messages;
    const Timeline& timeline = ran.capture.timeline;
    EXPECT_THAT(find_overlap(ran.capture, timeline).accompanied, ElementsAre("scale", "scale", "scale", "scale"));
    EXPECT_GE(timeline.find(2)->start, std::max(timeline.find(0)->end, timeline.find(1)->end));
    std::vector<std::string> ranges;
    for (const Activity& one : timeline.activities) {
        if (one.kind == Activity::Kind::range) ranges.push_back(one.name);
        if (one.kind == Activity::Kind::launch) {
            EXPECT_TRUE(one.is_in_graph);
        }
    }
    EXPECT_THAT(ranges, ElementsAre("captured", "by hand"));
}

TEST_P(Programs, CopiesHideBehindKernels) {
    const Ran ran = run({"copy_overlap", "--values", "off", "--probes", "schedule", "--overlap"});
    EXPECT_EQ(ran.out, "3.0\n");
    const Overlap overlap = find_overlap(ran.capture, ran.capture.timeline);
    EXPECT_GT(total_of(overlap.hidden).count, overlap.copying.count / 10);
}

TEST_P(Programs, DynamicParallelismIsNamed) {
    write_file(scratch / "nested.cu",
               "__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\nint main() {}");
    EXPECT_THAT(run({"nested.cu", "--nvcc=-rdc=true"}).messages, HasSubstr("which is dynamic parallelism"));
}

TEST_P(Programs, ALoneKernelMayIncludeTheHostsHeaders) {
    write_file(scratch / "lone.cu",
               "#include <iostream>\ntemplate <int N> __global__ void fill(float* out) { out[threadIdx.x] = N; }");
    const Ran ran = run({"lone.cu", "--kernel", "fill<5>", "--save", "out=out.npy"});
    ASSERT_EQ(ran.status, 0) << ran.messages;
    EXPECT_EQ(saved("out.npy").at(3), 5);
}

TEST_P(Programs, PtxFromNumbaTritonAndClangRuns) {
    const auto last_output = [&](const std::string& name, std::vector<std::string> arguments, size_t index) {
        arguments.push_back(in_checkout("tests/data/ptx/" + name + ".ptx"));
        const Ran ran = run(arguments);
        EXPECT_EQ(ran.status, 0) << ran.messages;
        EXPECT_THAT(ran.out, AllOf(Not(HasSubstr("shared-race")), Not(HasSubstr("out-of-bounds"))));
        EXPECT_EQ(ran.capture.sources.at(0).name,
                  name == "clang_scale" ? "clang_scale.ptx" : name.substr(0, name.find('_')) + "_kernels.py");
        return saved("o.npy").at(index);
    };
    EXPECT_EQ(
        last_output("numba_add", {"--n", "1000", "--arg", "a=iota", "--arg", "b=ones", "--save", "out=o.npy"}, 999),
        1000);
    EXPECT_EQ(last_output("numba_block_sum", {"--arg", "values=ones", "--save", "sums=o.npy"}, 3), 256);
    EXPECT_EQ(last_output("triton_add",
                          {"--n", "1000", "--grid", "4", "--arg", "0=f32:iota", "--arg", "1=f32:ones", "--arg",
                           "2=f32", "--save", "2=o.npy"},
                          999),
              1000);
    EXPECT_EQ(last_output("triton_row_sum",
                          {"--grid", "4", "--shared", "16", "--arg", "0=f32[1024]:ones", "--arg", "1=f32[4]",
                           "--save", "1=o.npy"},
                          3),
              256);
    EXPECT_EQ(last_output("clang_scale", {"--arg", "0=iota", "--save", "1=o.npy"}, 21), 42);
}

}  // namespace
}  // namespace ww::test
