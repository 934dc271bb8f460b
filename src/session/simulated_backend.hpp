#pragma once

#include <map>

#include "compile/ptxas.hpp"
#include "session/backend.hpp"
#include "session/simulated_function.hpp"
#include "sim/simulator.hpp"

namespace ww::session {

/// The simulator. Work is done when it is asked for, so every stream is always idle.
class SimulatedBackend final : public Backend {
public:
    /// Settings::code serves for a kernel whose own cannot be counted.
    SimulatedBackend(sim::Profile profile, sim::Settings settings);

    /// For what only a simulated device lets its client see or do.
    sim::Simulator& simulator() { return simulator_; }
    std::unique_ptr<SimulatedFunction> load_function(const Kernel& kernel);
    const sim::DeviceLimits& limits() const { return simulator_.limits(); }
    void set_limits(const sim::DeviceLimits& limits) { simulator_.set_limits(limits); }
    /// As Simulator::reset.
    void reset() { simulator_.reset(); }
    /// As Simulator::become. Its functions must be loaded again.
    void become(sim::Profile profile, sim::Settings settings);

    const Device& device() const override { return simulator_.profile().device; }
    bool is_exact() const override { return true; }
    std::unique_ptr<Function> load(const Kernel& kernel) override { return load_function(kernel); }
    uint64_t free_memory() const override;
    uint64_t allocate(uint64_t bytes, const Message& purpose) override;
    void release(uint64_t address) noexcept override { memory_.release(address); }
    void upload(uint64_t to, std::span<const std::byte> bytes) override;
    void download(uint64_t from, std::span<std::byte> bytes) override;
    void copy(uint64_t to, uint64_t from, uint64_t bytes, Stream stream) override;
    void clear(uint64_t start, uint64_t bytes, Stream stream) override;
    std::vector<Allocation> reachable_memory(const Call& call) override {
        return simulator_.allocations(*call.job.module);
    }
    void inspect_with(sim::Inspector* inspector) override { settings_.inspector = inspector; }
    Nanoseconds launch(const Call& call) override;
    std::unique_ptr<Tracer> trace(const Call& call, Nanoseconds plain_time) override;
    void synchronize() override {}

private:
    class Run;

    /// Per thread, as ptxas counts them; nothing if that takes a toolkit and there is none.
    std::optional<uint32_t> count_registers(const Kernel& kernel);
    sim::Settings settings_for(const Call& call);
    std::span<std::byte> bytes_at(uint64_t address, uint64_t size) const;

    sim::Simulator simulator_;
    sim::GlobalMemory& memory_ = simulator_.memory();
    sim::Settings settings_;
    std::map<const ptx::Module*, compile::RegisterCounts> registers_;
    std::map<const ptx::Function*, sim::MachineCode> code_;
};

}  // namespace ww::session
