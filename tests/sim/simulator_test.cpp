#include "analysis/analysis.hpp"
#include "capture/amounts.hpp"
#include "capture/note.hpp"
#include "capture/validate.hpp"
#include "support/gallery_reference.hpp"
#include "support/hardware.hpp"

namespace ww::test {
namespace {

Request progress(const std::string& kernel, LaunchOptions launch = {}) {
    launch.kernel = kernel;
    return {.target = test_kernel("progress"), .launch = launch};
}

std::vector<int> output_of(const Request& request) { return values_in<int>(simulate(request).outputs[0]); }

Message failure_of(const Request& request) {
    return thrown_by<Error>([&] { simulate(request); });
}

auto at_line(int line) { return says("place.line", {{"line", line}}); }

TEST(Simulator, GalleryMatchesTheCpu) {
    for (const Request& request : gallery_requests()) {
        SCOPED_TRACE(command_for(request));
        const JobResult result = simulate(request);
        expect_reference_outputs(request.target, PreparedKernel(request, open_target(request), h100()).job(),
                                 result.outputs);
        validate_trace(result.launch);
    }
}

TEST(Simulator, UnoptimizedGalleryMatchesTheOptimizedOne) {
    NEEDS_TOOLKIT();
    for (const char* name : {"collatz", "reduce_shuffle", "transpose_padded", "index_3d", "message"}) {
        EXPECT_TRUE(simulate({.target = name, .as_written = true}).outputs == simulate({.target = name}).outputs)
            << name;
    }
}

TEST(Simulator, GalleryBehavesAsOnAGpu) {
    const Recording recording = load_recording("gallery.zst");
    for (const Request& request : gallery_requests()) {
        const auto expected = values_in<char>(recording.at(command_for(request)));
        EXPECT_EQ(behaviour_of(simulate(request)), std::string(expected.begin(), expected.end()))
            << command_for(request);
    }
}

TEST(Simulator, HostThreadsAndVectorUnitsChangeNothing) {
    const Request request{.target = "reduce_interleaved", .launch = {.n = "40000"}, .sms = 3, .blocks_per_sm = 2};
    const JobResult alone = simulate(request, {.host_threads = 1});
    for (const sim::Settings& settings : {sim::Settings{.host_threads = 5}, sim::Settings{.vectorize = false}}) {
        const JobResult other = simulate(request, settings);
        EXPECT_TRUE(other.launch == alone.launch);
        EXPECT_TRUE(other.outputs == alone.outputs);
    }
}

TEST(Simulator, OnTheToyBlockTwoWaitsItsTurn) {
    const Launch launch = simulate({.target = "fma", .launch = {.grid = "3"}, .device = "toy"}).launch;
    EXPECT_NE(launch.blocks[0].sm, launch.blocks[1].sm);
    EXPECT_LT(launch.start_of(1), launch.end_of(0));
    EXPECT_GT(launch.start_of(2), launch.end_of(0));
}

TEST(Simulator, LanesWarpsAndResidentBlocksAllMakeProgress) {
    NEEDS_TOOLKIT();
    EXPECT_EQ(output_of(progress("spin_lock", {.grid = "3", .arguments = {"out=zeros"}}))[0], 3 * 64);
    EXPECT_THAT(output_of(progress("wait_for_later_warp")), testing::Each(7));
    EXPECT_EQ(output_of(progress("grid_barrier", {.grid = "40"}))[39], 40);
    EXPECT_EQ(output_of(progress("producer_and_consumer"))[5], 37);
    Request shuffle = progress("shuffle_across_branches");
    shuffle.as_written = true;
    const std::vector<int> swapped = output_of(shuffle);
    EXPECT_EQ(swapped[2], 103);
    EXPECT_EQ(swapped[3], 2);
}

TEST(Simulator, ReachesEveryAddressSpace) {
    NEEDS_TOOLKIT();
    const std::vector<int> out =
        output_of(progress("every_space", {.shared = "16*block", .arguments = {"out=[65]:zeros"}}));
    for (size_t t = 0; t < 64; ++t) EXPECT_EQ(out[t + 1], 10 * (t % 4 + 1) + t % 8 + 3);
}

TEST(Simulator, RunsCallsRecursionAndIndirectBranches) {
    NEEDS_TOOLKIT();
    const auto first_of = [](const std::string& kernel) {
        std::vector<int> out = output_of({.target = test_kernel("control_flow"), .launch = {.kernel = kernel}});
        out.resize(7);
        return out;
    };
    EXPECT_THAT(first_of("recursion"), ElementsAre(0, 1, 1, 2, 3, 5, 8));
    EXPECT_THAT(first_of("call_through_pointer"), ElementsAre(0, 1, 4, 9, 8, 25, 12));
    EXPECT_THAT(first_of("jump_table"), ElementsAre(10, 20, 30, 10, 20, 30, 10));
    EXPECT_THAT(first_of("barrier_in_call"), ElementsAre(69, 68, 67, 66, 65, 64, 63));
    EXPECT_THAT(first_of("counting_barrier"), testing::Each(24));
}

TEST(Simulator, PrintsBlockByBlock) {
    NEEDS_TOOLKIT();
    std::string printed;
    Request request = progress("talk", {.grid = "2"});
    request.device = "toy";
    simulate(request, {.on_print = [&](std::string_view text) { printed += text; }});
    EXPECT_EQ(printed, "block 0:  1.50 ok 10000000000% z\nblock 1:  1.50 ok 10000000000% z\n");
}

TEST(Simulator, NamesTheThreadAndLineOfAFault) {
    NEEDS_TOOLKIT();
    const Message stray = simulate(progress("overrun")).launch.stray.what;
    EXPECT_THAT(stray, AllOf(says("fault.writes"), says("fault.culprit", {{"thread", "63"}, {"block", "0"}}),
                             at_line(73), says("memory.byte", {{"offset", 256}, {"size", amount::bytes(256)}})));
    EXPECT_EQ(stray["target"].message()["region"].message(), note("room.buffer", "out"));
    EXPECT_THAT(failure_of(progress("insist")),
                AllOf(says("fault.culprit", {{"thread", "37"}}),
                      says("fault.assertion", {{"condition", "threadIdx.x != 37"}})));
    EXPECT_THAT(failure_of(progress("every_space", {.arguments = {"out=zeros"}})),
                says("cause.dynamic-shared", {{"given", 0}}));
    EXPECT_THAT(failure_of({.target = test_kernel("hardware"), .launch = {.kernel = "wild_write"}}),
                says("memory.nowhere"));
}

TEST(Simulator, NamesAnUnsupportedInstructionBeforeRunning) {
    NEEDS_TOOLKIT();
    EXPECT_THAT(failure_of(progress("texture_read", {.arguments = {"texture=0"}})),
                AllOf(says("sim.unsupported", {{"instruction", "tex.1d.v4.f32.s32"}}), at_line(88)));
}

TEST(Simulator, DiagnosesDeadlocksAndEndlessLoops) {
    NEEDS_TOOLKIT();
    EXPECT_THAT(
        failure_of(progress("crossed_barriers")),
        AllOf(says("hang.deadlock"),
              says("hang.block", {{"warps", List{.items = {note("hang.warp", 0, note("place.line", 81)),
                                                           note("hang.warp", 1, note("place.line", 83))}}}})));
    Request endless = progress("endless");
    endless.timeout_seconds = 0.2;
    EXPECT_THAT(failure_of(endless), AllOf(says("hang.looping"), at_line(76)));
    Request crowded = progress("grid_barrier", {.grid = "3"});
    crowded.device = "toy";
    crowded.timeout_seconds = 0.2;
    EXPECT_THAT(failure_of(crowded), says("hang.polling", {{"resident", 2}}));
}

TEST(Simulator, ALargeLaunchIsCutShortAndSaysSo) {
    const Request request{.target = "vector_add", .launch = {.block = "64", .n = "64000"}, .device = "toy"};
    const Launch cut = simulate(request, {.instruction_budget = 5000}).launch;
    EXPECT_FALSE(cut.complete());
    EXPECT_THAT(cut.notes, ElementsAre(says("note.sampled")));
    EXPECT_NEAR(cut.plain_time.median().count / simulate(request).launch.plain_time.median().count, 1, 0.05);
}

TEST(Simulator, AnInterruptKeepsWhatWasRecorded) {
    std::atomic<bool> interrupted = false;
    const sim::Settings settings{.interrupted = &interrupted,
                                 .on_progress = [&](uint64_t blocks, uint64_t) { interrupted = blocks >= 10; }};
    const Launch launch =
        simulate({.target = "vector_add", .launch = {.n = "1M"}, .device = "toy"}, settings).launch;
    EXPECT_THAT(launch.blocks.size(), AllOf(testing::Ge(10U), testing::Lt(200U)));
    EXPECT_THAT(launch.notes, ElementsAre(says("note.interrupted")));
    validate_trace(launch);
}

TEST(Simulator, AFullBufferDropsAndCountsEvents) {
    const Launch whole = simulate({.target = "collatz"}).launch;
    const Launch cut = simulate({.target = "collatz", .probes = {.buffer_bytes = 1600}}).launch;
    EXPECT_GT(cut.dropped_events, 0U);
    EXPECT_EQ(cut.events.size() + cut.dropped_events, whole.events.size());
}

TEST(Profiles, AllLoadAndAnUnknownOneListsThem) {
    for (const std::string& name : sim::profile_names()) EXPECT_GT(sim::load_profile(name).device.sm_count, 1U);
    EXPECT_THAT(
        thrown_by([] { sim::load_profile("h1000"); }),
        says("profile.unknown", {{"names", List{.items = {"a100", "h100", "h200", "rtx4090", "t4", "toy"}}}}));
}

}  // namespace
}  // namespace ww::test
