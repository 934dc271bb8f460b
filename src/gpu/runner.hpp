#pragma once

#include <optional>

#include "gpu/recording.hpp"

namespace ww::gpu {

/// One job's kernel and arguments on a GPU. Every run starts from the same inputs. The job must outlive it.
class Runner {
public:
    /// Throws InputError if the launch is impossible.
    Runner(const Gpu& gpu, const Job& job);

    Timing time_plain() { return recording_->time_plain(); }
    Launch record() { return recording_->record(); }
    const ProbeBuffer& buffer() const { return recording_->buffer(); }
    /// The buffers as the latest run left them.
    Outputs outputs() const;

private:
    struct Buffer {
        Memory live;
        std::optional<Memory> initial;
    };

    /// Returns the bytes of each parameter.
    std::vector<Bytes> upload_arguments();
    void restore_inputs() const;

    const Job& job_;
    LoadedModule plain_;
    std::vector<std::optional<Buffer>> buffers_;
    std::unique_ptr<Recording> recording_;
};

/// Times the job's kernel without probes, then records it with them.
JobResult run_job(const Gpu& gpu, const Job& job);

}  // namespace ww::gpu
