#include "session/open_tracer.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "capture/limits.hpp"
#include "gpu/program_driver.hpp"
#include "kernel/legality.hpp"
#include "probe/decode.hpp"
#include "session/obstacles.hpp"

namespace ww::session {
namespace {

constexpr uint64_t kMostArenaBytes = 512 << 20;
/// Of the free memory.
constexpr uint64_t kArenaParts = 16;

gpu::ProbedKernel load_for_any_shape(const gpu::Gpu& gpu, Call call, const SiteTable& sites) {
    std::ranges::copy(call.function.variables(), std::back_inserter(call.memory));
    if (const auto obstacle = obstacle_to_probing(call)) fail(*obstacle);
    gpu::Original original = dynamic_cast<const GpuFunction&>(call.function).as_original(call.job.shape, {});
    original.constants.clear();
    return gpu::load_open(gpu, call.job, sites, original);
}

}  // namespace

ProbeArena::ProbeArena(const gpu::Gpu& gpu)
    : size_(std::min(kMostArenaBytes, gpu.free_memory() / kArenaParts)), memory_(size_, note("room.probes")) {
    gpu::Handle stream = nullptr;
    gpu::check(gpu::program_driver().create_stream(&stream, gpu::kNonBlocking), "gpu.cannot-make-stream");
    stream_ = gpu::owned(stream, gpu::program_driver().destroy_stream);
    gpu::clear(memory_.address(), size_);
    clocks_ = gpu.measure_clocks();  // which waits for that
}

uint64_t ProbeArena::take(uint64_t bytes) {
    if (bytes > size_ - used_) fail(note("skipped.no-room"));
    return memory_.address() + std::exchange(used_, used_ + bytes);
}

void ProbeArena::download(uint64_t from, std::span<std::byte> bytes) const {
    if (bytes.empty()) return;
    gpu::check(gpu::program_driver().download_on(bytes.data(), from, bytes.size(), stream_.get()),
               "gpu.cannot-download");
    gpu::check(gpu::program_driver().finish_stream(stream_.get()), "gpu.cannot-download");
}

OpenTracer::OpenTracer(const gpu::Gpu& gpu, const Call& call)
    : sites_(*call.kernel.module, *call.kernel.code, call.kernel.files),
      probed_(load_for_any_shape(gpu, call, sites_)) {
    for (const Allocation& constant : call.function.constants()) {
        const auto uses_it = [&](const ptx::Function* function) {
            return std::ranges::count(ptx::names_used_by(*function), constant.name) > 0;
        };
        const auto own = probed_.kernel.find_global(constant.name);
        if (own && std::ranges::any_of(sites_.functions(), uses_it)) constants_.emplace_back(*own, constant);
    }
}

OpenTracer::Run OpenTracer::arm(const Call& call, ProbeArena& arena) const {
    const LaunchShape& shape = call.job.shape;
    if (capacity_problem(shape)) fail(note("skipped.too-many-warps", Count{limits::kWarps}));
    const gpu::Original original = dynamic_cast<const GpuFunction&>(call.function).as_original(shape, {});
    kernel().imitate(original.kernel, original.cache);
    Run run{probe::plan_open_layout(shape), 0, original.resources, kernel().resources_for(shape), call.parameters};
    if (run.probed.blocks_per_sm < run.plain.blocks_per_sm) fail(note("probes.too-many-registers"));
    run.buffer = arena.take(run.layout.bytes);
    run.parameters.push_back(bytes_of(run.layout.open_config(run.buffer)));
    for (const auto& [own, constant] : constants_) gpu::copy(own, constant.base, constant.bytes, call.stream);
    return run;
}

std::pair<Launch, uint64_t> OpenTracer::take(const Run& run, const ProbeArena& arena) const {
    Launch launch{.plain = run.plain,
                  .probed = run.probed,
                  .notes = {note("note.overlapped")},
                  .sites = sites_.sites_for(ProbeLevel::schedule)};
    const probe::Readback written = probe::read_back(run.layout, [&](uint64_t offset, std::span<std::byte> bytes) {
        arena.download(run.buffer + offset, bytes);
    });
    const uint64_t start = probe::decode(run.layout, written, arena.clocks(), launch);
    launch.probed_time = {{std::max(launch.span(), Nanoseconds{1})}};
    launch.values.why_none = note("values.overlapped");
    launch.workload.why_none = note("workload.overlapped");
    return {std::move(launch), start};
}

}  // namespace ww::session
