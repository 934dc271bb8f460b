#pragma once

#include <functional>
#include <memory>

#include "gpu/gpu.hpp"
#include "gpu/probe_buffer.hpp"
#include "kernel/job.hpp"

namespace ww::gpu {

/// What a launch runs on, which the caller keeps in place.
struct Stage {
    Kernel plain;
    std::vector<Bytes> parameters;
    std::vector<Allocation> allocations;
    /// Puts memory back as it was before the launch. Null if the kernel may run only once.
    std::function<void()> restore;
    /// Called with the probed module before it runs; may be null.
    std::function<void(const LoadedModule&)> adopt;
};

/// The kernel was left running, so the GPU is of no more use to this process.
class Timeout : public Error {
public:
    using Error::Error;
};

/// Times and records one legal launch. The job must outlive it. Throws KernelFault or Timeout if the kernel does
/// not end well.
class Recording {
public:
    Recording(const Gpu& gpu, const Job& job, Stage stage);

    /// One warm-up, then up to Job::repeats timed runs. Needs Stage::restore.
    Timing time_plain();
    /// Runs with probes as often, and returns the last run's recording. Its plain_time is left empty.
    Launch record();
    /// The device buffer behind the latest record(), undecoded.
    const ProbeBuffer& buffer() const { return *buffer_; }
    /// Whether the kernel has been launched at all.
    bool has_run() const { return has_run_; }

private:
    Launch record_sample(BlockSample sample);
    Nanoseconds run_once(const Kernel& kernel);
    Timing repeat(const std::function<Nanoseconds()>& run) const;

    const Gpu& gpu_;
    const Job& job_;
    Stage stage_;
    Resources resources_;
    std::unique_ptr<ProbeBuffer> buffer_;
    Stopwatch stopwatch_;
    Nanoseconds plain_time_;
    bool has_run_ = false;
};

}  // namespace ww::gpu
