#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "capture/occupancy.hpp"
#include "gpu/driver.hpp"
#include "kernel/textures.hpp"

// Owners of the driver's resources, in the calling thread's current context.
namespace ww::gpu {

/// Stops all further releasing. Releasing waits for the GPU, which is no use while a kernel will not end; the
/// driver stops that kernel when the process does.
void abandon_resources();

using Owned = std::shared_ptr<void>;
Owned owned(Handle handle, Status (*release)(Handle));
Owned make_event();

/// Null if there is none.
Handle current_context();

/// Whether `address` is in memory that the driver has handed out, to anyone in this process.
bool is_allocated(DeviceAddress address);

/// Where a texture object's texels lie. Nothing unless it is made of linear memory.
std::optional<Texture> linear_texture(uint64_t handle);

class Memory {
public:
    /// `purpose` is a noun, for the error if there is no room.
    Memory(uint64_t bytes, const Message& purpose);
    ~Memory();
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;

    DeviceAddress address() const { return address_; }

private:
    DeviceAddress address_ = 0;
};

/// Makes each thread's stack `factor` times as deep, for as long as it lives.
class DeeperStack {
public:
    explicit DeeperStack(size_t factor);
    ~DeeperStack();
    DeeperStack(const DeeperStack&) = delete;
    DeeperStack& operator=(const DeeperStack&) = delete;

private:
    size_t former_bytes_ = 0;
};

void upload(DeviceAddress to, std::span<const std::byte> bytes);
void download(DeviceAddress from, std::span<std::byte> bytes);
void copy(DeviceAddress to, DeviceAddress from, uint64_t bytes, Handle stream = nullptr);
void clear(DeviceAddress start, uint64_t bytes, Handle stream = nullptr);

/// Where a launch is queued, and how.
struct Queue {
    Handle stream = nullptr;
    std::vector<LaunchAttribute> attributes;
};

/// A kernel in a module that someone else keeps loaded.
class Kernel {
public:
    explicit Kernel(Handle function) : function_(function) {}

    Handle handle() const { return function_; }
    /// Without blocks_per_sm, which depends on the launch.
    Resources resources() const;
    /// With it. The shape must be legal.
    Resources resources_for(const LaunchShape& shape) const;
    uint32_t dynamic_shared_limit() const;
    void set_dynamic_shared_limit(uint32_t bytes) const;
    /// Takes all the attributes that can be set from `original`. The driver does not tell its cache preference.
    void imitate(const Kernel& original, CachePreference cache) const;
    /// A variable of the kernel's module.
    std::optional<DeviceAddress> find_global(const std::string& name) const;
    /// Another kernel of its module.
    std::optional<Kernel> sibling(const std::string& name) const;
    Status launch(const LaunchShape& shape, void** parameters, const Queue& queue) const;

private:
    int attribute(FunctionAttribute which) const;
    void set_attribute(FunctionAttribute which, int value) const;

    Handle function_;
};

class LoadedModule {
public:
    /// Compiles `ptx` for the current GPU. Throws Error with the compiler's log.
    explicit LoadedModule(const std::string& ptx);

    Kernel kernel(const std::string& name) const;
    DeviceAddress global(const char* name) const;

private:
    Owned module_;
};

/// Times whatever is queued on a stream between start() and stop().
class Stopwatch {
public:
    Stopwatch();

    void start(Handle stream) const;
    void stop(Handle stream) const;
    /// kNotReady until the work is done; afterwards, how it went, and on success its `time`.
    Status poll(Nanoseconds& time) const;

private:
    Owned start_;
    Owned stop_;
};

}  // namespace ww::gpu
