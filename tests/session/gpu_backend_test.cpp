#include "session/gpu_backend.hpp"

#include "session/measurement.hpp"
#include "support/gallery_reference.hpp"
#include "support/on_gpu.hpp"

namespace ww::test {
namespace {

void expect_probes_change_nothing(session::Backend& backend, Job job,
                                  const std::function<void(const Outputs&)>& check) {
    for (const ProbeLevel level : kProbeLevels) {
        SCOPED_TRACE(to_string(level));
        job.probes = {level, 1 << 26};
        const LoneLaunch lone(backend, job);
        session::Measurement measurement(backend, lone.call());
        measurement.time_plain();
        const Outputs plain = lone.outputs();
        check(plain);
        const Launch launch = measurement.trace();
        EXPECT_EQ(launch.level, level);
        EXPECT_TRUE(launch.complete());
        EXPECT_TRUE(lone.outputs() == plain);
    }
}

Request flow_request(const std::string& kernel) {
    return {.target = test_kernel("control_flow"), .launch = {.kernel = kernel}, .repeats = 1};
}

TEST_F(OnGpu, GalleryMatchesTheCpuWithAndWithoutProbes) {
    for (const Request& request : gallery_requests()) {
        SCOPED_TRACE(command_for(request));
        const PreparedKernel prepared(request, open_target(request), backend().device());
        expect_probes_change_nothing(backend(), prepared.job(), [&](const Outputs& outputs) {
            expect_reference_outputs(request.target, prepared.job(), outputs);
        });
    }
}

TEST_F(OnGpu, AwkwardControlFlowGivesTheSameResultsUnderProbes) {
    NEEDS_TOOLKIT();
    for (const std::string& kernel : kernels_in("control_flow")) {
        for (const bool as_written : {false, true}) {
            Request request = flow_request(kernel);
            request.as_written = as_written;
            SCOPED_TRACE(command_for(request));
            const PreparedKernel prepared(request, open_target(request), backend().device());
            expect_probes_change_nothing(backend(), prepared.job(), [](const Outputs& outputs) {
                EXPECT_THAT(values_in<int>(outputs[0]), testing::Contains(testing::Ne(0)));
            });
        }
    }
}

TEST_F(OnGpu, EveryThreadReportsItsOwnIndices) {
    const Launch launch = run({.target = "index_3d", .launch = {.grid = "3x2x2", .block = "5x3x7"}}).launch;
    ASSERT_EQ(launch.threads.size(), 12 * 105);
    for (size_t i = 0; i < launch.threads.size(); ++i) {
        const Thread& thread = launch.threads[i];
        EXPECT_EQ(thread.block_idx, launch.shape.grid.index_of(i / 105));
        EXPECT_EQ(thread.thread_idx, launch.shape.block.index_of(i % 105));
        EXPECT_EQ(thread.linear, i % 105);
        EXPECT_EQ(thread.warp * 32 + thread.lane, i % 105);
        EXPECT_LT(thread.start, thread.end);
    }
}

TEST_F(OnGpu, AWarpOutlivesItsLaneZero) {
    NEEDS_TOOLKIT();
    const Launch launch = run(flow_request("lane_zero_exits")).launch;
    const Warp& warp = launch.warps[0];
    EXPECT_EQ(events_at(launch, warp, SiteKind::leave).at(0).taken(), 1U);
    const Event barrier = events_at(launch, warp, SiteKind::barrier).at(0);
    EXPECT_EQ(barrier.active, ~1U);
    EXPECT_LT(launch.threads[0].end, barrier.time);
    EXPECT_EQ(launch.threads[1].end, warp.end);
}

TEST_F(OnGpu, EventsContinueInsideCalledFunctions) {
    NEEDS_TOOLKIT();
    const Launch launch = run(flow_request("barrier_in_call")).launch;
    for (const Warp& warp : launch.warps) EXPECT_EQ(events_at(launch, warp, SiteKind::barrier).size(), 1U);
}

TEST_F(OnGpu, AFullBufferDropsAndCountsEvents) {
    Request request{.target = "collatz", .launch = {.n = "4096"}, .probes = {ProbeLevel::branches}};
    const JobResult whole = run(request);
    request.probes.buffer_bytes = 1 << 17;
    const JobResult cut = run(request);
    EXPECT_GT(cut.launch.dropped_events, 0U);
    EXPECT_EQ(cut.launch.events.size() + cut.launch.dropped_events, whole.launch.events.size());
    EXPECT_FALSE(cut.launch.complete());
    EXPECT_TRUE(cut.outputs == whole.outputs);
}

TEST_F(OnGpu, ALargeLaunchKeepsEveryWarpAndASampleOfThreads) {
    const Launch launch = run({.target = "vector_add", .launch = {.n = "3000000"}}).launch;
    EXPECT_EQ(launch.warps.size(), launch.shape.warps());
    EXPECT_EQ(launch.threads.size(), launch.thread_sample.size(launch.shape.blocks()) * 256);
    EXPECT_FALSE(launch.complete());
    for (size_t b = 0; b < launch.blocks.size(); ++b) {
        for (const Thread& thread : launch.threads_of(b)) ASSERT_EQ(thread.block_idx.x, b);
        ASSERT_EQ(launch.blocks[b].has_events, launch.warps_of(b)[0].event_count > 0);
    }
    EXPECT_TRUE(launch.blocks.back().has_events && launch.blocks.back().has_threads());
}

TEST_F(OnGpu, RegistersAreHeldDownToKeepALaunchLegal) {
    NEEDS_TOOLKIT();
    const Request request{.target = test_kernel("hardware"),
                          .launch = {.grid = "2", .block = "1024", .kernel = "register_hungry"}};
    const Launch launch = run(request).launch;
    EXPECT_EQ(launch.probed.blocks_per_sm, launch.plain.blocks_per_sm);
    EXPECT_LE(launch.probed.registers, 64U);
    EXPECT_THAT(launch.notes, ElementsAre(testing::AnyOf(says("probes.held"), says("probes.held-and-spilled"))));
}

TEST_F(OnGpu, ProbesThatCannotBeUsedStepDownAndSaySo) {
    // More branches than events can number. They are unreachable, which spares the driver compiling them.
    std::string text =
        ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry many() {\n.reg .pred %p;\nret;\n";
    for (int i = 0; i < 33'000; ++i) text += fmt::format("a{0}: @%p bra a{0};\n", i);
    const ptx::Module module = ptx::parse(text + "}");
    const Launch launch =
        record_alone(backend(),
                     LoneLaunch(backend(), Job{.module = &module, .kernel = module.kernels()[0], .repeats = 1}))
            .launch;
    EXPECT_EQ(launch.level, ProbeLevel::schedule);
    const auto from = [](const char* level) {
        return testing::AnyOf(says("probes.stepped-down", {{"level", level}}),
                              says("probes.spared-large", {{"level", level}}));
    };
    EXPECT_THAT(launch.notes, ElementsAre(from("memory"), from("branches"), from("barriers")));
}

TEST_F(OnGpu, ALoneKernelsVariablesStartEachRunAfresh) {
    const ptx::Module module = ptx::parse(R"(.version 7.0
.target sm_75
.address_size 64
.global .u32 calls = 10;
.visible .entry count(.param .u64 out) {
.reg .b64 %at;
.reg .b32 %before;
ld.param.u64 %at, [out];
atom.global.add.u32 %before, [calls], 1;
st.u32 [%at], %before;
ret;
})");
    const Job job{
        .module = &module, .kernel = module.kernels()[0], .arguments = {{.name = "out", .buffer_bytes = 4}}};
    EXPECT_THAT(values_in<int>(record_alone(backend(), LoneLaunch(backend(), job)).outputs[0]), ElementsAre(10));
}

TEST_F(OnGpu, AutoSparesASlowKernelItsDeepestProbes) {
    NEEDS_TOOLKIT();
    const Launch launch = run({.target = test_kernel("hardware"),
                               .launch = {.kernel = "late_for_barrier", .arguments = {"milliseconds=1100"}},
                               .repeats = 1})
                              .launch;
    EXPECT_EQ(launch.level, ProbeLevel::barriers);
    EXPECT_THAT(launch.notes, testing::Contains(says("probes.spared-slow")));
}

TEST_F(OnGpu, ProbesKeepTheOccupancyThatTheDriverAndOurCalculationAgreeOn) {
    const Launch launch = run({.target = "matmul_tiled"}).launch;
    EXPECT_EQ(launch.probed.blocks_per_sm, launch.plain.blocks_per_sm);
    EXPECT_EQ(occupancy(backend().device(), launch.shape, launch.plain).blocks(), launch.plain.blocks_per_sm);
}

TEST_F(OnGpu, ACaptureKnowsHowFastItsGpuStartsBlocks) {
    const double measured = backend().device().block_start_ns;
    EXPECT_GT(measured, 0);
    EXPECT_EQ(record({.target = "copy", .backend = Backend::gpu, .repeats = 1}).device.block_start_ns, measured);
}

TEST_F(OnGpu, ImpossibleRequestsAreRefusedByName) {
    EXPECT_THAT(thrown_by([] { gpu::open_primary_context(99); }), says("gpu.no-such", {{"number", 99}}));
    EXPECT_THAT(thrown_by([&] { run({.target = "copy", .launch = {.shared = "1M"}}); }),
                says("refused.dynamic-shared", {{"most", backend().device().shared_per_block_opt_in}}));
    EXPECT_THAT(thrown_by<Error>([&] { run({.target = "copy", .launch = {.arguments = {"in=[1<<40]"}}}); }),
                AllOf(says("gpu.out-of-memory"), says("room.buffer", {{"name", "in"}})));
}

}  // namespace
}  // namespace ww::test
