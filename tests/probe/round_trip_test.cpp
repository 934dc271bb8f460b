// Runs probed PTX in the simulator, decodes the buffer, and requires the simulator's own trace of the plain kernel.
#include <random>

#include "compile/ptxas.hpp"
#include "probe/decode.hpp"
#include "probe/instrument.hpp"
#include "support/bare_simulator.hpp"
#include "support/common.hpp"
#include "support/gallery_reference.hpp"
#include "target/gallery.hpp"

namespace ww::test {
namespace {

JobResult run_probed(const Job& job, ProbeLevel level, uint64_t buffer_bytes, BlockSample sample = {}) {
    const SiteTable sites(*job.module, *job.kernel, job.files);
    const probe::Layout layout = probe::plan_layout(job.shape, level, sample, buffer_bytes, sites);

    sim::Simulator simulator(sim::load_profile("h100"));
    // The buffers and the variables lie where they do for the plain kernel, as in a program on a GPU.
    const std::vector<Bytes> parameters = upload(simulator, job.arguments);
    std::map<std::string, uint64_t> pinned;
    for (const ptx::Variable& variable : job.module->variables) {
        if (variable.space == ptx::Space::global)
            pinned[variable.name] = simulator.globals_of(*job.module).at(variable.name);
    }
    const ptx::Module module =
        ptx::parse(ptx::print(probe::instrument(*job.module, sites, layout, std::nullopt, pinned)));
    const uint64_t buffer = simulator.memory().allocate(layout.bytes, "the probes' buffer");
    std::ranges::copy(bytes_of(layout.config(buffer)),
                      simulator.memory().contents(simulator.globals_of(module).at(probe::kConfigSymbol)).begin());
    const Job probed{.module = &module,
                     .kernel = module.find(job.kernel->name),
                     .shape = job.shape,
                     .probes = {ProbeLevel::schedule}};
    const Launch placed = simulator.launch(probed, parameters, {});
    JobResult result{.launch = {.sites = sites.sites_for(level)},
                     .outputs = download(simulator, job.arguments, parameters)};
    const auto read = [&](uint64_t offset, std::span<std::byte> bytes) {
        std::ranges::copy(simulator.memory().contents(buffer).subspan(offset, bytes.size()), bytes.begin());
    };
    probe::decode(layout, probe::read_back(layout, read), {.ghz = h100().clock_ghz, .tick = {1}}, result.launch,
                  sites.tiles());
    for (size_t b = 0; b < placed.blocks.size(); ++b) EXPECT_EQ(result.launch.blocks[b].sm, placed.blocks[b].sm);
    return result;
}

std::vector<std::string> untimed_events(const Launch& launch, size_t warp) {
    std::vector<std::string> lines;
    for (const Event& event : launch.events_of(launch.warps[warp])) {
        lines.push_back(fmt::format("site {} {:08x} {:08x}", event.site, event.active,
                                    launch.site_of(event).is_branch() ? event.taken() : 0));
        if (launch.site_of(event).has_addresses()) {
            for_each_lane(event.active, [&](uint32_t lane) {
                lines.back() += fmt::format(" {:x}", event.address() + launch.patterns[event.pattern][lane]);
            });
        }
    }
    return lines;
}

void expect_same_trace(Job job, ProbeLevel level, uint64_t buffer_bytes = 1 << 24) {
    job.probes = {level};
    sim::Simulator simulator(sim::load_profile("h100"));
    const std::vector<Bytes> parameters = upload(simulator, job.arguments);
    const JobResult plain{simulator.launch(job, parameters, {}), download(simulator, job.arguments, parameters)};
    const JobResult probed = run_probed(job, level, buffer_bytes);
    EXPECT_TRUE(probed.outputs == plain.outputs);
    ASSERT_TRUE(probed.launch.complete());
    ASSERT_EQ(probed.launch.warps.size(), plain.launch.warps.size());
    for (size_t w = 0; w < plain.launch.warps.size(); ++w)
        ASSERT_EQ(untimed_events(probed.launch, w), untimed_events(plain.launch, w)) << "warp " << w;
    const auto ids = [](const Thread& t) { return std::tie(t.block_idx, t.thread_idx, t.linear, t.lane, t.warp); };
    EXPECT_TRUE(std::ranges::equal(probed.launch.threads, plain.launch.threads, {}, ids, ids));
}

/// Nested branches, loops, early returns and barriers, steered by each thread's own pseudo-random state.
class RandomKernel {
public:
    explicit RandomKernel(uint32_t seed) : random_(seed) {}

    uint32_t below(uint32_t bound) { return static_cast<uint32_t>(random_() % bound); }

    std::string text() {
        const std::string body = statements(0);
        return R"(.version 7.0
.target sm_75
.address_size 64
.visible .entry random(.param .u64 out) {
.reg .b32 %x, %t, %n<8>;
.reg .b64 %at;
.reg .pred %p;
mov.u32 %x, %tid.x;
mad.lo.u32 %x, %tid.y, %ntid.x, %x;
mad.lo.u32 %t, %ctaid.y, %nctaid.x, %ctaid.x;
mad.lo.u32 %x, %t, 256, %x;
ld.param.u64 %at, [out];
mad.wide.u32 %at, %x, 4, %at;
)" + body + "st.global.u32 [%at], %x;\nend:\nret;\n}";
    }

private:
    std::string statement(int depth) {
        const int label = labels_++;
        const std::string test =
            fmt::format("bfe.u32 %t, %x, {}, {};\nsetp.eq.u32 %p, %t, 0;\n", below(20), 1 + below(3));
        switch (depth >= 3 ? 0 : below(6)) {
            case 1: return test + fmt::format("@%p bra a{0};\n{1}a{0}:\n", label, statements(depth + 1));
            case 2:
                return test + fmt::format("@!%p bra a{0};\n{1}bra b{0};\na{0}:\n{2}b{0}:\n", label,
                                          statements(depth + 1), statements(depth + 1));
            case 3:
                return fmt::format(
                    "and.b32 %n{1}, %x, 3;\na{0}:\n{2}sub.s32 %n{1}, %n{1}, 1;\nsetp.ge.s32 %p, %n{1}, 0;\n@%p bra "
                    "a{0};\n",
                    label, depth, statements(depth + 1));
            case 4: return test + "@%p bra end;\n";
            case 5: return depth == 0 ? "bar.sync 0;\n" : "";
            default: return "st.global.u32 [%at], %x;\n";
        }
    }

    std::string statements(int depth) {
        std::string code;
        for (uint32_t count = (depth == 0 ? 3 : 1) + below(3); count > 0; --count)
            code += statement(depth) + "mad.lo.u32 %x, %x, 1664525, 1013904223;\n";
        return code;
    }

    std::mt19937 random_;
    int labels_ = 0;
};

TEST(Probes, RecordTheGalleryAsTheSimulatorDoes) {
    for (const Request& request : gallery_requests()) {
        SCOPED_TRACE(command_for(request));
        const PreparedKernel prepared(request, open_target(request), h100());
        for (const ProbeLevel level : kProbeLevels) expect_same_trace(prepared.job(), level);
    }
}

TEST(Probes, RecordAwkwardControlFlowAsTheSimulatorDoes) {
    NEEDS_TOOLKIT();
    for (const std::string& kernel : kernels_in("control_flow")) {
        for (const bool as_written : {false, true}) {
            const Request request{
                .target = test_kernel("control_flow"), .launch = {.kernel = kernel}, .as_written = as_written};
            SCOPED_TRACE(command_for(request));
            const PreparedKernel prepared(request, open_target(request), h100());
            for (const ProbeLevel level : kProbeLevels) expect_same_trace(prepared.job(), level);
        }
    }
}

TEST(Probes, RecordEveryKindOfAccessAsTheSimulatorDoes) {
    NEEDS_TOOLKIT();
    for (const std::string& kernel : kernels_in("hazards")) {
        if (kernel == "sound_lock") continue;  // how long it spins depends on the probes
        const Request request{
            .target = test_kernel("hazards"), .launch = {.kernel = kernel}, .as_written = kernel.size() % 2 == 0};
        SCOPED_TRACE(command_for(request));
        expect_same_trace(PreparedKernel(request, open_target(request), h100()).job(), ProbeLevel::memory);
    }
}

TEST(Probes, RecordWaitsAndSignalsAsTheSimulatorDoes) {
    NEEDS_TOOLKIT();
    for (const auto& [file, kernel] : {std::pair("asynchronous", "sound_copy"),

                                       {"asynchronous", "sound_halves"},
                                       {"warpgroup", "sound_refill"}}) {
        SCOPED_TRACE(kernel);
        const Request request{.target = test_kernel(file), .launch = {.kernel = kernel}};
        const PreparedKernel prepared(request, open_target(request), h100());
        for (const ProbeLevel level : kProbeLevels) expect_same_trace(prepared.job(), level);
    }
}

TEST(Probes, LeaveAloneAnInstructionThatEditsATensorMap) {
    const ptx::Module module = ptx::parse(R"(.version 8.3
.target sm_90a
.address_size 64
.visible .entry edit() {
.reg .b64 %map;
tensormap.replace.tile.rank.global.b1024.b32 [%map], 1;
cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%map, {0}], [%map];
ret;
})");
    const SiteTable sites(module, *module.kernels()[0], {});
    const std::string probed = ptx::print(
        probe::instrument(module, sites, probe::plan_layout({{1}, {32}}, ProbeLevel::memory, {}, 1 << 16, sites)));
    const std::string reads_the_map = "[%ww_wide+0]";
    EXPECT_GT(probed.find(reads_the_map), probed.find("tensormap.replace"));
    EXPECT_LT(probed.find(reads_the_map), probed.find("cp.async.bulk"));
}

TEST(Probes, RecordRandomKernelsAndShapesAsTheSimulatorDoes) {
    for (uint32_t seed = 0; seed < 150; ++seed) {
        SCOPED_TRACE(seed);
        RandomKernel random(seed);
        const ptx::Module module = ptx::parse(random.text());
        const LaunchShape shape{{1 + random.below(3), 1 + random.below(2)},
                                {1 + random.below(64), 1 + random.below(4)}};
        const Job job{.module = &module,
                      .kernel = module.kernels()[0],
                      .shape = shape,
                      .arguments = {{.name = "out", .buffer_bytes = 1024 * shape.blocks()}}};
        // The smaller buffer seeds only lane 0, so that the other lanes have to claim their chunks.
        expect_same_trace(job, seed % 4 < 2 ? ProbeLevel::branches : ProbeLevel::memory,
                          seed % 2 == 0 ? 1 << 22 : 1024 * (63 * shape.warps() + 15));
    }
}

TEST(Probes, LeaveAllOfConstantMemoryToAKernelThatFillsIt) {
    for (const uint32_t bytes : {65'000U, 65'536U}) {
        std::string text = RandomKernel(1).text();
        text.insert(text.find(".visible"), fmt::format(".visible .const .b8 table[{}];\n", bytes));
        const ptx::Module module = ptx::parse(text);
        const Job job{.module = &module,
                      .kernel = module.kernels()[0],
                      .shape = {{2}, {48}},
                      .arguments = {{.name = "out", .buffer_bytes = 2048}}};
        expect_same_trace(job, ProbeLevel::memory);

        const SiteTable sites(module, *job.kernel, {});
        const ptx::Module probed = ptx::parse(ptx::print(probe::instrument(
            module, sites, probe::plan_layout(job.shape, ProbeLevel::memory, {}, 1 << 16, sites))));
        EXPECT_EQ(std::ranges::find(probed.variables, probe::kConfigSymbol, &ptx::Variable::name)->space,
                  bytes == 65'536 ? ptx::Space::global : ptx::Space::constant);
    }
}

TEST(Probes, AFullBufferKeepsAPrefixOfEachWarpAndCountsTheRest) {
    const Request request{.target = "collatz", .launch = {.n = "1024"}};
    const PreparedKernel prepared(request, open_target(request), h100());
    const JobResult whole = run_probed(prepared.job(), ProbeLevel::branches, 1 << 22);
    for (const uint64_t bytes : {0, 1 << 12, 1 << 15}) {
        const JobResult cut = run_probed(prepared.job(), ProbeLevel::branches, bytes);
        EXPECT_GT(cut.launch.dropped_events, 0U);
        EXPECT_EQ(cut.launch.events.size() + cut.launch.dropped_events, whole.launch.events.size());
        EXPECT_TRUE(cut.outputs == whole.outputs);
        for (size_t w = 0; w < cut.launch.warps.size(); ++w) {
            std::vector<std::string> expected = untimed_events(whole.launch, w);
            if (cut.launch.warps[w].truncated) expected.resize(cut.launch.warps[w].event_count);
            EXPECT_EQ(untimed_events(cut.launch, w), expected);
        }
    }
}

TEST(Probes, TheDeviceAndTheHostAgreeOnTheSample) {
    const Request request{.target = "vector_add", .launch = {.n = "1200000"}};
    const Launch launch =
        run_probed(PreparedKernel(request, open_target(request), h100()).job(), ProbeLevel::branches, 1 << 22, {5})
            .launch;
    EXPECT_EQ(launch.warps.size(), launch.shape.warps());
    EXPECT_LE(launch.threads.size(), 65536U);
    for (size_t b = 0; b < launch.blocks.size(); ++b) {
        ASSERT_EQ(launch.warps_of(b)[0].event_count > 0, launch.event_sample.contains(b, launch.blocks.size()));
        for (const Thread& thread : launch.threads_of(b)) ASSERT_EQ(thread.block_idx.x, b);
    }
}

void expect_ptxas_accepts(const Request& request) {
    const CompiledKernel compiled = compile_target(open_target(request), request, 75);
    const SiteTable sites(compiled.module, compiled.kernel(), compiled.files);
    for (const ProbeLevel level : kProbeLevels) {
        for (const uint32_t architecture : {75U, 90U}) {
            if (architecture < compiled.module.architecture) continue;
            const std::optional<uint32_t> cap = architecture == 90 ? std::optional(32U) : std::nullopt;
            const LaunchShape shape = cap ? LaunchShape{{300, 200}, {5, 3, 7}} : LaunchShape{{2}, {64}};
            const probe::Layout layout = probe::plan_layout(shape, level, {cap ? 4U : 0U}, 1 << 30, sites);
            const std::string text = ptx::print(probe::instrument(compiled.module, sites, layout, cap));
            EXPECT_LE(compile::assemble(text, architecture).at(compiled.kernel().name), cap.value_or(255))
                << command_for(request);
        }
    }
}

TEST(Probes, PtxasAcceptsEveryGalleryKernelAtEveryLevel) {
    NEEDS_TOOLKIT();
    for (const std::string& name : gallery::names()) expect_ptxas_accepts({.target = name});
}

TEST(Probes, PtxasAcceptsAwkwardControlFlow) {
    NEEDS_TOOLKIT();
    for (const std::string& kernel : kernels_in("control_flow")) {
        for (const bool as_written : {false, true})
            expect_ptxas_accepts(
                {.target = test_kernel("control_flow"), .launch = {.kernel = kernel}, .as_written = as_written});
    }
    for (const char* kernel : {"scattered", "racy_half_synced", "sound_shuffle_of_sixteen"})
        expect_ptxas_accepts({.target = test_kernel("hazards"), .launch = {.kernel = kernel}});
    expect_ptxas_accepts({.target = in_checkout("tests/data/ptx/triton_add.ptx")});
    expect_ptxas_accepts({.target = test_kernel("hardware"), .launch = {.kernel = "register_hungry"}});
}

}  // namespace
}  // namespace ww::test
