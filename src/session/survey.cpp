#include "session/survey.hpp"

#include "base/log.hpp"
#include "capture/note.hpp"
#include "compile/ptxas.hpp"
#include "compile/toolkit.hpp"
#include "replay/survey.hpp"
#include "target/gallery.hpp"

namespace ww::session {

sim::MachineCode machine_code_of(const Kernel& kernel, const Device& device, uint32_t registers) {
    if (kernel.text.empty() || gallery::noted_registers(kernel.text, device.architecture) ||
        !compile::toolkit_program("ptxas"))
        return {registers};
    const auto [stores, loads] = compile::spills_of(
        std::string(kernel.text), std::max(device.architecture, kernel.module->architecture), kernel.code->name);
    return {registers, stores, loads};
}

Workload survey(Backend& backend, const Call& call, const sim::Profile& profile, uint64_t most_instructions) try {
    Resources resources = call.function.resources();
    resources.blocks_per_sm = std::max(call.function.blocks_per_sm(call.job.shape), 1U);
    // Only a kernel with a stack can have spilled, and on a GPU ptxas would not otherwise be run.
    const sim::MachineCode code = backend.is_exact() || resources.local_bytes > 0
                                      ? machine_code_of(call.kernel, backend.device(), resources.registers)
                                      : sim::MachineCode{resources.registers};
    Workload workload = replay::survey(
        {call.job, call.parameters, backend.device(), backend.reachable_memory(call),
         [&](uint64_t from, std::span<std::byte> bytes) { backend.download(from, bytes); }, most_instructions},
        profile, resources, code);
    if (!workload.known()) workload.why_none = note("workload.no-block");
    return workload;
} catch (const Error& error) {
    log::debug("no survey: {}", error.what());
    return {.why_none = note("workload.cannot-simulate")};
}

}  // namespace ww::session
