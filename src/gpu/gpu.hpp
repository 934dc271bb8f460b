#pragma once

#include <vector>

#include "capture/device.hpp"
#include "gpu/handles.hpp"
#include "probe/clock_fit.hpp"
#include "ptx/module.hpp"

namespace ww::gpu {

/// Every GPU the driver sees. Throws Error if there is no driver or no GPU.
std::vector<Device> list_devices();

/// One of them, without opening it. Throws InputError if there is no such GPU, and Error if it is too old.
Device usable_device(uint32_t ordinal);

/// One GPU, whose primary context becomes the calling thread's.
class Gpu {
public:
    /// Throws Error if there is no driver or no such GPU.
    explicit Gpu(uint32_t ordinal);

    const Device& device() const { return device_; }
    uint64_t free_memory() const;
    /// For a thread other than the one that opened it.
    void make_current() const;
    /// `module` as text that this driver accepts, even if it came from a newer toolkit.
    std::string loadable_text(ptx::Module module) const;

    /// Keeps `stream` busy for some microseconds. What is queued meanwhile then runs back to back, so that a
    /// stopwatch around a kernel does not time the host.
    void hold(Handle stream = nullptr) const;
    /// Measures the SM clock's rate and the timer's tick as they are now.
    probe::ClockHint measure_clocks() const;

private:
    void watch_clocks(uint64_t nanoseconds, Handle stream) const;

    Device device_;
    Handle context_;
    LoadedModule helpers_;
    Memory readings_;
};

}  // namespace ww::gpu
