// The device behind the runtime of shims/sim.

#include <cstring>

#include "base/log.hpp"
#include "base/text.hpp"
#include "compile/ptxas.hpp"
#include "kernel/legality.hpp"
#include "record/recorder.hpp"
#include "runtime/session.hpp"
#include "sim/progress.hpp"

namespace ww::runtime {
namespace {

using bridge::MemoryKind;
using bridge::Outcome;

// Copies are outside the timing model. These keep a program's own stopwatch plausible.
constexpr double kHostLinkGbs = 25;
constexpr double kCopyStartNs = 2000;

uint64_t address_of(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

// NOLINTNEXTLINE(performance-no-int-to-ptr): the program holds device addresses in pointers
void* pointer_to(uint64_t address) { return reinterpret_cast<void*>(address); }

class Simulation final : public WithSession<bridge::SimulatedGpu> {
public:
    void add_variable(const void* module, const void* symbol, const char* name) override {
        guarded(mutex, [&] { variables_[symbol] = {module, name}; });
    }

    bridge::Span variable(const void* symbol) override {
        return guarded(mutex, [&]() -> bridge::Span {
            const auto found = variables_.find(symbol);
            const ProgramModule* module = found == variables_.end() ? nullptr : session.module(found->second.first);
            if (module == nullptr) return {};
            const sim::Globals& globals = simulator_.globals_of(module->parsed);
            const auto address = globals.find(found->second.second);
            if (address == globals.end()) return {};
            return {pointer_to(address->second), memory().contents(address->second).size()};
        });
    }

    bridge::DeviceFacts device() override {
        return guarded(mutex, [&] {
            const Device& model = session.device();
            const auto whole = [](auto value) { return static_cast<int>(value); };
            return bridge::DeviceFacts{model.name.c_str(),
                                       whole(model.architecture),
                                       whole(model.sm_count),
                                       whole(model.max_blocks_per_sm),
                                       whole(model.max_threads_per_sm),
                                       whole(model.registers_per_sm),
                                       whole(model.shared_per_sm),
                                       whole(model.shared_per_block),
                                       whole(model.shared_per_block_opt_in),
                                       whole(model.shared_reserved_per_block),
                                       whole(model.clock_ghz * 1e6),
                                       whole(simulator_.profile().speeds.l2_bytes),
                                       model.bandwidth_gbs,
                                       model.memory,
                                       model.memory - std::min(model.memory, memory().used())};
        });
    }

    bridge::KernelFacts kernel(const void* function) override {
        return guarded(mutex, [&]() -> bridge::KernelFacts {
            const ProgramKernel* found = session.kernel(function);
            if (found == nullptr) return {};
            const KernelState& state = state_of(*found);
            LaunchShape largest{.block = {session.device().max_threads_per_block}};
            while (largest.block.x > kWarpSize &&
                   occupancy(session.device(), largest, state.resources).by_registers == 0)
                largest.block.x -= kWarpSize;
            const uint64_t bound = directive_extent(*found->function, ".maxntid").value_or(largest.block).volume();
            return {
                static_cast<int>(state.resources.registers), static_cast<int>(state.resources.static_shared),
                static_cast<int>(state.shared_limit - std::min(state.shared_limit, state.resources.static_shared)),
                static_cast<int>(std::min(bound, largest.block.volume())),
                static_cast<int>(found->module->parsed.architecture)};
        });
    }

    int blocks_per_sm(const void* function, int threads, size_t shared) override {
        return guarded(mutex, [&] {
            const KernelState& state = state_of(*session.kernel(function));
            if (threads > static_cast<int>(session.device().max_threads_per_block) ||
                shared + state.resources.static_shared > state.shared_limit)
                return 0;
            const LaunchShape shape{{}, {static_cast<uint32_t>(threads)}, static_cast<uint32_t>(shared)};
            return static_cast<int>(occupancy(session.device(), shape, state.resources).blocks());
        });
    }

    Outcome allow_shared(const void* function, int bytes) override {
        return guarded(mutex, [&] {
            const ProgramKernel* found = session.kernel(function);
            if (found == nullptr) return Outcome::invalid_function;
            KernelState& state = state_of(*found);
            const int64_t limit = int64_t{bytes} + state.resources.static_shared;
            if (bytes < 0 || limit > session.device().shared_per_block_opt_in) return Outcome::invalid_value;
            state.shared_limit = static_cast<uint32_t>(limit);
            return Outcome::success;
        });
    }

    void* allocate(size_t bytes, MemoryKind kind) override {
        return guarded(mutex, [&]() -> void* {
            try {
                const std::string name = "an allocation";
                const uint64_t address = kind == MemoryKind::device ? memory().allocate(bytes, name)
                                                                    : memory().allocate_on_host(bytes, name);
                allocations_[address] = kind;
                return pointer_to(address);
            } catch (const Error& error) {
                log::debug("{}", error.what());
                return nullptr;
            }
        });
    }

    void pin(bridge::Span span) override {
        guarded(mutex, [&] {
            memory().adopt({static_cast<std::byte*>(span.start), span.bytes}, "pinned memory");
            allocations_[address_of(span.start)] = MemoryKind::pinned;
        });
    }

    bool release(void* start) override {
        return guarded(mutex, [&] {
            if (allocations_.erase(address_of(start)) == 0) return false;
            memory().release(address_of(start));
            return true;
        });
    }

    MemoryKind kind_of(const void* pointer) override {
        return guarded(mutex, [&] {
            const uint64_t address = address_of(pointer);
            if (memory().find(address, 1) == nullptr) return MemoryKind::none;
            const auto found = allocations_.find(memory().region_of(address).base);
            if (found != allocations_.end()) return found->second;
            return sim::GlobalMemory::on_host(address) ? MemoryKind::managed : MemoryKind::device;  // a variable
        });
    }

    bool copy(void* to, const void* from, size_t bytes) override {
        return guarded(mutex, [&] {
            void* target = reach(to, bytes);
            const void* source = reach(from, bytes);
            if (target == nullptr || source == nullptr) return false;
            std::memmove(target, source, bytes);
            const bool on_device = target != to && source != from;
            clock_.count += kCopyStartNs + static_cast<double>(bytes) /
                                               (on_device ? session.device().bandwidth_gbs / 2 : kHostLinkGbs);
            return true;
        });
    }

    bool fill(void* to, int value, size_t bytes) override {
        return guarded(mutex, [&] {
            std::byte* target = memory().find(address_of(to), bytes);
            if (target == nullptr) return false;
            std::memset(target, value, bytes);
            clock_.count += kCopyStartNs + static_cast<double>(bytes) / session.device().bandwidth_gbs;
            return true;
        });
    }

    Outcome launch(const bridge::LaunchCall& launch_call) override {
        return guarded(mutex, [&] {
            print();
            const ProgramKernel* found = session.kernel(launch_call.function);
            if (found == nullptr) return Outcome::invalid_function;
            const Call call = session.make_call(*found, launch_call);
            if (const Outcome refusal = check(call); refusal != Outcome::success) return refusal;
            try {
                run(call);
                return Outcome::success;
            } catch (const KernelFault& fault) {
                return stopped(call, fault);
            } catch (const Error& error) {
                session.note(*found, call.job.shape, Unrecorded::Cause::fault, error.what());
                print();
                fail("in {}: {}", found->signature.name, error.what());
            }
        });
    }

    void flush() override {
        guarded(mutex, [&] { print(); });
    }

    double milliseconds() override {
        return guarded(mutex, [&] { return clock_.count / 1e6; });
    }

    void reset() override {
        guarded(mutex, [&] {
            for (const auto& [address, kind] : std::exchange(allocations_, {})) memory().release(address);
        });
    }

    /// A GPU would lose what is still unprinted. Showing it, and saying so, teaches more.
    void at_exit() {
        if (printed_.empty()) return;
        log::warn(
            "the program ends without waiting for a kernel that prints. A GPU may lose that text: call "
            "cudaDeviceSynchronize().");
        print();
    }

private:
    struct KernelState {
        Resources resources;
        uint32_t shared_limit = 0;
        std::optional<std::pair<LaunchShape, Nanoseconds>> latest_time;
    };

    sim::GlobalMemory& memory() { return simulator_.memory(); }

    void print() {
        std::fwrite(printed_.data(), 1, printed_.size(), stdout);
        printed_.clear();
    }

    /// The host's bytes behind either kind of pointer.
    void* reach(const void* pointer, size_t bytes) {
        const uint64_t address = address_of(pointer);
        const bool is_plain = sim::GlobalMemory::on_host(address) && memory().find(address, 1) == nullptr;
        return is_plain ? const_cast<void*>(pointer) : memory().find(address, bytes);
    }

    KernelState& state_of(const ProgramKernel& kernel) {
        if (const auto known = states_.find(&kernel); known != states_.end()) return known->second;
        const ProgramModule& module = *kernel.module;
        if (!registers_.contains(&module))
            registers_[&module] = compile::assemble(std::string(module.text), module.parsed.architecture);
        const Resources resources{.registers = std::max(registers_[&module][kernel.function->name], 1U),
                                  .static_shared = simulator_.static_shared(
                                      job_for(session.request(), module.parsed, *kernel.function, module.files))};
        return states_[&kernel] = {resources, session.device().shared_per_block, std::nullopt};
    }

    Outcome check(const Call& call) {
        const KernelState& state = state_of(call.kernel);
        const Device& model = session.device();
        const LaunchShape& shape = call.job.shape;
        auto problem = launch_problem(model, shape, *call.job.kernel, state.resources, state.shared_limit);
        Outcome outcome = Outcome::invalid_shape;
        if (!shape_problem(model, shape)) {
            const Occupancy room = occupancy(model, shape, state.resources);
            outcome = room.by_registers == 0 ? Outcome::too_many_registers : Outcome::invalid_value;
            if (!problem && call.job.cooperative) {
                problem = cooperative_problem(model, shape, room.blocks());
                outcome = Outcome::too_many_blocks;
            }
        }
        if (!problem) return Outcome::success;
        session.note(call.kernel, shape, Unrecorded::Cause::invalid, *problem);
        return outcome;
    }

    void run(const Call& call) {
        KernelState& state = state_of(call.kernel);
        for (size_t i = 0; i < call.parameters.size(); ++i) {
            if (call.kernel.signature.parameters[i].is_pointer)
                memory().rename(pointer_in(call.parameters[i]), "buffer " + call.job.arguments[i].name);
        }
        sim::Progress progress(call.job.shape.blocks());
        sim::Settings settings =
            simulator_settings(session.request(), {.registers = state.resources.registers, .finish_grid = true});
        settings.on_progress = [&](uint64_t blocks, uint64_t instructions) { progress.show(blocks, instructions); };
        settings.on_print = [&](std::string_view text) { printed_ += text; };

        const bool wanted = session.wants(call.kernel, call.job.shape);
        if (!wanted && state.latest_time && state.latest_time->first == call.job.shape) {
            simulator_.run(call.job, call.parameters, settings);
        } else {
            Job job = call.job;
            if (!wanted) job.probes = {ProbeLevel::schedule};
            Launch recorded = simulator_.launch(job, call.parameters, settings);
            state.latest_time = {call.job.shape,
                                 recorded.plain_time.known() ? recorded.plain_time.median() : Nanoseconds{}};
            if (wanted) session.keep(call, std::move(recorded), session.device());
        }
        if (!wanted) session.count(call.kernel, call.job.shape);
        clock_ = clock_ + state.latest_time->second;
    }

    Outcome stopped(const Call& call, const KernelFault& fault) {
        constexpr std::array kOutcomes{Outcome::bad_address, Outcome::misaligned, Outcome::assertion,
                                       Outcome::fault};
        log::warn("{} was stopped: {}", call.kernel.signature.name, fault.what());
        session.note(call.kernel, call.job.shape, cause_of(fault), fault.what(), fault.line);
        return kOutcomes[static_cast<size_t>(fault.kind)];
    }

    sim::Simulator simulator_{profile_for(session.request())};
    std::map<const void*, std::pair<const void*, std::string>> variables_;
    std::map<uint64_t, MemoryKind> allocations_;
    std::map<const ProgramModule*, compile::RegisterCounts> registers_;
    std::map<const ProgramKernel*, KernelState> states_;
    std::string printed_;
    Nanoseconds clock_;
};

}  // namespace
}  // namespace ww::runtime

extern "C" [[gnu::visibility("default")]] ww::bridge::SimulatedGpu* ww_simulated_gpu() {
    static auto* const simulation = ww::runtime::make_backend<ww::runtime::Simulation>();
    std::atexit([] { simulation->at_exit(); });
    return simulation;
}
