// Records a program's launches on a real GPU, for shims/gpu.
//
// A launch that is kept runs from a probed copy of its module, made for its shape, whose variables are pinned to
// the program's own. Every other launch goes to the CUDA runtime untouched.

#include <sys/mman.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/log.hpp"
#include "base/text.hpp"
#include "capture/limits.hpp"
#include "gpu/recording.hpp"
#include "gpu/snapshot.hpp"
#include "kernel/legality.hpp"
#include "runtime/session.hpp"

namespace ww::runtime {
namespace {

/// Whether the program has threads of its own. The driver names its threads "cuda…".
bool has_other_threads() {
    size_t own = 0;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
        std::string name;
        std::getline(std::ifstream(task.path() / "comm"), name);
        own += name.starts_with("cuda-") || name.starts_with("cuda0") ? 0 : 1;
    }
    return own > 1;
}

bool is_mapped(uint64_t address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only asked about
    return msync(reinterpret_cast<void*>(address & ~uint64_t{4095}), 1, MS_ASYNC) == 0;
}

std::set<std::string_view> names_used(const Job& job) {
    std::set<std::string_view> names;
    for (const ptx::Function* function : job.module->reachable_from(*job.kernel)) {
        for (const std::string_view name : ptx::names_used_by(*function)) names.insert(name);
    }
    return names;
}

/// Why a probed copy cannot stand in for the kernel; empty if it can.
std::string obstacle_to_probing(const Job& job) {
    if (job.shape.warps() > limits::kWarps)
        return fmt::format("a capture holds at most {} warps", grouped(limits::kWarps));
    for (const ptx::Function* function : job.module->reachable_from(*job.kernel)) {
        // A function's address means nothing outside the module that it was taken in.
        const bool takes_address = std::ranges::any_of(function->body, [&](const ptx::Statement& statement) {
            return statement.is("mov") && job.module->find(statement.instruction.operands.back().name) != nullptr;
        });
        if (takes_address || ptx::calls_indirectly(*function))
            return "it uses function pointers or virtual functions. --backend sim can record it";
    }
    return {};
}

class Watcher final : public WithSession<bridge::GpuWatcher> {
public:
    void add_managed(const void* module, const char* name, void* const* address) override {
        guarded(mutex, [&] { managed_[{module, name}] = address; });
    }

    void allocated(bridge::Span memory) override {
        guarded(mutex, [&] { allocations_[reinterpret_cast<uint64_t>(memory.start)] = memory.bytes; });
    }

    void released(const void* start) override {
        guarded(mutex, [&] { allocations_.erase(reinterpret_cast<uint64_t>(start)); });
    }

    void reset() override {
        guarded(mutex, [&] {
            allocations_.clear();
            gpus_.clear();
            is_broken_ = false;
        });
    }

    const void* wants(const bridge::LaunchCall& call) override {
        return guarded(mutex, [&]() -> const void* {
            const ProgramKernel* kernel = session.kernel(call.function);
            return kernel != nullptr && !is_broken_ && session.wants(*kernel, shape_of(call)) ? kernel->module->key
                                                                                              : nullptr;
        });
    }

    bool record(const bridge::LaunchCall& launch_call, void* function, int device) override {
        return guarded(mutex, [&] {
            Call call = session.make_call(*session.kernel(launch_call.function), launch_call);
            try {
                return try_to_record(call, gpu::Kernel(function),
                                     gpus_.try_emplace(device, static_cast<uint32_t>(device)).first->second);
            } catch (const gpu::Timeout& error) {
                session.note(call.kernel, call.job.shape, Unrecorded::Cause::fault, error.what());
                fail("in {}: {}", call.kernel.signature.name, error.what());
            } catch (const KernelFault& fault) {
                // The program learns of it from the runtime, when it next waits.
                is_broken_ = true;
                session.note(call.kernel, call.job.shape, cause_of(fault), fault.what());
                return true;
            } catch (const Error& error) {
                reason = error.what();
                return false;
            }
        });
    }

    void passed(const bridge::LaunchCall& call, const char* error, const char* why) override {
        guarded(mutex, [&] {
            const ProgramKernel* kernel = session.kernel(call.function);
            const LaunchShape shape = shape_of(call);
            const std::string own = std::exchange(reason, {});
            if (kernel == nullptr || is_broken_) return;
            if (error != nullptr) {
                const std::string general =
                    shape_problem(session.device(), shape).value_or(fmt::format("the runtime gave {}.", error));
                session.note(*kernel, shape, Unrecorded::Cause::invalid, own.empty() ? general : own);
            } else if (why != nullptr || !own.empty()) {
                session.note(*kernel, shape, Unrecorded::Cause::skipped, why != nullptr ? why : own);
            } else {
                session.count(*kernel, shape);
            }
        });
    }

private:
    /// Why the calling thread's latest launch was left to the runtime.
    static inline thread_local std::string reason;

    /// The program's own __device__, __managed__ and __constant__ variables in the kernel's module.
    std::map<std::string, Allocation> variables_of(const Call& call, const gpu::Kernel& plain) const {
        std::map<std::string, Allocation> found;
        for (const ptx::Variable& variable : call.job.module->variables) {
            if (variable.space != ptx::Space::global && variable.space != ptx::Space::constant) continue;
            const auto managed = managed_.find({call.kernel.module->key, variable.name});
            uint64_t address = managed == managed_.end() ? 0 : reinterpret_cast<uint64_t>(*managed->second);
            // The compiler's own tables and strings may have no symbol, and a copy of those will do.
            if (address == 0) address = plain.find_global(variable.name).value_or(0);
            if (address != 0) found[variable.name] = {address, variable.bytes(), variable.name};
        }
        return found;
    }

    /// Why running the kernel again, after restoring memory, might change what the program does; empty if it
    /// cannot.
    std::string obstacle_to_repeating(const Call& call, const std::vector<Allocation>& allocations,
                                      const gpu::Gpu& gpu) const {
        constexpr size_t kMostAllocations = 1024;
        const std::set<std::string_view> names = names_used(call.job);
        if (names.contains("vprintf")) return "it prints";
        const auto& functions = call.job.module->functions;
        if (std::ranges::count(functions, "malloc", &ptx::Function::name) > 0 || names.contains("free"))
            return "the program's kernels allocate memory";
        if (has_other_threads()) return "the program has several host threads";
        if (allocations.size() > kMostAllocations || gpu::Snapshot::bytes_for(allocations) > gpu.free_memory() / 2)
            return "the program has too much memory to save and restore";
        for (size_t i = 0; i < call.parameters.size(); ++i) {
            if (call.job.kernel->parameters[i].alignment < sizeof(uint64_t)) continue;
            for (size_t at = 0; at + sizeof(uint64_t) <= call.parameters[i].size(); at += sizeof(uint64_t)) {
                const uint64_t word = pointer_in(call.parameters[i], at);
                const auto holds = [&](const Allocation& allocation) {
                    return word - allocation.base <= allocation.bytes;
                };
                if (std::ranges::none_of(allocations, holds) && is_mapped(word))
                    return "it is passed memory that warpwatch did not see allocated";
            }
        }
        return {};
    }

    gpu::Stage stage_for(Call& call, const gpu::Kernel& plain) const {
        const std::map<std::string, Allocation> variables = variables_of(call, plain);
        std::vector<Allocation> constants;
        std::vector<Allocation> allocations;
        allocations.reserve(allocations_.size());
        for (const auto& [base, bytes] : allocations_) allocations.push_back({base, bytes, ""});
        for (const ptx::Variable& variable : call.job.module->variables) {
            const auto found = variables.find(variable.name);
            if (found == variables.end()) continue;
            (variable.space == ptx::Space::constant ? constants : allocations).push_back(found->second);
            if (variable.space == ptx::Space::global) call.job.pinned_variables[variable.name] = found->second.base;
        }
        const auto copy_constants = [constants, name = call.job.kernel->name](const gpu::LoadedModule& probed) {
            for (const Allocation& constant : constants) {
                if (const auto copy = probed.kernel(name).find_global(constant.name))
                    gpu::check(gpu::driver().copy(*copy, constant.base, constant.bytes),
                               "copy a __constant__ variable");
            }
        };
        return {plain, call.parameters, allocations, nullptr, copy_constants};
    }

    bool try_to_record(Call& call, const gpu::Kernel& plain, const gpu::Gpu& gpu) {
        const Job& job = call.job;
        gpu.make_current();
        if (const gpu::Status status = gpu::driver().synchronize(); status != gpu::kSuccess) {
            throw KernelFault(KernelFault::Kind::other, {},
                              "an earlier launch had faulted: " + gpu::describe(status) + ".");
        }
        const Resources resources = plain.resources();
        auto problem = launch_problem(gpu.device(), job.shape, *job.kernel, resources,
                                      resources.static_shared + plain.dynamic_shared_limit());
        if (!problem && job.cooperative)
            problem = cooperative_problem(gpu.device(), job.shape, plain.resources_for(job.shape).blocks_per_sm);
        reason = problem.value_or(obstacle_to_probing(job));
        if (!reason.empty()) return false;

        gpu::Stage stage = stage_for(call, plain);
        const std::string only_once = obstacle_to_repeating(call, stage.allocations, gpu);
        std::unique_ptr<gpu::Snapshot> snapshot;
        if (only_once.empty()) {
            snapshot = std::make_unique<gpu::Snapshot>(stage.allocations);
            stage.restore = [&] { snapshot->restore(); };
        }
        gpu::Recording recording(gpu, job, std::move(stage));
        try {
            const Timing plain_time = snapshot ? recording.time_plain() : Timing{};
            Launch launch = recording.record();
            launch.plain_time = plain_time;
            if (!snapshot) launch.notes.push_back("run once, cold and with probes, because " + only_once);
            session.keep(call, std::move(launch), gpu.device());
        } catch (const gpu::Timeout&) {
            throw;
        } catch (const KernelFault&) {
            throw;
        } catch (const Error& error) {
            if (snapshot) snapshot->restore();
            if (snapshot || !recording.has_run()) {
                gpu::driver().synchronize();
                throw;
            }
            session.note(call.kernel, job.shape, Unrecorded::Cause::skipped, error.what());
        }
        return true;
    }

    std::map<int, gpu::Gpu> gpus_;
    std::map<uint64_t, uint64_t> allocations_;
    std::map<std::pair<const void*, std::string>, void* const*> managed_;
    bool is_broken_ = false;
};

}  // namespace
}  // namespace ww::runtime

extern "C" [[gnu::visibility("default")]] ww::bridge::GpuWatcher* ww_gpu_watcher() {
    return ww::runtime::make_backend<ww::runtime::Watcher>();
}
