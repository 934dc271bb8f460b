// The device behind the runtime of shims/sim. Every launch goes to the session.

#include <cstdio>
#include <cstdlib>

#include "base/log.hpp"
#include "kernel/legality.hpp"
#include "runtime/program.hpp"
#include "runtime/simulated_errors.hpp"
#include "runtime/simulated_kernel.hpp"
#include "runtime/simulated_memory.hpp"
#include "session/simulator_options.hpp"
#include "sim/progress.hpp"

namespace ww::runtime {
namespace {

using bridge::Outcome;

Outcome outcome_of(session::Refusal::Limit limit) {
    switch (limit) {
        case session::Refusal::Limit::shape: return Outcome::invalid_shape;
        case session::Refusal::Limit::registers: return Outcome::too_many_registers;
        case session::Refusal::Limit::resident_blocks: return Outcome::too_many_blocks;
        case session::Refusal::Limit::other: break;
    }
    return Outcome::invalid_value;
}

Outcome outcome_of(KernelFault::Kind kind) {
    switch (kind) {
        case KernelFault::Kind::bad_address: return Outcome::bad_address;
        case KernelFault::Kind::misaligned: return Outcome::misaligned;
        case KernelFault::Kind::assertion: return Outcome::assertion;
        case KernelFault::Kind::other: break;
    }
    return Outcome::fault;
}

template <class Number>
int whole(Number value) {
    return static_cast<int>(value);
}

bridge::DeviceFacts facts_of(const sim::Profile& profile, uint64_t free_memory) {
    const Device& device = profile.device;
    return {device.name.c_str(),
            whole(device.architecture),
            whole(device.sm_count),
            whole(device.max_blocks_per_sm),
            whole(device.max_threads_per_sm),
            whole(device.registers_per_sm),
            whole(device.shared_per_sm),
            whole(device.shared_per_block),
            whole(device.shared_per_block_opt_in),
            whole(device.shared_reserved_per_block),
            whole(device.shared_unit()),
            whole(device.clock_ghz * 1e6),
            whole(profile.speeds.l2_bytes),
            whole(profile.memory_bus_bits),
            whole(profile.speeds.f64_issue / profile.speeds.f32_issue),
            device.bandwidth_gbs,
            device.memory,
            free_memory};
}

class Simulation final : public Client<bridge::SimulatedGpu> {
public:
    void add_variable(const void* module, const void* symbol, const char* name) override {
        guarded(mutex, [&] { variables_[symbol] = {module, name}; });
    }

    bridge::Span variable(const void* symbol) override {
        return guarded(mutex, [&] {
            const auto found = variables_.find(symbol);
            const ptx::Module* module =
                found == variables_.end() ? nullptr : program.code().module(found->second.first);
            return module == nullptr ? bridge::Span{} : memory_.variable(*module, found->second.second);
        });
    }

    const char* error_name(int status) override {
        return guarded(mutex, [&] { return error_words().name(status); });
    }

    const char* error_string(int status) override {
        return guarded(mutex, [&] { return error_words().string(status); });
    }

    bridge::DeviceFacts device() override {
        return guarded(mutex, [&] { return facts_of(backend_.simulator().profile(), backend_.free_memory()); });
    }

    bridge::Limits limits() override {
        return guarded(mutex, [&] {
            const sim::DeviceLimits& now = backend_.limits();
            return bridge::Limits{now.stack, now.printf_fifo, now.heap};
        });
    }

    void set_limits(const bridge::Limits& next) override {
        guarded(mutex, [&] { backend_.set_limits({next.stack, next.printf_fifo, next.heap}); });
    }

    bool is_kernel(const void* function) override {
        return guarded(mutex, [&] { return program.code().kernel(function) != nullptr; });
    }

    bridge::KernelFacts kernel(const void* function) override {
        return guarded(mutex, [&] { return loaded(function).facts(); });
    }

    int blocks_per_sm(const void* function, int threads, size_t shared) override {
        return guarded(
            mutex, [&] { return whole(loaded(function).blocks_per_sm(static_cast<uint32_t>(threads), shared)); });
    }

    void set_shared_limit(const void* function, size_t bytes) override {
        guarded(mutex, [&] { loaded(function).function().set_shared_limit(static_cast<uint32_t>(bytes)); });
    }

    void set_carveout(const void* function, uint32_t percent) override {
        guarded(mutex, [&] { loaded(function).function().set_carveout(percent); });
    }

    void* allocate(size_t bytes, bridge::MemoryKind kind) override {
        return guarded(mutex, [&] { return memory_.allocate(bytes, kind); });
    }

    bool register_memory(bridge::Span span) override {
        return guarded(mutex, [&] { return memory_.register_memory(span); });
    }

    bool release(void* start) override {
        return guarded(mutex, [&] { return memory_.release(start); });
    }

    bridge::Region region_of(const void* pointer) override {
        return guarded(mutex, [&] { return memory_.region_of(pointer); });
    }

    void copy(bridge::Pitched to, bridge::Pitched from, bridge::Extent extent) override {
        guarded(mutex, [&] { spend(memory_.copy(to, from, extent)); });
    }

    void fill(bridge::Pitched to, bridge::Extent extent, uint32_t value, size_t value_bytes) override {
        guarded(mutex,
                [&] { spend(memory_.fill(to, extent, std::as_bytes(std::span(&value, 1)).first(value_bytes))); });
    }

    Outcome check(const bridge::LaunchCall& call) override {
        return guarded(mutex, [&] {
            const SimulatedKernel& found = loaded(call.function);
            const LaunchShape shape = shape_of(call);
            const auto problem = launch_problem(backend_.device(), shape, *found.kernel().code,
                                                found.function().resources(), found.function().shared_limit());
            if (!problem) return Outcome::success;
            session_.was_refused(found.kernel(), shape, *problem);
            return shape_problem(backend_.device(), shape) ? Outcome::invalid_shape : Outcome::invalid_value;
        });
    }

    Outcome launch(const bridge::LaunchCall& call) override {
        return guarded(mutex, [&] {
            if (call.in_clusters) {
                log::error(say("program.no-clusters",
                               "the simulator does not model clusters. On a GPU, --backend gpu can run this."));
                return Outcome::not_supported;
            }
            print();
            const SimulatedKernel& found = loaded(call.function);
            return run(program.make_call(found.kernel(), found.function(), call));
        });
    }

    void flush() override {
        guarded(mutex, [&] { print(); });
    }

    double milliseconds() override {
        return guarded(mutex, [&] { return clock_.count / 1e6; });
    }

    void reset() override {
        guarded(mutex, [&] { memory_.reset(); });
    }

    /// A GPU would lose what is still unprinted. Showing it, with a finding that says so, teaches more.
    void at_exit() { print(); }

private:
    sim::Settings settings() {
        return simulator_settings(program.request(), {.on_progress =
                                                          [this](uint64_t blocks, uint64_t instructions) {
                                                              progress_.lock()->show(blocks, instructions);
                                                          },
                                                      .on_print =
                                                          [this](std::string_view text) {
                                                              printed_ += text;
                                                              program.host().kernel_printed();
                                                          }});
    }

    static const ErrorWords& error_words() {
        static const ErrorWords words;
        return words;
    }

    const SimulatedKernel& loaded(const void* function) {
        return kernels_.try_emplace(function, *program.code().kernel(function), backend_).first->second;
    }

    Outcome run(const session::Call& call) {
        memory_.name_buffers(call);
        try {
            const auto progress = std::make_shared<sim::Progress>(call.job.shape.blocks());
            progress_ = progress;
            spend(session_.launch(call));
            return Outcome::success;
        } catch (const session::Refusal& refusal) {
            session_.was_refused(call.kernel, call.job.shape, refusal.message());
            return outcome_of(refusal.limit);
        } catch (const KernelFault& fault) {
            log::warn(say("program.kernel-stopped", "{kernel} was stopped: {fault}", call.kernel.signature.name,
                          fault.message()));
            return outcome_of(fault.kind);
        } catch (const Error& error) {
            print();
            fail_in(call.kernel, error);
        }
    }

    void spend(Nanoseconds time) { clock_ = clock_ + time; }

    void print() {
        std::fwrite(printed_.data(), 1, printed_.size(), stdout);
        printed_.clear();
    }

    session::SimulatedBackend backend_{profile_for(program.request()), settings()};
    session::Session session_ = program.open_session(backend_);
    SimulatedMemory memory_{backend_};
    std::map<const void*, std::pair<const void*, std::string>> variables_;  ///< each symbol's module and name
    std::map<const void*, SimulatedKernel> kernels_;
    std::weak_ptr<sim::Progress> progress_;  ///< of the launch that is running
    std::string printed_;
    Nanoseconds clock_;
};

}  // namespace
}  // namespace ww::runtime

extern "C" [[gnu::visibility("default")]] ww::bridge::SimulatedGpu* ww_simulated_gpu() {
    static auto* const simulation = ww::runtime::make_client<ww::runtime::Simulation>();
    std::atexit([] { simulation->at_exit(); });
    return simulation;
}
