#pragma once

#include <map>

#include "gpu/gpu.hpp"
#include "session/backend.hpp"

namespace ww::session {

/// The machine's GPUs. As with the driver, all work goes to the one that was selected last.
class GpuBackend final : public Backend {
public:
    /// Opens none, and needs no driver, until one is selected.
    GpuBackend() = default;
    explicit GpuBackend(uint32_t ordinal) { select(ordinal); }

    /// Throws InputError if there is no such GPU, and Error if it cannot be used.
    void select(uint32_t ordinal);
    /// The same for the calling thread's context, whoever made it.
    void select_current();
    /// Lets go of a context, as must be done before it is destroyed.
    void close(gpu::Handle context);
    const gpu::Gpu& gpu() const { return *selected_; }

    const Device& device() const override { return gpu().device(); }
    bool is_exact() const override { return false; }
    std::unique_ptr<Function> load(const Kernel& kernel) override;
    uint64_t free_memory() const override { return gpu().free_memory(); }
    uint64_t allocate(uint64_t bytes, const Message& purpose) override;
    void release(uint64_t address) noexcept override { memory_.erase(address); }
    void upload(uint64_t to, std::span<const std::byte> bytes) override { gpu::upload(to, bytes); }
    void download(uint64_t from, std::span<std::byte> bytes) override { gpu::download(from, bytes); }
    void copy(uint64_t to, uint64_t from, uint64_t bytes, Stream stream) override {
        gpu::copy(to, from, bytes, stream);
    }
    void clear(uint64_t start, uint64_t bytes, Stream stream) override { gpu::clear(start, bytes, stream); }
    Nanoseconds launch(const Call& call) override;
    std::unique_ptr<Tracer> trace(const Call& call, Nanoseconds plain_time) override;
    void synchronize() override;

private:
    std::map<gpu::Handle, gpu::Gpu> gpus_;  ///< by context
    const gpu::Gpu* selected_ = nullptr;
    std::map<uint64_t, std::unique_ptr<gpu::Memory>> memory_;
};

}  // namespace ww::session
