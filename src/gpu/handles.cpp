#include "gpu/handles.hpp"

#include <array>
#include <atomic>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace ww::gpu {
namespace {

std::atomic<bool> abandoned;

std::shared_ptr<void> owned(Handle handle, Status (*release)(Handle)) {
    return {handle, [release](Handle held) {
                if (!abandoned) release(held);
            }};
}

std::shared_ptr<void> make_event() {
    Handle event = nullptr;
    check(driver().create_event(&event, 0), "create a timer");
    return owned(event, driver().destroy_event);
}

}  // namespace

void abandon_resources() { abandoned = true; }

Memory::Memory(uint64_t bytes, std::string_view purpose) : size_(bytes) {
    const Status status = driver().allocate(&address_, std::max<uint64_t>(bytes, 1));
    if (status == kOutOfMemory) {
        size_t free = 0;
        size_t total = 0;
        driver().memory_info(&free, &total);
        fail("the GPU is out of memory: no room for {} ({}; {} of {} is free). Try a smaller --n.", purpose,
             byte_size(bytes), byte_size(free), byte_size(total));
    }
    check(status, "allocate GPU memory");
}

Memory::~Memory() {
    if (address_ != 0 && !abandoned) driver().release(address_);
}

Memory::Memory(Memory&& other) noexcept : address_(std::exchange(other.address_, 0)), size_(other.size_) {}

void Memory::clear(uint64_t offset, uint64_t bytes) const {
    if (bytes > 0) check(driver().set_bytes(address_ + offset, 0, bytes), "clear GPU memory");
}

void Memory::write(uint64_t offset, std::span<const std::byte> bytes) const {
    check(driver().upload(address_ + offset, bytes.data(), bytes.size()), "copy to the GPU");
}

void Memory::read(uint64_t offset, std::span<std::byte> bytes) const {
    if (!bytes.empty())
        check(driver().download(bytes.data(), address_ + offset, bytes.size()), "copy from the GPU");
}

void Memory::copy_from(const Memory& other) const {
    check(driver().copy(address_, other.address_, size_), "copy on the GPU");
}

Resources Kernel::resources() const {
    const auto attribute = [&](FunctionAttribute which) {
        int value = 0;
        check(driver().function_attribute(&value, which, function_), "inspect the kernel");
        return static_cast<uint32_t>(value);
    };
    return {.registers = attribute(FunctionAttribute::registers),
            .static_shared = attribute(FunctionAttribute::static_shared),
            .local_bytes = attribute(FunctionAttribute::local_bytes)};
}

Resources Kernel::resources_for(const LaunchShape& shape) const {
    int blocks = 0;
    check(driver().blocks_per_sm(&blocks, function_, static_cast<int>(shape.threads_per_block()),
                                 shape.dynamic_shared),
          "work out the kernel's occupancy");
    Resources all = resources();
    all.blocks_per_sm = static_cast<uint32_t>(blocks);
    return all;
}

uint32_t Kernel::dynamic_shared_limit() const {
    int allowed = 0;
    check(driver().function_attribute(&allowed, FunctionAttribute::max_dynamic_shared, function_),
          "inspect the kernel");
    return static_cast<uint32_t>(allowed);
}

std::optional<DeviceAddress> Kernel::find_global(const std::string& name) const {
    Handle module = nullptr;
    check(driver().function_module(&module, function_), "find the kernel's module");
    DeviceAddress address = 0;
    size_t bytes = 0;
    if (driver().module_global(&address, &bytes, module, name.c_str()) != kSuccess) return std::nullopt;
    return address;
}

Status Kernel::launch_cooperative(const LaunchShape& shape, void** parameters) const {
    return driver().launch_cooperative(function_, shape.grid.x, shape.grid.y, shape.grid.z, shape.block.x,
                                       shape.block.y, shape.block.z, shape.dynamic_shared, nullptr, parameters);
}

void Kernel::allow_dynamic_shared(uint32_t bytes) const {
    if (bytes <= dynamic_shared_limit()) return;
    check(
        driver().set_function_attribute(function_, FunctionAttribute::max_dynamic_shared, static_cast<int>(bytes)),
        "reserve shared memory");
}

Status Kernel::launch(const LaunchShape& shape, void** parameters, Handle stream) const {
    return driver().launch(function_, shape.grid.x, shape.grid.y, shape.grid.z, shape.block.x, shape.block.y,
                           shape.block.z, shape.dynamic_shared, stream, parameters, nullptr);
}

LoadedModule::LoadedModule(const std::string& ptx) {
    std::array<char, 4096> log{};
    std::array options{JitOption::error_log, JitOption::error_log_bytes};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the API passes numbers in pointers
    std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
    Handle module = nullptr;
    const Status status = driver().load_module(&module, ptx.c_str(), options.size(), options.data(), values.data());
    if (status != kSuccess) fail("the driver cannot compile the kernel: {}\n{}", describe(status), log.data());
    module_ = owned(module, driver().unload_module);
}

Kernel LoadedModule::kernel(const std::string& name) const {
    Handle function = nullptr;
    check(driver().module_function(&function, module_.get(), name.c_str()), "find the kernel");
    return Kernel(function);
}

DeviceAddress LoadedModule::global(const char* name) const {
    DeviceAddress address = 0;
    size_t bytes = 0;
    check(driver().module_global(&address, &bytes, module_.get(), name), "find a variable on the GPU");
    return address;
}

Stopwatch::Stopwatch() : start_(make_event()), stop_(make_event()) {}

void Stopwatch::start(Handle stream) const { check(driver().record_event(start_.get(), stream), "start a timer"); }

// A kernel that has already faulted fails this call too; poll() is what reports it.
void Stopwatch::stop(Handle stream) const { driver().record_event(stop_.get(), stream); }

Status Stopwatch::poll() const { return driver().query_event(stop_.get()); }

Nanoseconds Stopwatch::elapsed() const {
    float milliseconds = 0;
    check(driver().elapsed_ms(&milliseconds, start_.get(), stop_.get()), "read a timer");
    return {std::max(1.0, std::round(static_cast<double>(milliseconds) * 1e6))};
}

}  // namespace ww::gpu
