#include "session/simulated_backend.hpp"

#include <algorithm>
#include <stdexcept>

#include "capture/note.hpp"
#include "compile/toolkit.hpp"
#include "kernel/barriers.hpp"
#include "session/survey.hpp"
#include "target/gallery.hpp"

namespace ww::session {

class SimulatedBackend::Run final : public Tracer {
public:
    Run(SimulatedBackend& backend, const Call& call) : backend_(backend), call_(call) {}

    void arm() override {}

    Nanoseconds run() override {
        launch_ = backend_.simulator_.launch(call_.job, call_.parameters, backend_.settings_for(call_));
        return launch_.plain_time.known() ? launch_.plain_time.median() : Nanoseconds{};
    }

    bool thin_out() override { return false; }

    Launch take() override {
        if (dynamic_cast<const SimulatedFunction&>(call_.function).registers_are_assumed())
            launch_.notes.push_back(note("note.registers-assumed", launch_.plain.registers));
        return std::move(launch_);
    }

private:
    SimulatedBackend& backend_;
    const Call& call_;
    Launch launch_;
};

SimulatedBackend::SimulatedBackend(sim::Profile profile, sim::Settings settings)
    : simulator_(std::move(profile)), settings_(std::move(settings)) {}

void SimulatedBackend::become(sim::Profile profile, sim::Settings settings) {
    if (profile.device.architecture != device().architecture) registers_.clear();
    simulator_.become(std::move(profile));
    settings_ = std::move(settings);
    code_.clear();
}

std::optional<uint32_t> SimulatedBackend::count_registers(const Kernel& kernel) {
    const uint32_t architecture = device().architecture;
    if (const auto noted = gallery::noted_registers(kernel.text, architecture)) return noted;
    if (kernel.text.empty() || !compile::toolkit_program("ptxas")) return std::nullopt;
    if (!registers_.contains(kernel.module))
        registers_[kernel.module] =
            compile::assemble(std::string(kernel.text), std::max(architecture, kernel.module->architecture));
    const compile::RegisterCounts& counts = registers_[kernel.module];
    const auto found = counts.find(kernel.code->name);
    return found == counts.end() ? std::nullopt : std::optional(std::max(found->second, 1U));
}

std::unique_ptr<SimulatedFunction> SimulatedBackend::load_function(const Kernel& kernel) {
    const std::optional<uint32_t> registers = count_registers(kernel);
    const Resources resources{.registers = registers.value_or(settings_.code.registers),
                              .static_shared = simulator_.static_shared(
                                  {.module = kernel.module, .kernel = kernel.code, .files = kernel.files}),
                              .barriers = barriers_of(*kernel.module, *kernel.code)};
    return std::make_unique<SimulatedFunction>(device(), resources, !registers);
}

uint64_t SimulatedBackend::free_memory() const {
    return device().memory - std::min(device().memory, memory_.used());
}

uint64_t SimulatedBackend::allocate(uint64_t bytes, const Message& purpose) {
    return memory_.allocate(bytes, purpose);
}

std::span<std::byte> SimulatedBackend::bytes_at(uint64_t address, uint64_t size) const {
    std::byte* const start = memory_.find(address, size);
    if (start == nullptr) throw std::out_of_range("a copy leaves its allocation");
    return {start, size};
}

void SimulatedBackend::upload(uint64_t to, std::span<const std::byte> bytes) {
    std::ranges::copy(bytes, bytes_at(to, bytes.size()).begin());
}

void SimulatedBackend::download(uint64_t from, std::span<std::byte> bytes) {
    std::ranges::copy(bytes_at(from, bytes.size()), bytes.begin());
}

void SimulatedBackend::copy(uint64_t to, uint64_t from, uint64_t bytes, Stream /*stream*/) {
    upload(to, bytes_at(from, bytes));
}

void SimulatedBackend::clear(uint64_t start, uint64_t bytes, Stream /*stream*/) {
    std::ranges::fill(bytes_at(start, bytes), std::byte{});
}

sim::Settings SimulatedBackend::settings_for(const Call& call) {
    sim::Settings settings = settings_;
    if (!code_.contains(call.kernel.code))
        code_[call.kernel.code] = machine_code_of(call.kernel, device(), call.function.resources().registers);
    settings.code = code_[call.kernel.code];
    settings.carveout = call.function.resources().carveout;
    settings.finish_grid = settings.finish_grid || call.owner == Owner::program || call.job.keep_outputs;
    // A few seconds' work.
    constexpr uint64_t kSurveyParts = 16;
    if (!settings.finish_grid && !settings.repeats_first_blocks && !call.job.cooperative)
        settings.survey = [this, &call] {
            return survey(*this, call, simulator_.profile(),
                          std::min<uint64_t>(settings_.instruction_budget, INT32_MAX) / kSurveyParts);
        };
    return settings;
}

Nanoseconds SimulatedBackend::launch(const Call& call) {
    return simulator_.run(call.job, call.parameters, settings_for(call));
}

std::unique_ptr<Tracer> SimulatedBackend::trace(const Call& call, Nanoseconds /*plain_time*/) {
    return std::make_unique<Run>(*this, call);
}

}  // namespace ww::session
