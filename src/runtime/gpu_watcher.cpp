// Stands beside the real CUDA runtime, for shims/gpu. The session takes over the launches that it wants, and every
// other one goes to the runtime untouched.

#include <algorithm>
#include <atomic>
#include <set>
#include <thread>

#include "../../shims/gpu/bridge.hpp"
#include "capture/note.hpp"
#include "runtime/gpu_surroundings.hpp"
#include "runtime/program.hpp"
#include "session/gpu_backend.hpp"
#include "session/gpu_function.hpp"
#include "session/measurement.hpp"

namespace ww::runtime {
namespace {

using bridge::Reach;

class Watcher final : public Client<bridge::GpuWatcher> {
public:
    void add_managed(const void* module, const char* name, void* const* address) override {
        guarded(mutex, [&] { managed_[module][name] = address; });
    }

    void allocated(bridge::Span memory, Reach reach) override {
        guarded(mutex, [&] { allocations_[reinterpret_cast<uint64_t>(memory.start)] = {memory.bytes, reach}; });
    }

    void exported(const void* pointer) override {
        guarded(mutex, [&] {
            for (auto& [base, seen] : allocations_) {
                if (reinterpret_cast<uint64_t>(pointer) - base < seen.bytes) seen.reach = Reach::outside;
            }
        });
    }

    void released(const void* start) override {
        guarded(mutex, [&] { allocations_.erase(reinterpret_cast<uint64_t>(start)); });
    }

    void uses_gpu(int device) override {
        guarded(mutex, [&] { gpus_.insert(device); });
    }

    void uses_streams() override {
        guarded(mutex, [&] { has_streams_ = true; });
    }

    void prefers_cache(const void* function, int preference) override {
        guarded(mutex, [&] { cache_preferences_[function] = gpu::CachePreference{preference}; });
    }

    void count_captures(int change) override {
        guarded(mutex, [&] { captures_ += change; });
    }

    void reset() override {
        guarded(mutex, [&] {
            allocations_.clear();
            cache_preferences_.clear();
            backend_.close();
            session_.reset();
        });
    }

    const void* wants(const bridge::LaunchCall& call) override {
        return guarded(mutex, [&]() -> const void* {
            const session::Kernel* kernel = program.code().kernel(call.function);
            if (kernel == nullptr ||
                !session_.wants(*kernel, likeness_of(*kernel, shape_of(*kernel, call), call.arguments)))
                return nullptr;
            return program.code().module_of(call.function);
        });
    }

    bool record(const bridge::LaunchCall& call, bridge::Span attributes, void* function, int device) override {
        return guarded(mutex, [&] {
            gpus_.insert(device);
            const Message reason = take_over(call, attributes, function, static_cast<uint32_t>(device));
            ms_on_values_ = std::chrono::duration<double, std::milli>(session_.time_on_values()).count();
            if (!reason.empty()) reasons_[std::this_thread::get_id()] = reason;
            return reason.empty();
        });
    }

    void passed(const bridge::LaunchCall& call, const char* error, bool in_graph) override {
        guarded(mutex, [&] {
            const session::Kernel* kernel = program.code().kernel(call.function);
            const auto left = reasons_.extract(std::this_thread::get_id());
            Message reason = left ? left.mapped() : Message();
            if (kernel == nullptr) return;
            if (error != nullptr) {
                session_.was_refused(*kernel, shape_of(*kernel, call),
                                     reason.empty() ? note("refused.by-runtime", error) : reason);
                return;
            }
            if (in_graph) reason = note("skipped.graph");
            session_.ran_elsewhere(*kernel, likeness_of(*kernel, shape_of(*kernel, call), call.arguments), reason);
        });
    }

    double ms_on_values() const override { return ms_on_values_; }

private:
    struct Seen {
        uint64_t bytes = 0;
        Reach reach = Reach::device;
    };

    std::map<std::string, uint64_t> managed_addresses(const void* module) {
        std::map<std::string, uint64_t> addresses;
        for (const auto& [name, address] : managed_[module]) addresses[name] = reinterpret_cast<uint64_t>(*address);
        return addresses;
    }

    std::vector<Allocation> seen_memory() const {
        std::vector<Allocation> memory;
        memory.reserve(allocations_.size());
        for (const auto& [base, seen] : allocations_) {
            // Putting back what others may have changed meanwhile would undo their work.
            using enum Allocation::Contents;
            memory.push_back({base, seen.bytes, "", seen.reach == Reach::outside ? read_only : anything});
        }
        return memory;
    }

    session::Surroundings survey() {
        const bool has_threads = has_other_threads();
        const bool shares_memory = std::ranges::any_of(
            allocations_, [](const auto& entry) { return entry.second.reach != Reach::device; });
        const bool has_managed =
            std::ranges::any_of(managed_, [](const auto& entry) { return !entry.second.empty(); });
        return {.is_memory = memory_test(),
                .has_device_heap = program.code().names_malloc(),
                .has_other_threads = has_threads,
                .has_other_gpus = gpus_.size() > 1,
                .can_signal = has_threads || has_streams_ || shares_memory || has_managed};
    }

    /// Throws Error if holding the program up now could break it or hang it.
    void require_idle_gpu(uint32_t device) {
        if (captures_ > 0) fail(note("skipped.capturing"));
        if (!gpu::is_in_primary_context(device)) fail(note("skipped.own-context"));
        is_busy_ = is_busy_ || !becomes_idle(std::chrono::duration<double>(program.request().timeout_seconds));
        if (is_busy_) fail(note("skipped.busy"));
    }

    /// Why the launch is left to the runtime after all; empty if it has been carried out.
    Message take_over(const bridge::LaunchCall& launch, bridge::Span attributes, void* handle, uint32_t device) {
        const session::Kernel& kernel = *program.code().kernel(launch.function);
        session::Surroundings surroundings = survey();  // before we have a thread of our own to count
        std::unique_ptr<session::GpuFunction> function;
        try {
            require_idle_gpu(device);
            backend_.select(device);
            function = std::make_unique<session::GpuFunction>(
                handle, kernel, managed_addresses(program.code().module_of(launch.function)),
                cache_preferences_[launch.function]);
        } catch (const Error& error) {
            return error.message();
        }
        session::Call call = program.make_call(kernel, *function, launch);
        const auto* first = static_cast<const std::byte*>(attributes.start);
        call.attributes.assign(first, first + attributes.bytes);
        call.memory = seen_memory();
        call.surroundings = std::move(surroundings);
        try {
            session_.launch(call);
            if (program.has_recorded_enough()) program.stop();
            return {};
        } catch (const session::Refusal& refusal) {
            return refusal.message();  // the runtime has the last word, and gives the program its error
        } catch (const session::Declined& declined) {
            return declined.message();
        } catch (const session::LeftRunning&) {
            is_busy_ = true;
            return {};
        } catch (const KernelFault&) {
            return {};  // the program learns of it from the runtime, when it next waits
        } catch (const Error& error) {
            fail_in(kernel, error);
        }
    }

    session::GpuBackend backend_;
    session::Session session_ = program.open_session(backend_);
    std::atomic<double> ms_on_values_ = 0;
    std::map<uint64_t, Seen> allocations_;
    std::map<const void*, gpu::CachePreference> cache_preferences_;
    std::set<int> gpus_;
    int captures_ = 0;  ///< of graphs, which waiting for the device would spoil
    bool has_streams_ = false;
    bool is_busy_ = false;  ///< with work that may never end unless the program goes on
    std::map<const void*, std::map<std::string, void* const*>> managed_;
    std::map<std::thread::id, Message> reasons_;  ///< from record(), until that thread calls passed()
};

}  // namespace
}  // namespace ww::runtime

extern "C" [[gnu::visibility("default")]] ww::bridge::GpuWatcher* ww_gpu_watcher() {
    return ww::runtime::make_client<ww::runtime::Watcher>();
}
