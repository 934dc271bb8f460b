#include "runtime/attach/understudy.hpp"

#include <algorithm>

#include "capture/note.hpp"
#include "session/simulator_options.hpp"

namespace ww::runtime::attach {
namespace {

/// The allocations that a call's parameters point into, at their own addresses.
class Copies {
public:
    explicit Copies(sim::GlobalMemory& memory) : memory_(memory) {}
    ~Copies() {
        for (const auto& [base, bytes] : contents_) memory_.release(base);
    }
    Copies(const Copies&) = delete;
    Copies& operator=(const Copies&) = delete;

    void take(const session::Call& call, session::Backend& gpu) {
        for (size_t i = 0; i < call.parameters.size(); ++i) {
            for (size_t at = 0; at < call.parameters[i].size(); at += sizeof(uint64_t)) {
                const uint64_t address = pointer_in(call.parameters[i], at);
                const auto held = std::ranges::find_if(
                    call.memory, [&](const Allocation& one) { return address - one.base < one.bytes; });
                if (held == call.memory.end() || contents_.contains(held->base)) continue;
                Bytes& bytes = contents_[held->base] = Bytes(held->bytes);
                gpu.download(held->base, bytes);
                memory_.adopt_at(held->base, bytes, note("room.buffer", call.job.arguments[i].name));
            }
        }
    }

private:
    sim::GlobalMemory& memory_;
    std::map<uint64_t, Bytes> contents_;
};

}  // namespace

Understudy::Understudy(const Request& request) : backend_(profile_for(request), simulator_settings(request, {})) {}

const session::Function& Understudy::function_for(const session::Kernel& kernel) {
    std::unique_ptr<session::Function>& function = functions_[&kernel];
    if (!function) function = backend_.load(kernel);
    function->set_shared_limit(backend_.device().shared_per_block_opt_in);
    return *function;
}

bool Understudy::run(session::Session& session, const session::Call& call, session::Backend& gpu) {
    gpu.synchronize();
    Copies copies(backend_.simulator().memory());
    copies.take(call, gpu);
    try {
        session.launch(call);
    } catch (const session::Refusal& refusal) {
        session.was_refused(call.kernel, call.job.shape, refusal.message());
    } catch (const KernelFault&) {
        session.reset();
        return false;
    }
    return true;
}

}  // namespace ww::runtime::attach
