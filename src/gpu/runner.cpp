#include "gpu/runner.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "kernel/legality.hpp"

namespace ww::gpu {
namespace {

using Clock = std::chrono::steady_clock;

void fill_on_device(const Memory& memory, const Argument& argument) {
    Bytes piece(std::min<uint64_t>(memory.size(), round_up<uint64_t>(1 << 22, argument.element_bytes)));
    for (uint64_t offset = 0; offset < memory.size(); offset += piece.size()) {
        piece.resize(std::min<uint64_t>(piece.size(), memory.size() - offset));
        argument.fill(piece, offset);
        memory.write(offset, piece);
    }
}

std::string_view fault_advice(Status status) {
    if (status == kIllegalAddress)
        return " It used memory outside its buffers: check its indices and the --arg sizes.";
    if (status == kMisalignedAddress) return " An address is not a multiple of the size of what it points to.";
    return "";
}

}  // namespace

Runner::Runner(const Gpu& gpu, const Job& job) : gpu_(gpu), job_(job), plain_(gpu.loadable_text(*job.module)) {
    const Kernel kernel = plain_.kernel(job.kernel->name);
    const Device& device = gpu.device();
    if (const auto problem =
            launch_problem(device, job.shape, *job.kernel, kernel.resources(), device.shared_per_block_opt_in)) {
        throw InputError(*problem);
    }
    check_recordable(job.shape);
    kernel.allow_dynamic_shared(job.shape.dynamic_shared);
    resources_ = kernel.resources_for(job.shape);
    upload_arguments();
}

void Runner::upload_arguments() {
    // Everything is allocated before anything is filled, so that running out of memory is reported at once.
    for (const Argument& argument : job_.arguments) {
        auto& buffer = buffers_.emplace_back();
        parameters_.push_back(argument.value);
        if (!argument.is_buffer()) continue;
        buffer.emplace(Buffer{Memory(argument.buffer_bytes, "buffer " + argument.name), std::nullopt});
        if (argument.fill && !argument.read_only)
            buffer->initial.emplace(argument.buffer_bytes, "a copy of " + argument.name);
        parameters_.back() = bytes_of(buffer->live.address());
    }
    for (size_t i = 0; i < buffers_.size(); ++i) {
        const auto& buffer = buffers_[i];
        if (!buffer) continue;
        buffer->live.clear();
        if (job_.arguments[i].fill)
            fill_on_device(buffer->initial ? *buffer->initial : buffer->live, job_.arguments[i]);
    }
}

void Runner::restore_inputs() const {
    for (size_t i = 0; i < buffers_.size(); ++i) {
        const auto& buffer = buffers_[i];
        if (!buffer || job_.arguments[i].read_only) continue;
        buffer->initial ? buffer->live.copy_from(*buffer->initial) : buffer->live.clear();
    }
}

Nanoseconds Runner::run_once(const Kernel& kernel) {
    std::vector<void*> pointers(parameters_.size());
    std::ranges::transform(parameters_, pointers.begin(), [](Bytes& parameter) { return parameter.data(); });
    restore_inputs();
    gpu_.hold();
    stopwatch_.start();
    check(kernel.launch(job_.shape, pointers.data()), "launch the kernel");
    stopwatch_.stop();
    const auto began = Clock::now();
    Status status = kNotReady;
    while ((status = stopwatch_.poll()) == kNotReady) {
        const auto waited = Clock::now() - began;
        if (waited > job_.timeout) {
            abandon_resources();
            fail(
                "the kernel was still running after {} s, and was stopped. If it is slow and not stuck, raise "
                "--timeout.",
                job_.timeout.count());
        }
        if (waited > std::chrono::milliseconds(20)) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (status != kSuccess) fail("the kernel faulted: {}.{}", describe(status), fault_advice(status));
    return stopwatch_.elapsed();
}

Timing Runner::repeat(const std::function<Nanoseconds()>& run) const {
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

Timing Runner::time_plain() {
    const Kernel kernel = plain_.kernel(job_.kernel->name);
    run_once(kernel);
    return repeat([&] { return run_once(kernel); });
}

Launch Runner::record() { return record_sample(job_.probes.event_sample(job_.shape)); }

Launch Runner::record_sample(BlockSample sample) {
    const SiteTable sites(*job_.module, *job_.kernel, job_.files);
    buffer_.reset();
    const ProbedKernel probed = load_probed(gpu_, job_, sites, resources_, sample);
    const Kernel kernel = probed.module.kernel(job_.kernel->name);
    buffer_ = std::make_unique<ProbeBuffer>(probed.layout);
    const auto run = [&] {
        buffer().arm(probed.module.global(probe::kConfigSymbol));
        return run_once(kernel);
    };
    // The warm-up also shows how many events there are; "auto" thins its sample until they fit its budget.
    run();
    const BlockSample thinner = job_.probes.thinned(sample, job_.shape, buffer().overflow_events());
    if (thinner != sample) return record_sample(thinner);
    Launch launch{.plain = resources_,
                  .probed = probed.resources,
                  .probed_time = repeat(run),
                  .notes = probed.notes,
                  .sites = sites.sites()};
    const probe::ClockHint hint = gpu_.measure_clocks();
    probe::decode(buffer().layout(), buffer().read(), hint, launch);
    return launch;
}

Outputs Runner::outputs() const {
    Outputs outputs(buffers_.size());
    for (size_t i = 0; i < buffers_.size(); ++i) {
        const auto& buffer = buffers_[i];
        if (!buffer) continue;
        outputs[i].resize(buffer->live.size());
        buffer->live.read(0, outputs[i]);
    }
    return outputs;
}

JobResult run_job(const Gpu& gpu, const Job& job) {
    Runner runner(gpu, job);
    const Timing plain_time = runner.time_plain();
    JobResult result{.launch = runner.record()};
    result.launch.plain_time = plain_time;
    if (job.keep_outputs) result.outputs = runner.outputs();
    return result;
}

}  // namespace ww::gpu
