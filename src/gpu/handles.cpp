#include "gpu/handles.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

#include "base/error.hpp"

namespace ww::gpu {
namespace {

std::atomic<bool> abandoned;

}  // namespace

Owned owned(Handle handle, Status (*release)(Handle)) {
    return {handle, [release](Handle held) {
                if (!abandoned) release(held);
            }};
}

Owned make_event() {
    Handle event = nullptr;
    check(driver().create_event(&event, 0), "gpu.cannot-create-timer");
    return owned(event, driver().destroy_event);
}

void abandon_resources() { abandoned = true; }

Handle current_context() {
    Handle context = nullptr;
    check(driver().current_context(&context), "gpu.cannot-open");
    return context;
}

bool is_allocated(DeviceAddress address) {
    unsigned type = 0;
    return driver().pointer_attribute(&type, PointerAttribute::memory_type, address) == kSuccess;
}

std::optional<Texture> linear_texture(uint64_t handle) {
    Resource resource;
    if (driver().texture_resource(&resource, handle) != kSuccess || resource.type != Resource::kLinear)
        return std::nullopt;
    // Unsigned and signed integers of 8, 16 and 32 bits, then half and float.
    static const std::map<int, uint8_t> sizes{{1, 1}, {2, 2}, {3, 4}, {8, 1}, {9, 2}, {10, 4}, {16, 2}, {32, 4}};
    if (!sizes.contains(resource.format)) return std::nullopt;
    Texture texture{.base = resource.address,
                    .channels = static_cast<uint8_t>(resource.channels),
                    .channel_bytes = sizes.at(resource.format)};
    texture.size[0] = static_cast<uint32_t>(resource.bytes / texture.texel_bytes());
    return texture;
}

Memory::Memory(uint64_t bytes, const Message& purpose) {
    const Status status = driver().allocate(&address_, std::max<uint64_t>(bytes, 1));
    if (status == kOutOfMemory) {
        size_t free = 0;
        size_t total = 0;
        driver().memory_info(&free, &total);
        fail(note("gpu.out-of-memory", purpose, ByteSize{bytes}, ByteSize{free}, ByteSize{total}));
    }
    check(status, "gpu.cannot-allocate");
}

Memory::~Memory() {
    if (!abandoned) driver().release(address_);
}

DeeperStack::DeeperStack(size_t factor) {
    check(driver().limit(&former_bytes_, Limit::stack_bytes), "gpu.cannot-deepen-stack");
    check(driver().set_limit(Limit::stack_bytes, former_bytes_ * factor), "gpu.cannot-deepen-stack");
}

DeeperStack::~DeeperStack() {
    if (!abandoned) driver().set_limit(Limit::stack_bytes, former_bytes_);
}

void upload(DeviceAddress to, std::span<const std::byte> bytes) {
    check(driver().upload(to, bytes.data(), bytes.size()), "gpu.cannot-upload");
}

void download(DeviceAddress from, std::span<std::byte> bytes) {
    if (!bytes.empty()) check(driver().download(bytes.data(), from, bytes.size()), "gpu.cannot-download");
}

void copy(DeviceAddress to, DeviceAddress from, uint64_t bytes, Handle stream) {
    if (bytes > 0) check(driver().copy(to, from, bytes, stream), "gpu.cannot-copy");
}

void clear(DeviceAddress start, uint64_t bytes, Handle stream) {
    if (bytes > 0) check(driver().set_bytes(start, 0, bytes, stream), "gpu.cannot-clear");
}

int Kernel::attribute(FunctionAttribute which) const {
    int value = 0;
    check(driver().function_attribute(&value, which, function_), "gpu.cannot-inspect-kernel");
    return value;
}

void Kernel::set_attribute(FunctionAttribute which, int value) const {
    check(driver().set_function_attribute(function_, which, value), "gpu.cannot-set-attribute");
}

Resources Kernel::resources() const {
    Resources all{.registers = static_cast<uint32_t>(attribute(FunctionAttribute::registers)),
                  .static_shared = static_cast<uint32_t>(attribute(FunctionAttribute::static_shared)),
                  .local_bytes = static_cast<uint32_t>(attribute(FunctionAttribute::local_bytes))};
    // It is −1 until the program states a preference.
    if (const int carveout = attribute(FunctionAttribute::carveout); carveout >= 0)
        all.carveout = static_cast<uint32_t>(carveout);
    return all;
}

Resources Kernel::resources_for(const LaunchShape& shape) const {
    int blocks = 0;
    check(driver().blocks_per_sm(&blocks, function_, static_cast<int>(shape.threads_per_block()),
                                 shape.dynamic_shared),
          "gpu.cannot-find-occupancy");
    Resources all = resources();
    all.blocks_per_sm = static_cast<uint32_t>(blocks);
    return all;
}

uint32_t Kernel::dynamic_shared_limit() const {
    return static_cast<uint32_t>(attribute(FunctionAttribute::max_dynamic_shared));
}

void Kernel::set_dynamic_shared_limit(uint32_t bytes) const {
    set_attribute(FunctionAttribute::max_dynamic_shared, static_cast<int>(bytes));
}

void Kernel::imitate(const Kernel& original, CachePreference cache) const {
    check(driver().set_cache_preference(function_, cache), "gpu.cannot-set-attribute");
    using enum FunctionAttribute;
    for (const FunctionAttribute which : {max_dynamic_shared, carveout, any_cluster_size, cluster_width,
                                          cluster_height, cluster_depth, cluster_policy}) {
        // One that the code fixes is the same already, and may not be set.
        if (const int value = original.attribute(which); value != attribute(which)) set_attribute(which, value);
    }
}

std::optional<DeviceAddress> Kernel::find_global(const std::string& name) const {
    Handle module = nullptr;
    check(driver().function_module(&module, function_), "gpu.cannot-find-module");
    DeviceAddress address = 0;
    size_t bytes = 0;
    if (driver().module_global(&address, &bytes, module, name.c_str()) != kSuccess) return std::nullopt;
    return address;
}

std::optional<Kernel> Kernel::sibling(const std::string& name) const {
    Handle module = nullptr;
    Handle other = nullptr;
    if (driver().function_module(&module, function_) != kSuccess ||
        driver().module_function(&other, module, name.c_str()) != kSuccess)
        return std::nullopt;
    return Kernel(other);
}

Status Kernel::launch(const LaunchShape& shape, void** parameters, const Queue& queue) const {
    const LaunchConfig config{.grid = {shape.grid.x, shape.grid.y, shape.grid.z},
                              .block = {shape.block.x, shape.block.y, shape.block.z},
                              .shared = shape.dynamic_shared,
                              .stream = queue.stream,
                              .attributes = queue.attributes.data(),
                              .attribute_count = static_cast<unsigned>(queue.attributes.size())};
    return driver().launch(&config, function_, parameters, nullptr);
}

LoadedModule::LoadedModule(const std::string& ptx) {
    std::array<char, 4096> log{};
    std::array options{JitOption::error_log, JitOption::error_log_bytes};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the API passes numbers in pointers
    std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
    Handle module = nullptr;
    const Status status = driver().load_module(&module, ptx.c_str(), options.size(), options.data(), values.data());
    if (status != kSuccess) fail(note("gpu.cannot-compile", describe(status), log.data()));
    module_ = owned(module, driver().unload_module);
}

Kernel LoadedModule::kernel(const std::string& name) const {
    Handle function = nullptr;
    check(driver().module_function(&function, module_.get(), name.c_str()), "gpu.cannot-find-kernel");
    return Kernel(function);
}

DeviceAddress LoadedModule::global(const char* name) const {
    DeviceAddress address = 0;
    size_t bytes = 0;
    check(driver().module_global(&address, &bytes, module_.get(), name), "gpu.cannot-find-variable");
    return address;
}

Stopwatch::Stopwatch() : start_(make_event()), stop_(make_event()) {}

void Stopwatch::start(Handle stream) const {
    check(driver().record_event(start_.get(), stream), "gpu.cannot-start-timer");
}

// A kernel that has already faulted fails this call too; poll() is what reports it.
void Stopwatch::stop(Handle stream) const { driver().record_event(stop_.get(), stream); }

Status Stopwatch::poll(Nanoseconds& time) const {
    float milliseconds = 0;
    Status status = driver().query_event(stop_.get());
    if (status == kSuccess) status = driver().elapsed_ms(&milliseconds, start_.get(), stop_.get());
    time = {std::max(1.0, std::round(static_cast<double>(milliseconds) * 1e6))};
    return status;
}

}  // namespace ww::gpu
