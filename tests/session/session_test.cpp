#include "session/session.hpp"

#include "capture/note.hpp"
#include "session/measurement.hpp"
#include "support/common.hpp"
#include "support/stand_in_gpu.hpp"

namespace ww::test {
namespace {

using session::Owner;
using session::Refusal;

/// Adds `step` to what `total` points to. `noisy` names printf as well, behind a branch that it never takes.
/// `patient` only waits for the total to be set.
constexpr const char* kCountingKernels = R"(.version 7.0
.target sm_75
.address_size 64
.extern .func (.param .b32 result) vprintf(.param .b64 format, .param .b64 arguments);
.visible .entry bump(.param .u64 total, .param .u32 step) {
    .reg .u64 %rd;
    .reg .u32 %r;
    ld.param.u64 %rd, [total];
    ld.param.u32 %r, [step];
    red.global.add.u32 [%rd], %r;
    ret;
}
.visible .entry patient(.param .u64 total, .param .u32 step) {
    .reg .u64 %rd;
    .reg .u32 %r;
    .reg .pred %p;
    ld.param.u64 %rd, [total];
again:
    ld.volatile.global.u32 %r, [%rd];
    setp.eq.u32 %p, %r, 0;
    @%p bra again;
    ret;
}
.visible .entry noisy(.param .u64 total, .param .u32 step) {
    .reg .u64 %rd;
    .reg .u32 %r;
    .param .b64 format;
    .param .b64 arguments;
    .param .b32 result;
    ld.param.u64 %rd, [total];
    ld.param.u32 %r, [step];
    red.global.add.u32 [%rd], %r;
    bra done;
    call.uni (result), vprintf, (format, arguments);
done:
    ret;
}
)";

class Sessions : public testing::Test {
protected:
    session::Session open(session::Terms terms = {}) {
        terms.device = backend.device();
        return {backend, sink, std::move(terms)};
    }

    session::Kernel kernel_named(const std::string& name) const {
        return {.module = &module,
                .code = module.find(name),
                .signature = {.name = name,
                              .parameters = {parameter_from("int*", "total"), parameter_from("int", "step")}}};
    }

    /// Each of its threads adds 5 to the total.
    session::Call call_of(const session::Kernel& kernel, const LaunchShape& shape = {}) {
        functions.push_back(backend.load(kernel));
        return {.kernel = kernel,
                .function = *functions.back(),
                .job = {.module = &module, .kernel = kernel.code, .shape = shape, .repeats = 4},
                .parameters = {bytes_of(buffer.address()), bytes_of(5)},
                .memory = {{buffer.address(), sizeof(int)}}};
    }

    int total() {
        Bytes bytes(sizeof(int));
        backend.download(buffer.address(), bytes);
        return values_in<int>(bytes)[0];
    }

    ptx::Module module = ptx::parse(kCountingKernels);
    session::Kernel bump = kernel_named("bump");
    session::Kernel noisy = kernel_named("noisy");
    StandInGpu backend;
    session::Buffer buffer{backend, sizeof(int), verbatim("total")};
    std::vector<std::unique_ptr<session::Function>> functions;
    Capture capture;
    session::CaptureSink sink{capture};
};

TEST_F(Sessions, FinishEachLaunchAndCountThoseBeyondWhatIsKept) {
    backend.exact = true;
    session::Session session = open({.lesson = "adding", .as_written = true, .keep = 2});
    for (int i = 0; i < 5; ++i) EXPECT_GT(session.launch(call_of(bump)).count, 0);
    session.launch(call_of(bump, {{2}, {1}}));
    EXPECT_EQ(total(), 35);
    ASSERT_EQ(capture.launches.size(), 3U);
    EXPECT_EQ(capture.launches[1].later_launches, 3U);
    const Launch& last = capture.launches[2];
    EXPECT_EQ(last.kernel, "bump");
    EXPECT_EQ(last.arguments, "step = 5");
    EXPECT_EQ(last.lesson, "adding");
    EXPECT_EQ(last.ordinal, 5U);
    EXPECT_TRUE(last.as_written);
    EXPECT_THAT(last.notes, ElementsAre(says("note.registers-assumed"), says("note.as-written")));
    EXPECT_FALSE(last.probed_time.known());
}

TEST_F(Sessions, CountLaunchesWithOtherScalarsApartAndKeepOnlySoMany) {
    backend.exact = true;
    session::Session session = open({.keep = 2});
    session::Call call = call_of(bump);
    const auto launch_with = [&](int step) {
        call.parameters[1] = bytes_of(step);
        session.launch(call);
    };
    for (const int step : {1, 1, 1, 2, 1, 2, 2}) launch_with(step);
    ASSERT_EQ(capture.launches.size(), 3U);
    EXPECT_EQ(capture.launches[1].later_launches, 2U);
    EXPECT_EQ(capture.launches[2].arguments, "step = 2");
    EXPECT_EQ(capture.launches[2].later_launches, 2U);

    for (int step = 100; step < 400; ++step) launch_with(step);
    EXPECT_EQ(capture.launches.size(), 34U);
    EXPECT_EQ(capture.launches.back().later_launches, 0U);
    ASSERT_EQ(capture.unrecorded.size(), 1U);
    EXPECT_THAT(capture.unrecorded[0].reason, says("skipped.other-scalars"));
    EXPECT_EQ(capture.unrecorded[0].count, 269U);
    EXPECT_TRUE(session.wants(noisy, {}));
}

TEST_F(Sessions, RunAKernelThatIsLeftOutAndSayWhy) {
    session::Session session = open({.only_kernel = "noisy"});
    EXPECT_FALSE(session.wants(bump, {}));
    session.launch(call_of(bump));
    session.ran_elsewhere(bump, {});
    session.ran_elsewhere(bump, {}, note("skipped.graph"));
    EXPECT_EQ(total(), 5);
    ASSERT_EQ(capture.unrecorded.size(), 2U);
    EXPECT_THAT(capture.unrecorded[0].reason, says("skipped.filtered"));
    EXPECT_EQ(capture.unrecorded[0].count, 2U);
    EXPECT_THAT(capture.unrecorded[1].reason, says("skipped.graph"));
}

TEST_F(Sessions, RepeatALaunchAndLeaveMemoryAsOneRunWould) {
    backend.upload(buffer.address(), bytes_of(100));
    open().launch(call_of(bump));
    EXPECT_EQ(total(), 105);
    EXPECT_EQ(capture.launches.at(0).plain_time.runs.size(), 4U);
    EXPECT_EQ(capture.launches.at(0).probed_time.runs.size(), 4U);
}

TEST_F(Sessions, RestoreABufferOfZerosByClearingIt) {
    session::Call call = call_of(bump);
    call.memory[0].contents = Allocation::Contents::zeros;
    open().launch(call);
    EXPECT_EQ(total(), 5);
}

TEST_F(Sessions, RunAProgramsKernelOnceIfItPrints) {
    session::Session session = open({.keep = 2});
    session::Call call = call_of(noisy);
    session.launch(call);
    call.owner = Owner::warpwatch;
    session.launch(call);
    EXPECT_EQ(total(), 10);
    ASSERT_EQ(capture.launches.size(), 2U);
    EXPECT_THAT(capture.launches[0].notes, testing::Contains(says("once.prints")));
    EXPECT_FALSE(capture.launches[0].plain_time.known());
    EXPECT_EQ(capture.launches[0].probed_time.runs.size(), 1U);
    EXPECT_EQ(capture.launches[1].probed_time.runs.size(), 4U);
}

TEST_F(Sessions, HandBackALaunchThatCannotBeRecordedOnlyIfItHasHadNoEffect) {
    session::Session session = open();
    backend.failure = StandInGpu::Failure::before_tracing;
    for (const session::Kernel* kernel : {&bump, &noisy})
        EXPECT_THAT(thrown_by<session::Declined>([&] { session.launch(call_of(*kernel)); }),
                    says("probes.too-many-registers"));
    backend.failure = StandInGpu::Failure::after_tracing;
    EXPECT_THAT(thrown_by<session::Declined>([&] { session.launch(call_of(bump)); }), says("gpu.cannot-download"));
    EXPECT_EQ(total(), 0);
    EXPECT_TRUE(capture.unrecorded.empty());

    session.launch(call_of(noisy));
    EXPECT_EQ(total(), 5);
    EXPECT_EQ(capture.unrecorded.at(0).cause, Unrecorded::Cause::skipped);
    EXPECT_TRUE(capture.launches.empty());
}

TEST_F(Sessions, LeaveAKernelRunningOnlyIfItsProgramCouldStillAnswerIt) {
    backend.failure = StandInGpu::Failure::never_ending;
    const session::Kernel patient = kernel_named("patient");
    session::Session session = open();
    session::Call call = call_of(patient);
    EXPECT_THROW(session.launch(call), KernelTimeout);
    call.surroundings.can_signal = true;
    EXPECT_THROW(session.launch(call), session::LeftRunning);
    EXPECT_EQ(capture.unrecorded.at(1).cause, Unrecorded::Cause::skipped);
    EXPECT_THAT(capture.unrecorded.at(1).reason, says("skipped.waiting", {{"seconds", 3}}));
}

TEST_F(Sessions, RefuseAnIllegalLaunchByTheLimitThatItBreaks) {
    session::Session session = open();
    const auto limit_of = [&](const session::Call& call) -> std::optional<Refusal::Limit> {
        try {
            session.launch(call);
        } catch (const Refusal& refusal) {
            return refusal.limit;
        }
        return std::nullopt;
    };
    session::Call cooperative = call_of(bump, {{100'000}, {32}});
    cooperative.job.cooperative = true;
    EXPECT_EQ(limit_of(cooperative), Refusal::Limit::resident_blocks);
    EXPECT_EQ(limit_of(call_of(bump, {{1}, {1025}})), Refusal::Limit::shape);
    EXPECT_EQ(limit_of(call_of(bump, {{1}, {1}, 50'000})), Refusal::Limit::other);
    EXPECT_EQ(total(), 0);

    session.was_refused(bump, {{1}, {1025}}, note("refused.by-runtime", "cudaErrorInvalidValue"));
    EXPECT_EQ(capture.unrecorded.at(0).cause, Unrecorded::Cause::invalid);
    EXPECT_THAT(capture.unrecorded.at(0).reason, says("refused.large-block"));
}

TEST_F(Sessions, LeaveALaunchThatNoCaptureHoldsToItsProgram) {
    session::Call call = call_of(bump, {{1 << 30}, {32}});
    EXPECT_THAT(thrown_by<session::Declined>([&] { open().launch(call); }), says("skipped.too-many-warps"));
    call.owner = Owner::warpwatch;
    EXPECT_THAT(thrown_by<Refusal>([&] { open().launch(call); }), says("refused.too-many-warps"));
}

TEST_F(Sessions, NoteAFaultAndThenNothingUntilAReset) {
    session::Session session = open();
    session::Call call = call_of(bump);
    call.parameters[0] = bytes_of(uint64_t{0});
    EXPECT_THROW(session.launch(call), KernelFault);
    EXPECT_FALSE(session.wants(bump, {}));
    session.was_refused(bump, {}, note("refused.by-runtime", "cudaErrorIllegalAddress"));
    ASSERT_EQ(capture.unrecorded.size(), 1U);
    EXPECT_EQ(capture.unrecorded[0].cause, Unrecorded::Cause::bad_address);
    session.reset();
    EXPECT_TRUE(session.wants(bump, {}));
}

TEST_F(Sessions, StayBoundedHoweverManyReasonsThereAre) {
    session::Session session = open();
    for (uint32_t threads = 2000; threads < 2100; ++threads) session.was_refused(bump, {{1}, {threads}}, {});
    ASSERT_EQ(capture.unrecorded.size(), 64U);
    EXPECT_EQ(capture.unrecorded[0].count, 37U);
}

}  // namespace
}  // namespace ww::test
