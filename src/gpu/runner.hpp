#pragma once

#include <optional>

#include "gpu/probe_buffer.hpp"
#include "gpu/probed_kernel.hpp"
#include "kernel/job.hpp"

namespace ww::gpu {

/// One job's kernel and arguments on a GPU. Every run starts from the same inputs. The job must outlive it.
class Runner {
public:
    /// Throws InputError if the launch is impossible.
    Runner(const Gpu& gpu, const Job& job);

    /// One warm-up, then up to Job::repeats timed runs.
    Timing time_plain();
    /// Runs with probes as often, and returns the last run's recording. Its plain_time is left empty.
    Launch record();
    /// The device buffer behind the latest record(), undecoded.
    const ProbeBuffer& buffer() const { return *buffer_; }
    /// The buffers as the latest run left them.
    Outputs outputs() const;

private:
    struct Buffer {
        Memory live;
        std::optional<Memory> initial;
    };

    Launch record_sample(BlockSample sample);
    void upload_arguments();
    void restore_inputs() const;
    Nanoseconds run_once(const Kernel& kernel);
    Timing repeat(const std::function<Nanoseconds()>& run) const;

    const Gpu& gpu_;
    const Job& job_;
    LoadedModule plain_;
    Resources resources_;
    std::vector<std::optional<Buffer>> buffers_;
    std::vector<Bytes> parameters_;
    std::unique_ptr<ProbeBuffer> buffer_;
    Stopwatch stopwatch_;
};

/// Times the job's kernel without probes, then records it with them.
JobResult run_job(const Gpu& gpu, const Job& job);

}  // namespace ww::gpu
