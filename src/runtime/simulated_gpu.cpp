// The device behind the runtime of shims/sim. Every launch goes to the session.

#include <cstdio>
#include <cstdlib>

#include "base/log.hpp"
#include "base/signals.hpp"
#include "capture/note.hpp"
#include "kernel/legality.hpp"
#include "runtime/descriptors.hpp"
#include "runtime/device_code.hpp"
#include "runtime/guest.hpp"
#include "runtime/host_libraries.hpp"
#include "runtime/program.hpp"
#include "runtime/simulated_errors.hpp"
#include "runtime/simulated_kernel.hpp"
#include "runtime/simulated_memory.hpp"
#include "runtime/simulated_timeline.hpp"
#include "session/simulator_options.hpp"
#include "sim/progress.hpp"

namespace ww::runtime {
namespace {

using bridge::Outcome;

constexpr uint32_t kMostPortableCluster = 8;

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

bool is_handled(int signal) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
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

uint64_t bytes_in(bridge::Extent extent) { return extent.width * extent.height * extent.depth; }

class Simulation final : public bridge::SimulatedGpu {
public:
    Simulation() {
        rejoin_with([this](const std::function<void()>& replace) { guarded(mutex_, [&] { rejoin(replace); }); });
    }

    void add_module(const void* module, const void* image) override {
        guarded(mutex_, [&] { code_.add_module(module, image); });
    }

    void add_kernel(const void* module, const void* function, const char* name) override {
        guarded(mutex_, [&] { code_.add_kernel(module, function, name); });
    }

    void add_variable(const void* module, const void* symbol, const char* name) override {
        guarded(mutex_, [&] { variables_[symbol] = {module, name}; });
    }

    bridge::Span variable(const void* symbol) override {
        return guarded(mutex_, [&] {
            const auto found = variables_.find(symbol);
            const ptx::Module* module = found == variables_.end() ? nullptr : code_.module(found->second.first);
            return module == nullptr ? bridge::Span{} : memory_.variable(*module, found->second.second);
        });
    }

    const char* error_name(int status) override {
        return guarded(mutex_, [&] { return error_words().name(status); });
    }

    const char* error_string(int status) override {
        return guarded(mutex_, [&] { return error_words().string(status); });
    }

    bridge::DeviceFacts device() override {
        return guarded(mutex_, [&] { return facts_of(backend_.simulator().profile(), backend_.free_memory()); });
    }

    bridge::Limits limits() override {
        return guarded(mutex_, [&] {
            const sim::DeviceLimits& now = backend_.limits();
            return bridge::Limits{now.stack, now.printf_fifo, now.heap};
        });
    }

    void set_limits(const bridge::Limits& next) override {
        guarded(mutex_, [&] { backend_.set_limits({next.stack, next.printf_fifo, next.heap}); });
    }

    bool is_kernel(const void* function) override {
        return guarded(mutex_, [&] { return code_.kernel(function) != nullptr; });
    }

    bridge::KernelFacts kernel(const void* function) override {
        return guarded(mutex_, [&] { return loaded(function).facts(); });
    }

    int blocks_per_sm(const void* function, int threads, size_t shared) override {
        return guarded(
            mutex_, [&] { return whole(loaded(function).blocks_per_sm(static_cast<uint32_t>(threads), shared)); });
    }

    void set_shared_limit(const void* function, size_t bytes) override {
        guarded(mutex_, [&] { attributes_[function].shared_limit = static_cast<uint32_t>(bytes); });
    }

    void set_carveout(const void* function, uint32_t percent) override {
        guarded(mutex_, [&] { attributes_[function].carveout = percent; });
    }

    void* allocate(size_t bytes, bridge::MemoryKind kind) override {
        return guarded(mutex_, [&] { return memory_.allocate(bytes, kind); });
    }

    bool register_memory(bridge::Span span) override {
        return guarded(mutex_, [&] { return memory_.register_memory(span); });
    }

    bool release(void* start) override {
        return guarded(mutex_, [&] { return memory_.release(start); });
    }

    bridge::Region region_of(const void* pointer) override {
        return guarded(mutex_, [&] { return memory_.region_of(pointer); });
    }

    void copy(bridge::Pitched to, bridge::Pitched from, bridge::Extent extent) override {
        guarded(mutex_, [&] {
            memory_.copy(to, from, extent);
            timeline_->copy(memory_.region_of(to.start).kind, memory_.region_of(from.start).kind, bytes_in(extent));
        });
    }

    void fill(bridge::Pitched to, bridge::Extent extent, uint32_t value, size_t value_bytes) override {
        guarded(mutex_, [&] {
            memory_.fill(to, extent, std::as_bytes(std::span(&value, 1)).first(value_bytes));
            timeline_->fill(bytes_in(extent));
        });
    }

    uint64_t add_texture(const bridge::TextureFacts& facts) override {
        return guarded(mutex_,
                       [&] { return textures_.emplace(++latest_texture_, texture_from(facts)).first->first; });
    }
    void forget_texture(uint64_t handle) override {
        guarded(mutex_, [&] { textures_.erase(handle); });
    }
    bool encode_tensor_map(void* map, const bridge::TensorFacts& facts) override {
        return runtime::encode_tensor_map(map, facts);
    }
    bool multiply(const bridge::Gemm& gemm) override {
        return guarded(mutex_, [&] {
            program_.activity().miss_work();
            return multiply_on_host(gemm, memory_);
        });
    }
    void* curand_function(const char* name) override {
        return guarded(mutex_, [&] { return runtime::curand_function(name); });
    }
    void lacks(const char* name) override {
        guarded(mutex_, [&] {
            print();
            fail(say("program.lacks",
                     "the program has come to {name}, which the simulator does not provide. On a GPU, --backend "
                     "gpu can run it.",
                     std::string(name)));
        });
    }

    void refuses(const char* name) override {
        guarded(mutex_, [&] {
            if (refused_.insert(name).second)
                log::warn(say("program.refused-call", "the simulator does not provide {name}, so that call fails",
                              std::string(name)));
        });
    }

    Outcome check(const bridge::LaunchCall& call) override {
        return guarded(mutex_, [&] {
            const SimulatedKernel& found = loaded(call.function);
            const LaunchShape shape = shape_of(found.kernel(), call);
            const auto problem = launch_problem(backend_.device(), shape, *found.kernel().code,
                                                found.function().resources(), found.function().shared_limit());
            if (!problem) return Outcome::success;
            session_->was_refused(found.kernel(), shape, *problem);
            return shape_problem(backend_.device(), shape) ? Outcome::invalid_shape : Outcome::invalid_value;
        });
    }

    Outcome launch(const bridge::LaunchCall& call) override {
        return guarded(mutex_,
                       [&]() -> std::optional<Outcome> {
                           print();
                           const SimulatedKernel& found = loaded(call.function);
                           session::Call made = program_.make_call(found.kernel(), found.function(), call);
                           made.job.textures = &textures_;
                           if (made.job.shape.cluster.volume() > kMostPortableCluster && !call.may_be_unportable) {
                               session_->was_refused(made.kernel, made.job.shape, note("refused.portable-cluster"));
                               return Outcome::invalid_cluster;
                           }
                           const Outcome outcome = run_unless_stopped(made);
                           if (program_.has_recorded_enough()) {
                               print();
                               program_.stop();
                           }
                           return outcome;
                       })
            .value_or(Outcome::fault);
    }

    bool recovers() override {
        if (is_guest()) guarded(mutex_, [&] { session_->reset(); });
        return is_guest();
    }

    void flush() override {
        guarded(mutex_, [&] { print(); });
    }

    bridge::Timeline& timeline() override { return *timeline_; }

    void reset() override {
        guarded(mutex_, [&] {
            memory_.reset();
            textures_.clear();
        });
    }

    /// A GPU would lose what is still unprinted. Showing it, with a finding that says so, teaches more.
    void at_exit() { print(); }

private:
    /// What the program has set for a kernel.
    struct Attributes {
        std::optional<uint32_t> shared_limit;
        std::optional<uint32_t> carveout;
    };

    std::unique_ptr<SimulatedTimeline> new_timeline() {
        return std::make_unique<SimulatedTimeline>(backend_.simulator().profile(), program_.activity());
    }

    void rejoin(const std::function<void()>& replace) {
        print();
        kernels_.clear();
        timeline_.reset();
        session_.reset();
        replace();
        code_.forget_sources();
        backend_.become(profile_for(program_.request()), settings());
        session_ = program_.open_session(backend_);
        timeline_ = new_timeline();
    }

    sim::Settings settings() {
        return simulator_settings(program_.request(), {.interrupted = &stop_requested(),
                                                       .on_progress =
                                                           [this](uint64_t blocks, uint64_t instructions) {
                                                               progress_.lock()->show(blocks, instructions);
                                                           },
                                                       .on_print =
                                                           [this](std::string_view text) {
                                                               printed_ += text;
                                                               program_.host().kernel_printed();
                                                           }});
    }

    static const ErrorWords& error_words() {
        static const ErrorWords words;
        return words;
    }

    const SimulatedKernel& loaded(const void* function) {
        const SimulatedKernel& kernel =
            kernels_.try_emplace(function, *code_.kernel(function), backend_).first->second;
        const auto& [shared_limit, carveout] = attributes_[function];
        if (shared_limit)
            kernel.function().set_shared_limit(std::min(*shared_limit, backend_.device().shared_per_block_opt_in));
        if (carveout) kernel.function().set_carveout(*carveout);
        return kernel;
    }

    /// A request to stop ends the launch early, and the program once the blocks that had finished are saved. A
    /// program with a handler of its own hears of it as usual, and an interpreter once the launch has been cut
    /// short.
    Outcome run_unless_stopped(session::Call& call) {
        std::optional<DeferredSignals> deferred;
        if (is_guest()) {
            deferred.emplace(std::initializer_list<int>{SIGINT});
        } else if (!is_handled(SIGINT) && !is_handled(SIGTERM) && !is_handled(SIGHUP)) {
            deferred.emplace(std::initializer_list<int>{SIGINT, SIGTERM, SIGHUP});
        }
        const Outcome outcome = run(call);
        if (!stop_requested()) return outcome;
        print();
        std::fflush(nullptr);
        if (!is_guest()) end_as_requested();
        deferred.reset();
        start_next_work();
        std::raise(SIGINT);
        return Outcome::success;
    }

    Outcome run(session::Call& call) {
        memory_.name_buffers(call);
        try {
            const auto progress = std::make_shared<sim::Progress>(call.job.shape.blocks());
            progress_ = progress;
            launch_on_timeline(call);
            return Outcome::success;
        } catch (const session::Refusal& refusal) {
            session_->was_refused(call.kernel, call.job.shape, refusal.message());
            return refusal.message().id().ends_with("-cluster") ? Outcome::invalid_cluster
                                                                : outcome_of(refusal.limit);
        } catch (const KernelFault& fault) {
            log::warn(say("program.kernel-stopped", "{kernel} was stopped: {fault}", call.kernel.signature.name,
                          fault.message()));
            return outcome_of(fault.kind);
        } catch (const Error& error) {
            if (stop_requested()) return Outcome::fault;
            print();
            fail_in(call.kernel, error);
        }
    }

    void launch_on_timeline(session::Call& call) {
        session::Ledger& ledger = session_->ledger();
        ledger.add_sources(code_.sources());
        if (!ledger.is_skipping()) program_.activity().begin();
        const LaunchShape& shape = call.job.shape;
        const std::string& name = ledger.name_of(call.kernel);
        Deed* deed = nullptr;
        bool is_recorded = false;
        call.amend = [&](Launch& launch) {
            is_recorded = true;
            deed = timeline_->launch({shape, launch.plain, launch.workload, call.job.cooperative, &launch}, name);
        };
        session_->launch(call);
        if (!is_recorded) {
            Resources resources = call.function.resources();
            resources.blocks_per_sm = call.function.blocks_per_sm(shape);
            deed = timeline_->launch(
                {shape, resources, backend_.simulator().latest_workload(), call.job.cooperative}, name);
        }
        if (deed == nullptr) return;
        deed->entry = static_cast<uint32_t>(ledger.latest_entry());
        deed->is_recorded = is_recorded;
    }

    void print() {
        std::fwrite(printed_.data(), 1, printed_.size(), stdout);
        if (program_.outline().is_attached && !printed_.empty()) std::fflush(stdout);
        printed_.clear();
    }

    std::mutex mutex_;
    Program& program_ = Program::running();
    DeviceCode code_{program_};
    session::SimulatedBackend backend_{profile_for(program_.request()), settings()};
    std::unique_ptr<session::Session> session_ = program_.open_session(backend_);
    SimulatedMemory memory_{backend_};
    std::map<const void*, std::pair<const void*, std::string>> variables_;  ///< each symbol's module and name
    std::map<const void*, SimulatedKernel> kernels_;
    std::map<const void*, Attributes> attributes_;
    std::weak_ptr<sim::Progress> progress_;  ///< of the launch that is running
    std::string printed_;
    std::set<std::string> refused_;
    Textures textures_;
    uint64_t latest_texture_ = 0;
    std::unique_ptr<SimulatedTimeline> timeline_ = new_timeline();
};

}  // namespace
}  // namespace ww::runtime

extern "C" [[gnu::visibility("default")]] ww::bridge::SimulatedGpu* ww_simulated_gpu() {
    static auto* const simulation = ww::runtime::make_client<ww::runtime::Simulation>();
    std::atexit([] { simulation->at_exit(); });
    return simulation;
}
