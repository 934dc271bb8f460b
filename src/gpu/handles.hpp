#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "capture/occupancy.hpp"
#include "gpu/driver.hpp"

// Owners of the driver's resources, in the calling thread's current context.
namespace ww::gpu {

/// Stops all further releasing. Releasing waits for the GPU, which is no use while a kernel will not end; the
/// driver stops that kernel when the process does.
void abandon_resources();

class Memory {
public:
    /// `purpose` completes "no room for ..." in the error.
    Memory(uint64_t bytes, std::string_view purpose);
    ~Memory();
    Memory(Memory&& other) noexcept;
    Memory& operator=(Memory&&) = delete;

    DeviceAddress address() const { return address_; }
    uint64_t size() const { return size_; }
    void clear() const { clear(0, size_); }
    void clear(uint64_t offset, uint64_t bytes) const;
    void write(uint64_t offset, std::span<const std::byte> bytes) const;
    void read(uint64_t offset, std::span<std::byte> bytes) const;
    void copy_from(const Memory& other) const;

private:
    DeviceAddress address_ = 0;
    uint64_t size_ = 0;
};

/// A kernel in a module that someone else keeps loaded.
class Kernel {
public:
    explicit Kernel(Handle function) : function_(function) {}

    /// Without blocks_per_sm, which depends on the launch.
    Resources resources() const;
    Resources resources_for(const LaunchShape& shape) const;
    uint32_t dynamic_shared_limit() const;
    void allow_dynamic_shared(uint32_t bytes) const;
    /// A variable of the kernel's module.
    std::optional<DeviceAddress> find_global(const std::string& name) const;
    Status launch_cooperative(const LaunchShape& shape, void** parameters) const;
    Status launch(const LaunchShape& shape, void** parameters, Handle stream = nullptr) const;

private:
    Handle function_;
};

class LoadedModule {
public:
    /// Compiles `ptx` for the current GPU. Throws Error with the compiler's log.
    explicit LoadedModule(const std::string& ptx);

    Kernel kernel(const std::string& name) const;
    DeviceAddress global(const char* name) const;

private:
    std::shared_ptr<void> module_;
};

/// Times whatever is queued on a stream between start() and stop().
class Stopwatch {
public:
    Stopwatch();

    void start(Handle stream = nullptr) const;
    void stop(Handle stream = nullptr) const;
    /// kNotReady until the work is done; afterwards, how it went.
    Status poll() const;
    Nanoseconds elapsed() const;

private:
    std::shared_ptr<void> start_;
    std::shared_ptr<void> stop_;
};

}  // namespace ww::gpu
