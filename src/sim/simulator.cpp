#include "sim/simulator.hpp"

#include <algorithm>
#include <set>
#include <thread>

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "capture/limits.hpp"
#include "capture/note.hpp"
#include "kernel/barriers.hpp"
#include "kernel/regions.hpp"
#include "sim/exec/ordered_runs.hpp"
#include "sim/native/native_code.hpp"
#include "sim/program/decode.hpp"
#include "sim/recording.hpp"

namespace ww::sim {
namespace {

constexpr uint64_t kMostParameterBytes = 32764;
constexpr uint64_t kGridWorkspaceBytes = 64;

GridOptions grid_options(const Job& job, const Settings& settings) {
    return {settings.host_threads > 0 ? settings.host_threads : std::max(1U, std::thread::hardware_concurrency()),
            job.timeout, settings.interrupted, settings.on_print, settings.inspector};
}

}  // namespace

struct Simulator::Decoded {
    SiteTable sites;
    Program program;
    uint32_t barriers = 0;
    std::map<std::pair<double, MachineCode>, Prices> prices;  ///< by Prices::far_latency, first
    Estimator::Hindsight hindsight;
    std::optional<std::unique_ptr<NativeCode>> native;  ///< once a launch has gone unrecorded
};

Simulator::Simulator(Profile profile)
    : profile_(std::move(profile)),
      memory_(profile_.device.memory),
      parameters_(memory_.allocate(kMostParameterBytes, note("memory.parameters"))),
      grid_workspace_(memory_.allocate(kGridWorkspaceBytes, note("memory.grid-barrier"))) {}

Simulator::~Simulator() = default;

uint32_t Simulator::static_shared(const Job& job) { return decoded(job, {}).program.static_shared; }

const Globals& Simulator::globals_of(const ptx::Module& module) {
    if (!globals_.contains(&module)) globals_.emplace(&module, load_globals(module, memory_));
    return globals_.at(&module);
}

void Simulator::reset() {
    std::set<uint64_t> lasting{parameters_, grid_workspace_};
    for (const auto& [module, globals] : globals_) {
        initialize_globals(*module, globals, memory_);
        for (const auto& [name, address] : globals) lasting.insert(address);
    }
    for (const GlobalMemory::Region* region : memory_.regions()) {
        if (!lasting.contains(region->base)) memory_.release(region->base);
    }
    // A kernel that faulted may have left the grid's barrier half full.
    std::ranges::fill(memory_.contents(grid_workspace_), std::byte{});
    limits_ = {};
}

void Simulator::become(Profile profile) {
    profile_ = std::move(profile);
    clock_ = std::make_unique<DeviceClock>(profile_);
    launches_ = 0;
    decoded_.clear();
    memory_.set_capacity(std::max(profile_.device.memory, memory_.used()));
    std::ranges::fill(memory_.contents(grid_workspace_), std::byte{});
}

Simulator::Decoded& Simulator::decoded(const Job& job, const Settings& settings) {
    const Globals& globals = globals_of(*job.module);
    std::unique_ptr<Decoded>& known = decoded_[{job.kernel, settings.vectorize, settings.allow_avx2}];
    if (known) return *known;
    SiteTable sites(*job.module, *job.kernel, job.files);
    Program program =
        decode_program(*job.module, sites, globals, {parameters_, settings.vectorize, settings.allow_avx2},
                       Locator(*job.module, job.files));
    mark_ordered_runs(program);
    known = std::make_unique<Decoded>(
        Decoded{std::move(sites), std::move(program), barriers_of(*job.module, *job.kernel)});
    return *known;
}

Costing Simulator::costing_for(const Job& job, Decoded& kernel, const std::vector<Bytes>& parameters,
                               const Settings& settings) {
    const MemorySystem::Conditions memory =
        memory_conditions(profile_, job.shape, resources_for(job, kernel, settings),
                          footprint_of(kernel.sites, parameters, allocations(*job.module)));
    const double far = far_latency(profile_.speeds, memory);
    const auto [prices, is_new] = kernel.prices.try_emplace({far, settings.code});
    if (is_new)
        prices->second = prices_of(kernel.program, kernel.sites, job.files, settings.code, profile_.speeds, far);
    return {profile_, prices->second, memory, *clock_, kernel.hindsight};
}

std::vector<Allocation> Simulator::allocations(const ptx::Module& module) {
    std::map<uint64_t, std::string> names;
    for (const auto& [name, address] : globals_of(module)) names[address] = name;
    std::vector<Allocation> all;
    for (const GlobalMemory::Region* region : memory_.regions()) {
        if (region->base != parameters_ && region->base != grid_workspace_)
            all.push_back({region->base, region->bytes.size(), names[region->base]});
    }
    return all;
}

Resources Simulator::resources_for(const Job& job, const Decoded& kernel, const Settings& settings) const {
    const Device& device = profile_.device;
    Resources resources{.registers = settings.code.registers,
                        .static_shared = kernel.program.static_shared,
                        .local_bytes = kernel.program.routines.front().stack_bytes,
                        .barriers = kernel.barriers,
                        .carveout = settings.carveout};
    resources.blocks_per_sm = std::max(occupancy(device, job.shape, resources).blocks(), 1U);
    return resources;
}

/// Also puts the parameters in place, and starts the clock.
LaunchState Simulator::prepare(const Job& job, const Decoded& kernel, const std::vector<Bytes>& parameters,
                               const Resources& resources, uint64_t seed) {
    const Program& program = kernel.program;
    if (program.parameter_bytes > kMostParameterBytes) reject(note("sim.parameters", Count{kMostParameterBytes}));
    for (size_t i = 0; i < parameters.size(); ++i)
        std::ranges::copy(parameters[i], memory_.contents(parameters_).begin() + program.parameter_offsets.at(i));
    Placement placement = Placement::on(profile_.device, job.shape, resources.blocks_per_sm);
    if (!profile_.keeps_order) placement.seed = mix_bits(seed) + launches_++;
    clock_->begin_launch(placement);
    return {.program = program,
            .locator = {*job.module, job.files},
            .memory = memory_,
            .device = profile_.device,
            .shape = job.shape,
            .placement = placement,
            .grid_workspace = job.cooperative ? grid_workspace_ : 0,
            .limits = limits_,
            .textures = job.textures};
}

Nanoseconds Simulator::run(const Job& job, const std::vector<Bytes>& parameters, const Settings& settings) {
    Decoded& kernel = decoded(job, settings);
    if (!kernel.native)
        kernel.native =
            settings.vectorize && settings.allow_avx2 ? NativeCode::of(kernel.program, memory_) : nullptr;
    LaunchState state = prepare(job, kernel, parameters, resources_for(job, kernel, settings), settings.seed);
    state.native = kernel.native->get();
    if (!settings.is_timed && !kernel.program.reads_clock) {
        run_grid(state, grid_options(job, settings), [](uint64_t /*block*/) { return Audience{}; });
        return {};
    }
    latest_workload_ =
        time_launch(std::move(state), grid_options(job, settings), costing_for(job, kernel, parameters, settings));
    const Nanoseconds time =
        latest_workload_.known() ? Nanoseconds{profile_.speeds.launch_ns} + latest_workload_.span : Nanoseconds{};
    clock_->end_launch(time);
    return time;
}

Launch Simulator::launch(const Job& job, const std::vector<Bytes>& parameters, const Settings& settings) {
    Decoded& kernel = decoded(job, settings);
    const Resources resources = resources_for(job, kernel, settings);
    LaunchState state = prepare(job, kernel, parameters, resources, settings.seed);
    if (job.shape.blocks() > limits::kGridBlocks) reject(note("sim.huge-grid", job.shape.grid));
    Launch launch = record_launch(
        std::move(state), grid_options(job, settings),
        {costing_for(job, kernel, parameters, settings), kernel.sites, job.probes, resources}, settings);
    if (launch.plain_time.known()) clock_->end_launch(launch.plain_time.median());
    describe_memory(launch, job, kernel.sites,
                    {parameters, allocations(*job.module), kernel.program.shared_addresses, [&](uint64_t handle) {
                         const bool is_known = job.textures != nullptr && job.textures->contains(handle);
                         return is_known ? std::optional(job.textures->at(handle)) : std::nullopt;
                     }});
    return launch;
}

}  // namespace ww::sim
