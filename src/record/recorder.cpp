#include "record/recorder.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "capture/limits.hpp"
#include "compile/ptxas.hpp"
#include "compile/toolkit.hpp"
#include "gpu/runner.hpp"
#include "record/gallery.hpp"

namespace ww {
namespace {

/// The GPU to use, or nothing for the simulator.
std::optional<gpu::Gpu> choose_gpu(const Request& request) {
    const bool describes_model = !request.device.empty() || request.sms || request.blocks_per_sm;
    if (request.backend == Backend::gpu && describes_model) {
        reject(
            "--device, --sms and --blocks-per-sm describe a simulated GPU. To choose a real one, use --gpu "
            "NUMBER.");
    }
    if (request.backend == Backend::sim || describes_model) return std::nullopt;
    try {
        std::optional<gpu::Gpu> gpu(std::in_place, request.gpu.value_or(0));
        if (request.backend == Backend::automatic) log::info("measuring on {}", gpu->device().name);
        return gpu;
    } catch (const InputError&) {
        throw;
    } catch (const Error& error) {
        if (request.backend == Backend::gpu || request.gpu) fail("{}. --backend sim needs no GPU.", error.what());
        log::info("simulating, because {}", error.what());
        return std::nullopt;
    }
}

Capture make_capture(const Request& request, const Target& target, const PreparedKernel& prepared,
                     const Device& device, Launch launch) {
    launch.kernel = prepared.signature().name;
    launch.definition = prepared.signature().definition;
    launch.lesson = target.header.lesson;
    launch.arguments = prepared.plan().scalars;
    if (request.as_written) {
        launch.arguments += launch.arguments.empty() ? "(unoptimized)" : "  (unoptimized)";
        launch.notes.emplace_back(
            "compiled as written, without optimization: its times are not those of a normal build");
    }
    Capture capture{.device = device, .command = command_for(request), .sources = prepared.compiled().sources};
    capture.launches.push_back(std::move(launch));
    return capture;
}

Capture simulate(const Request& request, const Target& target, sim::Settings settings) {
    const sim::Profile profile = profile_for(request);
    const PreparedKernel prepared(request, target, profile.device);
    const std::optional<uint32_t> registers = prepared.registers(profile.device.architecture);
    settings.registers = registers.value_or(settings.registers);
    // About ten seconds' work. Counting instructions, not seconds, keeps the result the same on every machine.
    settings.instruction_budget = request.whole ? UINT64_MAX : 400'000'000;
    if (request.whole) settings.most_warps = limits::kWarps;
    Launch launch = sim::run_job(profile, prepared.job(), settings).launch;
    if (!registers)
        launch.notes.push_back(
            fmt::format("without ptxas to count them, {} registers a thread are assumed", settings.registers));
    Capture capture = make_capture(request, target, prepared, profile.device, std::move(launch));
    capture.origin = Origin::simulated;
    return capture;
}

}  // namespace

PreparedKernel::PreparedKernel(const Request& request, const Target& target, const Device& device)
    : compiled_(compile_target(target, request, device.architecture)),
      signature_(signature_of(compiled_.module, compiled_.kernel(), compiled_.sources)),
      plan_(make_plan(request, target.header, signature_, device)),
      job_{.module = &compiled_.module,
           .kernel = &compiled_.kernel(),
           .files = compiled_.files,
           .shape = plan_.shape,
           .arguments = plan_.arguments,
           .probes = request.probes,
           .repeats = request.repeats,
           .timeout = std::chrono::duration<double>(request.timeout_seconds)} {}

std::optional<uint32_t> PreparedKernel::registers(uint32_t architecture) const {
    if (const auto noted = gallery::noted_registers(compiled_.text, architecture)) return noted;
    if (!compile::toolkit_program("ptxas")) return std::nullopt;
    const compile::RegisterCounts counts =
        compile::assemble(compiled_.text, std::max(architecture, compiled_.module.architecture));
    const auto found = counts.find(compiled_.kernel().name);
    return found == counts.end() ? std::nullopt : std::optional(found->second);
}

sim::Profile profile_for(const Request& request) {
    const bool resized = request.sms || request.blocks_per_sm;
    sim::Profile profile = sim::load_profile(request.device.empty() ? (resized ? "toy" : "h100") : request.device);
    Device& device = profile.device;
    device.sm_count = request.sms.value_or(device.sm_count);
    device.max_blocks_per_sm = request.blocks_per_sm.value_or(device.max_blocks_per_sm);
    if (resized)
        device.name += fmt::format(" with {} of {}", counted(device.sm_count, "SM"),
                                   counted(device.max_blocks_per_sm, "block"));
    return profile;
}

Capture record(const Request& request, const sim::Settings& settings) {
    const Target target = open_target(request);
    const std::optional<gpu::Gpu> gpu = choose_gpu(request);
    if (!gpu) return simulate(request, target, settings);
    const PreparedKernel prepared(request, target, gpu->device());
    return make_capture(request, target, prepared, gpu->device(), gpu::run_job(*gpu, prepared.job()).launch);
}

}  // namespace ww
