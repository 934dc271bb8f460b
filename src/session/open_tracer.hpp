#pragma once

#include "gpu/probed_kernel.hpp"
#include "session/gpu_function.hpp"

// Recording that neither waits for a launch nor repeats it.
namespace ww::session {

/// Zeroed memory for probes, set aside beforehand, since allocating can wait for the GPU. It is never used twice.
class ProbeArena {
public:
    explicit ProbeArena(const gpu::Gpu& gpu);

    /// Throws Error if it is used up.
    uint64_t take(uint64_t bytes);
    /// Waits for no stream of the program's. For any one thread.
    void download(uint64_t from, std::span<std::byte> bytes) const;
    const probe::ClockHint& clocks() const { return clocks_; }

private:
    uint64_t size_;
    uint64_t used_ = 0;
    gpu::Memory memory_;
    gpu::Owned stream_;
    probe::ClockHint clocks_;
};

/// A probed copy of a kernel that stands in for it at any shape, in any number of launches at once.
class OpenTracer {
public:
    /// One launch.
    struct Run {
        probe::Layout layout;
        uint64_t buffer = 0;
        Resources plain;
        Resources probed;
        std::vector<Bytes> parameters;  ///< for kernel()
    };

    /// `call` is of any shape. Throws Error if a probed copy cannot stand in for its kernel.
    OpenTracer(const gpu::Gpu& gpu, const Call& call);

    const gpu::Kernel& kernel() const { return probed_.kernel; }
    bool reads_constants() const { return !constants_.empty(); }
    /// Gets ready for a legal call, which the caller then queues on its stream. Throws Error if it cannot.
    Run arm(const Call& call, ProbeArena& arena) const;
    /// Once it has ended: its trace, and %globaltimer at its start.
    std::pair<Launch, uint64_t> take(const Run& run, const ProbeArena& arena) const;

private:
    SiteTable sites_;
    gpu::ProbedKernel probed_;
    std::vector<std::pair<uint64_t, Allocation>> constants_;  ///< the copy's own, and the original's
};

}  // namespace ww::session
