#include "capture/note.hpp"
#include "record/lone_launch.hpp"
#include "session/simulated_backend.hpp"
#include "support/both_backends.hpp"
#include "support/common.hpp"
#include "support/gallery_reference.hpp"
#include "support/instruction_cases.hpp"
#include "support/messages.hpp"

namespace ww::test {
namespace {

/// With no observer on any block. Without `vectorize`, that is still the interpreter, lane by lane.
Outputs unobserved(const auto& job, bool vectorize) {
    session::SimulatedBackend backend(sim::load_profile("h100"),
                                      {.host_threads = 1, .vectorize = vectorize, .is_timed = false});
    const LoneLaunch launch(backend, job);
    backend.launch(launch.call());
    return launch.outputs();
}

void expect_same_outputs(const Request& request) {
    const PreparedKernel prepared(request, open_target(request), h100());
    EXPECT_TRUE(unobserved(prepared, true) == unobserved(prepared, false)) << command_for(request);
}

TEST(NativeCode, GivesEveryInstructionsBits) {
    for (const InstructionCase& instruction : instruction_cases()) {
        // Which of two NaNs comes out of a double's arithmetic is open.
        const auto results = [&](const Job& job, bool vectorize) {
            std::vector<uint64_t> bits = values_in<uint64_t>(unobserved(job, vectorize)[1]);
            if (instruction.result_type == "f64")
                std::ranges::replace_if(
                    bits, [](uint64_t one) { return std::isnan(std::bit_cast<double>(one)); }, 1);
            return bits;
        };
        Job job = instruction.job();
        job.shape.block.x -= 3;  // so that there are whole warps, and a part of one
        EXPECT_EQ(results(job, true), results(job, false)) << instruction.form;
    }
}

TEST(NativeCode, RunsTheGalleryAsTheInterpreterDoes) {
    for (const Request& request : gallery_requests()) expect_same_outputs(request);
}

TEST(NativeCode, FollowsCallsLocksAndAwkwardControlFlow) {
    NEEDS_TOOLKIT();
    for (const bool as_written : {false, true}) {
        for (const std::string& kernel : kernels_in("control_flow"))
            expect_same_outputs({.target = test_kernel("control_flow"),
                                 .launch = {.grid = "5", .block = "70", .kernel = kernel},
                                 .as_written = as_written});
        for (const char* kernel : {"spin_lock", "producer_and_consumer", "wait_for_later_warp"})
            expect_same_outputs({.target = test_kernel("progress"),
                                 .launch = {.kernel = kernel, .arguments = {"out=zeros"}},
                                 .as_written = as_written});
    }
}

TEST(NativeCode, EachBlockFindsUnwrittenRegistersZero) {
    const ScratchDirectory scratch;
    write_file(scratch / "count.ptx", R"(.version 8.0
.target sm_80
.address_size 64
.visible .entry count(.param .u64 out) {
    .reg .b32 %r<3>; .reg .b64 %rd<3>;
    add.u32 %r1, %r1, 7;
    mov.u32 %r2, %ctaid.x;
    ld.param.u64 %rd1, [out];
    mul.wide.u32 %rd2, %r2, 4;
    add.u64 %rd1, %rd1, %rd2;
    st.global.u32 [%rd1], %r1;
    ret;
})");
    const Request request{.target = scratch / "count.ptx",
                          .launch = {.grid = "6", .block = "32", .arguments = {"arg0=i32[6]:zeros"}}};
    EXPECT_THAT(values_in<int>(unobserved(PreparedKernel(request, open_target(request), h100()), true)[0]),
                AllOf(testing::SizeIs(6), testing::Each(7)));
}

TEST(NativeCode, AFaultNamesItsThread) {
    const Request request{.target = "missing_guard", .launch = {.grid = "4000", .block = "256", .n = "100"}};
    const PreparedKernel prepared(request, open_target(request), h100());
    const auto fault = [&](bool vectorize) {
        return thrown_by<KernelFault>([&] { unobserved(prepared, vectorize); }).text();
    };
    EXPECT_THAT(fault(true), AllOf(HasSubstr("thread"), fault(false)));
}

}  // namespace
}  // namespace ww::test
