#include "gpu/recording.hpp"

#include <algorithm>
#include <thread>

#include "base/text.hpp"
#include "gpu/probed_kernel.hpp"
#include "kernel/regions.hpp"

namespace ww::gpu {
namespace {

using Clock = std::chrono::steady_clock;

[[noreturn]] void faulted(Status status) {
    using Kind = KernelFault::Kind;
    const std::string message = fmt::format("the kernel faulted: {}.", describe(status));
    if (status == kIllegalAddress) {
        throw KernelFault(
            Kind::bad_address, {},
            message + " It used memory outside its buffers; --backend sim names the thread and the line.");
    }
    if (status == kMisalignedAddress) {
        throw KernelFault(Kind::misaligned, {},
                          message + " An address is not a multiple of the size of what it points to.");
    }
    throw KernelFault(Kind::other, {}, message);
}

}  // namespace

Recording::Recording(const Gpu& gpu, const Job& job, Stage stage)
    : gpu_(gpu), job_(job), stage_(std::move(stage)), resources_(stage_.plain.resources_for(job.shape)) {}

Nanoseconds Recording::run_once(const Kernel& kernel) {
    std::vector<void*> pointers(stage_.parameters.size());
    std::ranges::transform(stage_.parameters, pointers.begin(), [](Bytes& parameter) { return parameter.data(); });
    if (stage_.restore) stage_.restore();
    gpu_.hold();
    stopwatch_.start();
    check(job_.cooperative ? kernel.launch_cooperative(job_.shape, pointers.data())
                           : kernel.launch(job_.shape, pointers.data()),
          "launch the kernel");
    has_run_ = true;
    stopwatch_.stop();

    // A kernel that has been seen to end is not stuck, however much the probes slow it.
    const auto timeout = std::max(job_.timeout, std::chrono::duration<double>(50 * plain_time_.count / 1e9));
    const auto began = Clock::now();
    Status status = kNotReady;
    while ((status = stopwatch_.poll()) == kNotReady) {
        const auto waited = Clock::now() - began;
        if (waited > timeout) {
            abandon_resources();
            throw Timeout(
                fmt::format("the kernel was still running after {} s, and was stopped. If it is slow and not "
                            "stuck, raise --timeout.",
                            brief_number(timeout.count())));
        }
        if (waited > std::chrono::milliseconds(20)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (status != kSuccess) faulted(status);
    return stopwatch_.elapsed();
}

Timing Recording::repeat(const std::function<Nanoseconds()>& run) const {
    // A slow kernel gets fewer runs, but enough for a median.
    constexpr size_t kFewestRuns = 3;
    constexpr auto kBudget = std::chrono::seconds(2);
    const auto began = Clock::now();
    Timing timing;
    while (timing.runs.size() < job_.repeats &&
           (timing.runs.size() < kFewestRuns || Clock::now() - began < kBudget)) {
        timing.runs.push_back(run());
    }
    return timing;
}

Timing Recording::time_plain() {
    plain_time_ = run_once(stage_.plain);
    return repeat([&] { return run_once(stage_.plain); });
}

Launch Recording::record() { return record_sample(job_.probes.event_sample(job_.shape)); }

Launch Recording::record_sample(BlockSample sample) {
    const SiteTable sites(*job_.module, *job_.kernel, job_.files);
    buffer_.reset();
    const ProbedKernel probed = load_probed(gpu_, job_, sites, resources_, sample, plain_time_);
    if (stage_.adopt) stage_.adopt(probed.module);
    const Kernel kernel = probed.module.kernel(job_.kernel->name);
    buffer_ = std::make_unique<ProbeBuffer>(probed.layout);
    const auto run = [&] {
        buffer().arm(probed.module.global(probe::kConfigSymbol));
        return run_once(kernel);
    };

    // The warm-up also shows how many events there are; "auto" thins its sample until they fit its budget.
    const Nanoseconds first = run();
    const BlockSample thinner = job_.probes.thinned(sample, job_.shape, buffer().overflow_events());
    if (thinner != sample && stage_.restore) return record_sample(thinner);

    Launch launch{.plain = resources_,
                  .probed = probed.resources,
                  .probed_time = stage_.restore ? repeat(run) : Timing{{first}},
                  .notes = probed.notes,
                  .sites = sites.sites_for(probed.layout.level)};
    const probe::ClockHint hint = gpu_.measure_clocks();
    const probe::Readback readback = buffer().read();
    probe::decode(probed.layout, readback, hint, launch);
    std::vector<Allocation> allocations = stage_.allocations;
    for (const ptx::Variable& variable : job_.module->variables) {
        if (variable.space != ptx::Space::global || job_.pinned_variables.contains(variable.name)) continue;
        if (const auto address = kernel.find_global(variable.name))
            allocations.push_back({*address, variable.bytes(), variable.name});
    }
    describe_memory(launch, job_, sites,
                    {stage_.parameters, allocations,
                     probe::shared_addresses_in(probed.layout, readback, sites.shared_variables().size())});
    return launch;
}

}  // namespace ww::gpu
