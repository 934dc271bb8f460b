#pragma once

#include "capture/note.hpp"
#include "session/simulated_backend.hpp"

namespace ww::test {

/// The simulator, presented as a GPU is: a backend whose probes disturb it, and can fail.
class StandInGpu final : public session::Backend {
public:
    enum class Failure : uint8_t { none, before_tracing, after_tracing, never_ending };

    const Device& device() const override { return real_.device(); }
    bool is_exact() const override { return exact; }
    std::unique_ptr<session::Function> load(const session::Kernel& kernel) override { return real_.load(kernel); }
    uint64_t free_memory() const override { return real_.free_memory(); }
    uint64_t allocate(uint64_t bytes, const Message& purpose) override { return real_.allocate(bytes, purpose); }
    void release(uint64_t address) noexcept override { real_.release(address); }
    void upload(uint64_t to, std::span<const std::byte> bytes) override { real_.upload(to, bytes); }
    void download(uint64_t from, std::span<std::byte> bytes) override { real_.download(from, bytes); }
    void copy(uint64_t to, uint64_t from, uint64_t bytes, session::Stream stream) override {
        real_.copy(to, from, bytes, stream);
    }
    void clear(uint64_t start, uint64_t bytes, session::Stream stream) override {
        real_.clear(start, bytes, stream);
    }
    Nanoseconds launch(const session::Call& call) override {
        if (failure == Failure::never_ending) throw KernelTimeout(note("gpu.timeout", 1));
        try {
            return real_.launch(call);
        } catch (const KernelFault& fault) {
            if (exact) throw;
            throw KernelFault(fault.kind, {}, note("gpu.fault", "an error"));  // a GPU names no thread and no line
        }
    }
    void synchronize() override {}

    std::unique_ptr<session::Tracer> trace(const session::Call& call, Nanoseconds plain_time) override {
        if (failure == Failure::before_tracing) fail(note("probes.too-many-registers"));
        auto tracer = real_.trace(call, plain_time);
        return failure == Failure::after_tracing ? std::make_unique<Unreadable>(std::move(tracer))
                                                 : std::move(tracer);
    }

    bool exact = false;
    Failure failure = Failure::none;

private:
    class Unreadable final : public session::Tracer {
    public:
        explicit Unreadable(std::unique_ptr<Tracer> real) : real_(std::move(real)) {}
        void arm() override { real_->arm(); }
        Nanoseconds run() override { return real_->run(); }
        bool thin_out() override { return false; }
        Launch take() override { fail(note("gpu.cannot-download", "no reason")); }

    private:
        std::unique_ptr<Tracer> real_;
    };

    session::SimulatedBackend real_{sim::load_profile("h100"), {.host_threads = 1}};
};

}  // namespace ww::test
