#include "sim/recording.hpp"

#include <algorithm>

#include "base/memory.hpp"
#include "base/numbers.hpp"
#include "capture/limits.hpp"
#include "capture/note.hpp"
#include "sim/cost/timing.hpp"
#include "sim/trace/trace_observer.hpp"

namespace ww::sim {
namespace {

constexpr uint64_t kProbeEventBytes = 16;  ///< so that --buffer holds as many events as on a GPU
/// While it is collected, sorted and saved, an event takes several times its own size.
constexpr uint64_t kHostBytesPerEvent = 8 * sizeof(Event);
/// "auto" keeps captures small: past this many events, it uses only a share of --buffer.
constexpr uint64_t kMostAutomaticEvents = 1 << 23;
constexpr uint64_t kAutomaticShare = 8;
constexpr size_t kMostRepeatedBlocks = 256;

/// Whatever --buffer is.
uint64_t most_possible_events() { return std::min(usable_memory() / kHostBytesPerEvent, limits::kEvents); }

uint64_t events_asked_for(const ProbeChoice& probes) {
    const uint64_t events = probes.buffer_bytes / kProbeEventBytes;
    return probes.level ? events : std::min(events, std::max(kMostAutomaticEvents, events / kAutomaticShare));
}

/// `expected` is as much of `shape` as will be kept. Samples are of the whole grid, so less of it needs denser
/// ones.
Launch empty_launch(const LaunchShape& shape, const LaunchShape& expected, const Recording& recording) {
    const Device& device = recording.costing.profile.device;
    const ProbeLevel level = recording.probes.deepest();
    return {.shape = shape,
            .level = level,
            .plain = recording.resources,
            .probed = recording.resources,
            .clocks = {.ghz = std::vector(device.sm_count, device.clock_ghz)},
            .thread_sample = thread_sample_for(expected),
            .event_sample = level == ProbeLevel::schedule ? BlockSample{} : recording.probes.event_sample(expected),
            .sites = recording.sites.sites_for(level)};
}

Message extent_note(Count done, Count blocks, bool ran_all, bool is_scaled) {
    if (ran_all)
        return is_scaled ? note("note.recorded-and-scaled", done, blocks)
                         : note("note.recorded-too-few", done, blocks);
    return is_scaled ? note("note.run-and-scaled", done, blocks) : note("note.run-too-few", done, blocks);
}

/// The workload and the time of the whole launch, given those of the blocks that were kept, with a note if those
/// were not all.
void settle_time(Launch& launch, const Workload& kept, Estimator& estimator, const Profile& profile,
                 const Settings& settings) {
    const auto settle = [&](Workload workload) {
        launch.plain_time.runs = {workload.launch_cost + workload.span};
        launch.workload = std::move(workload);
    };
    if (launch.has_every_block()) return settle(kept);
    const Count done{launch.blocks.size()};
    const Count blocks{launch.shape.blocks()};
    if (estimator.has_every_block()) {
        settle(estimator.workload());
        launch.notes.push_back(note("note.sampled", note("note.recorded-and-estimated", done, blocks)));
        return;
    }
    const bool can_scale = done.value >= 2 * uint64_t{profile.device.sm_count} * launch.plain.blocks_per_sm;
    if (can_scale) settle(scaled(kept, share(blocks.value, done.value), share(blocks.value, done.value)));
    const bool interrupted = settings.interrupted != nullptr && *settings.interrupted;
    if (!interrupted && settings.survey) {
        if (Workload workload = settings.survey(); workload.known()) {
            launch.notes.push_back(
                note("note.sampled", note("note.run-and-surveyed", done, blocks, Count{workload.blocks})));
            return settle(std::move(workload));
        }
    }
    const Message extent = extent_note(done, blocks, settings.finish_grid, can_scale);
    launch.notes.push_back(interrupted ? note("note.interrupted", extent) : note("note.sampled", extent));
}

/// A launch that will not end within its budget gets only a part of that, since it is timed in another way.
bool is_within_budget(const Settings& settings, uint64_t instructions, double done) {
    constexpr uint64_t kSampleParts = 20;
    if (!settings.survey || instructions < settings.instruction_budget / kSampleParts)
        return instructions < settings.instruction_budget;
    return static_cast<double>(instructions) <= done * static_cast<double>(settings.instruction_budget);
}

}  // namespace

TimingModel::Conditions Costing::conditions_of(const LaunchState& state, uint64_t most_events) const {
    return {state.placement, memory, state.program.reads_placement, most_events};
}

Estimator Costing::estimator_for(const LaunchState& state) const {
    return {profile, prices, conditions_of(state), state.shape, hindsight};
}

std::shared_ptr<CostObserver> Costing::observer_for(const LaunchState& state, uint64_t block) const {
    constexpr uint64_t kMostResidentTouches = 1 << 23;
    const LaunchShape& shape = state.shape;
    const uint64_t resident =
        std::min<uint64_t>(shape.blocks(), uint64_t{state.placement.seats()} * shape.blocks_per_cluster());
    return std::make_shared<CostObserver>(prices, profile, state.program.reads_clock ? &clock : nullptr,
                                          shape.cluster_of(block), shape.warps_per_block(),
                                          kMostResidentTouches / resident / shape.warps_per_block());
}

MemorySystem::Conditions memory_conditions(const Profile& profile, const LaunchShape& shape,
                                           const Resources& resources, uint64_t footprint) {
    const Device& device = profile.device;
    const uint64_t resident =
        std::min<uint64_t>(shape.blocks(), uint64_t{resources.blocks_per_sm} * device.sm_count);
    const double shared = 1.0 * resources.blocks_per_sm *
                          (resources.static_shared + shape.dynamic_shared + device.shared_reserved_per_block);
    return {profile.speeds.l1_bytes - std::min<double>(shared, device.shared_per_sm),
            static_cast<double>(footprint + resident * shape.threads_per_block() * resources.local_bytes)};
}

double far_latency(const Speeds& speeds, const MemorySystem::Conditions& memory) {
    return MemorySystem::fits_in_l2(speeds, memory.footprint) ? speeds.l2_latency : speeds.dram_latency;
}

std::optional<Gathered> Gathered::add(const LaunchShape& shape, const BlockResult& result, BlockDemand more) {
    instructions += result.instructions;
    demand.join(std::move(more));
    if (++blocks < shape.blocks_per_cluster()) return std::nullopt;
    return std::exchange(*this, {});
}

Workload time_launch(LaunchState state, const GridOptions& options, const Costing& costing) {
    costing.prices.watch(state.watchlist);
    Estimator estimator = costing.estimator_for(state);
    Gathered gathered;
    const auto take = [&](const BlockResult& result, CostObserver* observer) {
        const uint64_t cluster = state.shape.cluster_of(result.index);
        if (observer == nullptr && !state.shape.has_clusters())
            return estimator.count(cluster, result.instructions);
        auto all = gathered.add(state.shape, result, observer != nullptr ? observer->take() : BlockDemand{});
        if (all) estimator.count(cluster, all->instructions);
        if (all && estimator.wants(cluster)) estimator.observe(cluster, all->instructions, std::move(all->demand));
    };
    run_grid(state, options, [&](uint64_t block) {
        Audience audience;
        std::shared_ptr<CostObserver> cost;
        // A kernel must read the same times as it does when it is recorded.
        if (state.program.reads_clock || estimator.wants(state.shape.cluster_of(block))) {
            cost = costing.observer_for(state, block);
            audience = {.observers = {cost}, .clock = cost.get()};
        }
        audience.on_finish = [&take, observer = cost.get()](const BlockResult& result) {
            take(result, observer);
            return true;
        };
        return audience;
    });
    return estimator.has_every_block() ? estimator.workload() : Workload{};
}

Launch record_launch(LaunchState state, const GridOptions& options, const Recording& recording,
                     const Settings& settings) {
    const LaunchShape shape = state.shape;
    const uint32_t warps = shape.warps_per_block();
    LaunchShape expected = shape;
    expected.grid = {static_cast<uint32_t>(std::min<uint64_t>(shape.blocks(), settings.most_warps / warps))};
    Launch launch = empty_launch(shape, expected, recording);
    const Costing& costing = recording.costing;
    const uint64_t most_events = std::min(events_asked_for(recording.probes), most_possible_events());
    const TracePlan plan = plan_trace(state.program, recording.sites, launch.level, most_events);
    costing.prices.watch(state.watchlist);
    plan.watch(state.watchlist);

    TimingModel timing(costing.profile, costing.prices, costing.conditions_of(state, most_events), launch);
    Estimator estimator = costing.estimator_for(state);
    uint64_t instructions = 0;
    bool keeps_blocks = true;
    std::vector<BlockDemand> repeated;
    Gathered gathered;
    const auto keep = [&](const BlockResult& result, BlockDemand demand, BlockTrace trace) {
        instructions += result.instructions;
        if (launch.stray.what.empty()) launch.stray = result.stray;
        gathered.traces.push_back(std::move(trace));
        std::optional<Gathered> all = gathered.add(shape, result, std::move(demand));
        if (!all) return true;
        const uint64_t cluster = shape.cluster_of(result.index);
        const uint64_t done = (cluster + 1) * shape.blocks_per_cluster();
        if (settings.repeats_first_blocks && repeated.size() < kMostRepeatedBlocks)
            repeated.push_back(all->demand.stand_in());
        if (settings.finish_grid) estimator.count(cluster, all->instructions);
        if (settings.finish_grid && estimator.wants(cluster))
            estimator.observe(cluster, all->instructions, all->demand);
        if (keeps_blocks) timing.add(std::move(all->demand), std::move(all->traces));
        if (settings.on_progress) settings.on_progress(done, instructions);
        keeps_blocks &=
            is_within_budget(settings, instructions, share(done, shape.blocks())) && done < expected.blocks();
        return keeps_blocks || settings.finish_grid;
    };
    run_grid(state, options, [&](uint64_t block) {
        const auto cost = costing.observer_for(state, block);
        Audience audience{.observers = {cost}, .clock = cost.get()};
        BlockTrace wanted{.has_events = launch.level != ProbeLevel::schedule &&
                                        launch.event_sample.contains(block, shape.blocks()),
                          .has_threads = launch.thread_sample.contains(block, shape.blocks())};
        std::shared_ptr<TraceObserver> trace;
        if (wanted.has_events || wanted.has_threads) {
            trace = std::make_shared<TraceObserver>(plan, *cost, shape, std::move(wanted));
            audience.observers.push_back(trace);
        }
        audience.on_finish = [&keep, cost, trace](const BlockResult& result) {
            return keep(result, cost->take(), trace ? trace->take() : BlockTrace{});
        };
        return audience;
    });
    if (launch.blocks.empty()) fail(note("sim.nothing-finished"));
    while (!repeated.empty() && launch.blocks.size() < expected.blocks())
        timing.add(repeated[launch.blocks.size() / shape.blocks_per_cluster() % repeated.size()], {});
    settle_time(launch, timing.finish(), estimator, costing.profile, settings);
    const bool is_at_limit = most_events == most_possible_events() || launch.patterns.size() == limits::kPatterns;
    if (launch.dropped_events > 0 && is_at_limit) launch.notes.push_back(note("note.most-events"));
    return launch;
}

}  // namespace ww::sim
