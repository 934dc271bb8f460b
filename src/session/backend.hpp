#pragma once

#include <memory>
#include <span>

#include "session/call.hpp"

namespace ww::sim {
class Inspector;
}

namespace ww::session {

/// One call, made ready to be recorded. The call must outlive it.
class Tracer {
public:
    virtual ~Tracer() = default;

    /// Comes before each run, and forgets the one before.
    virtual void arm() = 0;
    /// Like Backend::launch.
    virtual Nanoseconds run() = 0;
    /// True if the latest run had more events than "auto" wants, in which case later ones sample fewer blocks.
    virtual bool thin_out() = 0;
    /// What the latest run did. It can be taken once.
    virtual Launch take() = 0;
};

/// A device, real or simulated, as the CUDA driver presents one. It does as it is told: whether a launch is legal,
/// wanted or safe to repeat is for the Session to say. Everything throws Error if it cannot be done.
class Backend {
public:
    virtual ~Backend() = default;

    virtual const Device& device() const = 0;
    /// Whether tracing leaves a kernel undisturbed, so that one run gives both its trace and its time.
    virtual bool is_exact() const = 0;

    virtual std::unique_ptr<Function> load(const Kernel& kernel) = 0;

    virtual uint64_t free_memory() const = 0;
    /// Zeroed. `purpose` is a noun, for messages.
    virtual uint64_t allocate(uint64_t bytes, const Message& purpose) = 0;
    virtual void release(uint64_t address) noexcept = 0;
    virtual void upload(uint64_t to, std::span<const std::byte> bytes) = 0;
    virtual void download(uint64_t from, std::span<std::byte> bytes) = 0;
    virtual void copy(uint64_t to, uint64_t from, uint64_t bytes, Stream stream) = 0;
    virtual void clear(uint64_t start, uint64_t bytes, Stream stream) = 0;

    /// All that the call's kernel is known to be able to reach, with the names of its module's variables.
    virtual std::vector<Allocation> reachable_memory(const Call& call) {
        std::vector<Allocation> memory = call.memory;
        for (const auto& more : {call.function.variables(), call.function.constants()})
            memory.insert(memory.end(), more.begin(), more.end());
        return memory;
    }

    /// Who follows the launches from now on. Only a simulated device can be followed.
    virtual void inspect_with(sim::Inspector* /*inspector*/) {}
    /// Runs a legal call on its stream, waits for it, and returns its time. Throws KernelFault or KernelTimeout if
    /// it does not end well, and any other Error only if it did not start.
    virtual Nanoseconds launch(const Call& call) = 0;
    /// `plain_time` is what launch() gave, or 0 if that is not known.
    virtual std::unique_ptr<Tracer> trace(const Call& call, Nanoseconds plain_time) = 0;
    /// Waits for every stream. Throws KernelFault if something that was queued has faulted.
    virtual void synchronize() = 0;
};

/// Owns memory on a backend.
class Buffer {
public:
    Buffer(Backend& backend, uint64_t bytes, const Message& purpose)
        : backend_(backend), address_(backend.allocate(bytes, purpose)) {}
    ~Buffer() { backend_.release(address_); }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    uint64_t address() const { return address_; }

private:
    Backend& backend_;
    uint64_t address_;
};

}  // namespace ww::session
