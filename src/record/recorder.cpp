#include "record/recorder.hpp"

#include "gpu/runner.hpp"

namespace ww {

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

Capture record(const Request& request) {
    const Target target = open_target(request);
    const gpu::Gpu gpu(request.gpu);
    const PreparedKernel prepared(request, target, gpu.device());
    Launch launch = gpu::run_job(gpu, prepared.job()).launch;
    launch.kernel = prepared.signature().name;
    launch.definition = prepared.signature().definition;
    launch.lesson = target.header.lesson;
    launch.arguments = prepared.plan().scalars;
    Capture capture{.device = gpu.device(), .command = command_for(request), .sources = prepared.compiled().sources};
    capture.launches.push_back(std::move(launch));
    return capture;
}

}  // namespace ww
