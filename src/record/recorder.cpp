#include "record/recorder.hpp"

#include "base/diverted_stdout.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "plan/outputs.hpp"
#include "record/attach.hpp"
#include "record/debug_builder.hpp"
#include "record/lone_launch.hpp"
#include "record/prepared_kernel.hpp"
#include "record/program.hpp"
#include "record/wrong_outputs.hpp"
#include "session/effects.hpp"
#include "session/gpu_backend.hpp"
#include "session/session.hpp"
#include "session/simulated_backend.hpp"

namespace ww {
namespace {

/// The GPU to use, or nothing for the simulator.
std::optional<Device> choose_gpu(const Request& request, bool is_built) {
    const bool describes_model = !request.device.empty() || request.sms || request.blocks_per_sm;
    if (request.backend == Backend::gpu && describes_model) {
        reject(say("record.model-on-gpu",
                   "--device, --sms and --blocks-per-sm describe a simulated GPU. To choose a real one, use --gpu "
                   "NUMBER."));
    }
    if (request.backend == Backend::sim || describes_model) {
        if (is_built) refuse_without_gpu(request, say("record.simulator-chosen", "the simulator was asked for"));
        return std::nullopt;
    }
    try {
        Device device = gpu::usable_device(request.gpu.value_or(0));
        if (request.backend == Backend::automatic)
            log::info(say("record.measuring", "measuring on {device}", device.name));
        return device;
    } catch (const InputError&) {
        throw;
    } catch (const Error& error) {
        if (is_built) refuse_without_gpu(request, error.message());
        if (request.backend == Backend::gpu || request.gpu)
            fail(say("record.needs-gpu", "{cause}. --backend sim needs no GPU.", error.message()));
        log::info(say("record.simulating", "simulating, because {cause}", error.message()));
        return std::nullopt;
    }
}

std::unique_ptr<session::Backend> open_backend(const Request& request, Origin origin,
                                               const sim::Settings& settings) {
    if (origin == Origin::measured) return std::make_unique<session::GpuBackend>(request.gpu.value_or(0));
    return std::make_unique<session::SimulatedBackend>(profile_for(request), simulator_settings(request, settings));
}

Capture record_kernel(const Request& request, const Target& target, Capture capture,
                      const sim::Settings& settings) {
    DebugBuilder debug(request, target, capture.device);
    const PreparedKernel prepared(request, target, capture.device);
    const OutputFiles files(request, prepared.plan());
    capture.sources = prepared.compiled().sources;

    const std::unique_ptr<session::Backend> backend = open_backend(request, capture.origin, settings);
    const LoneLaunch launch(*backend, prepared);
    session::CaptureSink sink(capture);
    session::Session session(*backend, sink,
                             {.device = capture.device,
                              .sources = capture.sources,
                              .lesson = target.header.lesson,
                              .as_written = request.as_written && target.kind != Target::Kind::ptx,
                              .debug_build = [&] { return debug.take(); }});
    try {
        // A GPU's driver knows of no place for what a kernel prints but stdout.
        std::optional<DivertedStdout> diverted;
        if (!backend->is_exact() && session::may_print(prepared.kernel()) &&
            (request.stdout_is_taken || !settings.on_print))
            diverted.emplace(settings.on_print ? DivertedStdout::To::errors : DivertedStdout::To::nowhere);
        session.launch(launch.call());
    } catch (const KernelFault& fault) {
        throw StoppedKernel(fault, capture);
    }

    if (files.empty()) return capture;
    if (capture.origin == Origin::simulated && settings.interrupted != nullptr && *settings.interrupted)
        fail(say("record.interrupted",
                 "interrupted, so the outputs are not complete and were neither saved nor compared"));
    const Outputs outputs = launch.outputs();
    files.write(outputs);
    check_expectations(files, outputs, launch.call().parameters, capture);
    return capture;
}

}  // namespace

Capture outline_for(const Request& request, bool is_built) {
    if (request.overlap && request.probes.level > ProbeLevel::schedule)
        reject(say("record.overlap-and-probes",
                   "--overlap records “schedule” probes only. Leave it out to see inside the launches."));
    const std::optional<Device> gpu = choose_gpu(request, is_built);
    return {.origin = gpu ? Origin::measured : Origin::simulated,
            .device = gpu ? *gpu : profile_for(request).device};
}

Capture record(const Request& request, const sim::Settings& settings) {
    const Target target = open_target(request);
    if (target.header.overlap && !request.overlap && !request.probes.level) {
        Request overlapped = request;
        overlapped.overlap = true;
        return record(overlapped, settings);
    }
    const bool is_built = target.kind == Target::Kind::executable;
    Capture outline = outline_for(request, is_built);
    outline.command = command_for(request);
    outline.sources = target.source_files();
    if (target.kind == Target::Kind::script) return record_script(request, std::move(outline));
    if (!request.python.empty())
        reject(say("record.python-needs-script", "--python is for a target whose name ends in .py"));
    if (is_built) return record_executable(request, std::move(outline));
    return target.makes_its_own_launches() ? record_program(request, target, std::move(outline))
                                           : record_kernel(request, target, std::move(outline), settings);
}

}  // namespace ww
