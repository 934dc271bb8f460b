#pragma once

#include <vector>

#include "capture/device.hpp"
#include "gpu/handles.hpp"
#include "kernel/job.hpp"
#include "probe/clock_fit.hpp"
#include "ptx/module.hpp"

namespace ww::gpu {

/// Every GPU the driver sees. Throws Error if there is no driver or no GPU.
std::vector<Device> list_devices();

/// Why warpwatch cannot record on such a device.
std::optional<Message> why_unusable(const Device& device);

/// Whether the GPU stops kernels that run for long.
bool has_watchdog(uint32_t ordinal);

/// What to tell of a kernel that ended with `status`, which the driver words as `cause`.
KernelFault fault_from(Status status, const Message& cause);

/// One GPU, without opening it. Throws InputError if there is no such GPU, and Error if it is too old.
Device usable_device(uint32_t ordinal);

/// Makes a GPU's primary context the calling thread's, and returns it.
Handle open_primary_context(uint32_t ordinal);

/// The GPU of the calling thread's context, in which it works.
class Gpu {
public:
    /// Throws Error if it cannot be used.
    Gpu();

    uint32_t ordinal() const { return ordinal_; }
    Handle context() const { return context_; }
    /// With its block_start_ns, which only an open GPU can measure.
    const Device& device() const { return device_; }
    bool has_watchdog() const { return has_watchdog_; }
    uint64_t free_memory() const;
    /// `module` as text that this driver accepts, even if it came from a newer toolkit.
    std::string loadable_text(ptx::Module module) const;

    /// Runs `kernel` as the job says, and waits for it. Throws KernelFault or KernelTimeout if it does not end
    /// well, and any other Error only if it did not start.
    Nanoseconds run(const Kernel& kernel, const Job& job, std::vector<Bytes> parameters, Queue queue) const;
    /// Measures the SM clock's rate and the timer's tick as they are now.
    probe::ClockHint measure_clocks() const;
    /// Keeps the stream busy for long enough to queue a launch between two events, which then run back to back.
    void hold_up(Handle stream) const;
    /// Records the two events around a short kernel, and returns what %globaltimer read halfway between them.
    uint64_t read_timer(Handle before, Handle after) const;

private:
    void watch_clocks(uint64_t nanoseconds, Handle stream) const;
    /// 0 if it cannot be told.
    double measure_block_start_ns() const;

    uint32_t ordinal_;
    Device device_;
    bool has_watchdog_;
    Handle context_;
    LoadedModule helpers_;
    Memory readings_;
};

}  // namespace ww::gpu
