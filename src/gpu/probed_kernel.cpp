#include "gpu/probed_kernel.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "capture/amounts.hpp"
#include "capture/note.hpp"
#include "gpu/watchdog.hpp"
#include "probe/instrument.hpp"

namespace ww::gpu {
namespace {

/// The deepest probes make a kernel up to five times slower (docs/measuring.md), and it runs at least four times.
constexpr Nanoseconds kSlowKernel{1e9};
/// The time that ptxas takes grows faster than the places do, and is seconds past this many.
constexpr size_t kMostOwnPlaces = 800;
/// A library's kernel, whose lines the user cannot see, is worth less waiting.
constexpr size_t kMostLibraryPlaces = 100;
/// The probes' buffer takes at most one part in this many of the free memory.
constexpr uint64_t kFreeMemoryParts = 4;

ProbedKernel load_with(const Gpu& gpu, const Job& job, const SiteTable& sites, const Original& original,
                       const probe::Layout& layout, std::optional<uint32_t> max_registers) {
    std::map<std::string, uint64_t> pinned;
    for (const Allocation& variable : original.variables) pinned[variable.name] = variable.base;
    const LoadedModule module(
        gpu.loadable_text(probe::instrument(*job.module, sites, layout, max_registers, pinned)));
    const Kernel kernel = module.kernel(job.kernel->name);
    kernel.imitate(original.kernel, original.cache);
    for (const Allocation& constant : original.constants) {
        if (const auto own = kernel.find_global(constant.name)) copy(*own, constant.base, constant.bytes);
    }
    return {module, kernel, layout, kernel.resources_for(job.shape), {}};
}

ProbedKernel load_at(const Gpu& gpu, const Job& job, const SiteTable& sites, const Original& original,
                     const probe::Layout& layout) {
    const Resources& plain = original.resources;
    ProbedKernel free = load_with(gpu, job, sites, original, layout, std::nullopt);
    if (free.resources.blocks_per_sm >= plain.blocks_per_sm) return free;
    ProbedKernel held =
        load_with(gpu, job, sites, original, layout, register_budget(gpu.device(), job.shape, plain.blocks_per_sm));
    if (held.resources.blocks_per_sm == 0) fail(note("probes.too-many-registers"));
    const uint32_t wanted = free.resources.registers;
    const uint32_t given = held.resources.registers;
    const Message blocks = amount::blocks(held.resources.blocks_per_sm);
    const uint32_t spilled = held.resources.local_bytes - std::min(held.resources.local_bytes, plain.local_bytes);
    held.notes.push_back(spilled == 0
                             ? note("probes.held", wanted, plain.registers, given, blocks)
                             : note("probes.held-and-spilled", wanted, plain.registers, given, blocks, spilled));
    return held;
}

/// Why "auto" should do without probes at `level`.
std::optional<Message> reason_to_spare(const SiteTable& sites, ProbeLevel level, Nanoseconds plain_time) {
    if (level <= ProbeLevel::barriers) return std::nullopt;
    if (plain_time > kSlowKernel) return note("probes.spared-slow", to_string(level), plain_time);
    const std::vector<Site> places = sites.sites_for(level);
    const auto own =
        static_cast<size_t>(std::ranges::count_if(places, [](const Site& site) { return site.where.known(); }));
    if (places.size() <= (2 * own > places.size() ? kMostOwnPlaces : kMostLibraryPlaces)) return std::nullopt;
    return note("probes.spared-large", to_string(level), Count{places.size()});
}

}  // namespace

ProbedKernel load_open(const Gpu& gpu, const Job& job, const SiteTable& sites, const Original& original) {
    // Registers come in eights, and no shape is held back by as few as this.
    constexpr uint32_t kFewestRegisters = 32;
    const uint32_t most = std::max(round_up(original.resources.registers, 8U), kFewestRegisters);
    const probe::Layout layout = probe::plan_open_layout(job.shape);
    ProbedKernel free = load_with(gpu, job, sites, original, layout, std::nullopt);
    return free.resources.registers <= most ? free : load_with(gpu, job, sites, original, layout, most);
}

ProbedKernel load_probed(const Gpu& gpu, const Job& job, const SiteTable& sites, const Original& original,
                         BlockSample event_sample) {
    const uint64_t room = std::min(job.probes.buffer_bytes, gpu.free_memory() / kFreeMemoryParts);
    std::vector<Message> notes;
    for (ProbeLevel level = job.probes.deepest();; level = static_cast<ProbeLevel>(static_cast<int>(level) - 1)) {
        if (const auto reason = reason_to_spare(sites, level, original.time); reason && !job.probes.level) {
            notes.push_back(*reason);
            continue;
        }
        try {
            if (gpu.has_watchdog()) {
                const uint64_t resident = uint64_t{original.resources.blocks_per_sm} * gpu.device().sm_count;
                if (const auto objection = watchdog_objection(job, level, original.time, resident))
                    fail(*objection);
            }
            ProbedKernel probed =
                load_at(gpu, job, sites, original, probe::plan_layout(job.shape, level, event_sample, room, sites));
            probed.notes.insert(probed.notes.begin(), notes.begin(), notes.end());
            if (const uint32_t blocks = probed.resources.blocks_per_sm; blocks != original.resources.blocks_per_sm)
                probed.notes.push_back(
                    note("probes.occupancy", amount::blocks(blocks), original.resources.blocks_per_sm));
            return probed;
        } catch (const Error& error) {
            if (level == ProbeLevel::schedule) throw;
            notes.push_back(note("probes.stepped-down", to_string(level), error.message()));
        }
    }
}

}  // namespace ww::gpu
