#include "gpu/gpu.hpp"

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace ww::gpu {
namespace {

// Waits for %globaltimer to step, then watches both clocks for `span` ns. Stores the smallest step, the time
// that passed and the cycles that passed.
constexpr const char* kWatchClocks = R"(.version 6.3
.target sm_50
.address_size 64
.visible .entry watch_clocks(.param .u64 out, .param .u64 span) {
    .reg .u64 at, wanted, before, now, first, first_cycle, cycle, step, tick, passed;
    .reg .pred again;
    ld.param.u64 at, [out];
    ld.param.u64 wanted, [span];
    mov.u64 before, %globaltimer;
edge:
    mov.u64 first, %globaltimer;
    mov.u64 first_cycle, %clock64;
    setp.eq.u64 again, first, before;
    @again bra edge;
    mov.u64 before, first;
    mov.u64 tick, -1;
watch:
    mov.u64 now, %globaltimer;
    mov.u64 cycle, %clock64;
    setp.eq.u64 again, now, before;
    @again bra watch;
    sub.u64 step, now, before;
    min.u64 tick, tick, step;
    mov.u64 before, now;
    sub.u64 passed, now, first;
    setp.lt.u64 again, passed, wanted;
    @again bra watch;
    sub.u64 cycle, cycle, first_cycle;
    st.u64 [at], tick;
    st.u64 [at+8], passed;
    st.u64 [at+16], cycle;
    ret;
}
)";

using Readings = std::array<uint64_t, 3>;

int driver_version() {
    int version = 0;
    check(driver().version(&version), "read the driver's version");
    return version;
}

int device_handle(uint32_t ordinal) {
    int device = 0;
    check(driver().device_at(&device, static_cast<int>(ordinal)), "open the GPU");
    return device;
}

Device describe_device(int handle) {
    const auto attribute = [&](DeviceAttribute which, int offset = 0) {
        int value = 0;
        check(driver().device_attribute(&value, DeviceAttribute{static_cast<int>(which) + offset}, handle),
              "inspect the GPU");
        return static_cast<uint32_t>(value);
    };
    const auto extent = [&](DeviceAttribute x) { return Dim3{attribute(x), attribute(x, 1), attribute(x, 2)}; };
    std::array<char, 256> name{};
    size_t memory = 0;
    check(driver().device_name(name.data(), name.size() - 1, handle), "read the GPU's name");
    check(driver().device_memory(&memory, handle), "read the GPU's memory size");
    using enum DeviceAttribute;
    return {
        .name = name.data(),
        .driver = fmt::format("{}.{}", driver_version() / 1000, driver_version() % 1000 / 10),
        .architecture = attribute(major) * 10 + attribute(minor),
        .sm_count = attribute(sm_count),
        .max_blocks_per_sm = attribute(max_blocks_per_sm),
        .max_threads_per_sm = attribute(max_threads_per_sm),
        .max_threads_per_block = attribute(max_threads_per_block),
        .max_block = extent(max_block_x),
        .max_grid = extent(max_grid_x),
        .registers_per_sm = attribute(registers_per_sm),
        .shared_per_sm = attribute(shared_per_sm),
        .shared_per_block = attribute(shared_per_block),
        .shared_per_block_opt_in = attribute(shared_per_block_opt_in),
        .shared_reserved_per_block = attribute(shared_reserved_per_block),
        .memory = memory,
        .clock_ghz = attribute(clock_khz) / 1e6,
        .bandwidth_gbs = 2.0 * attribute(memory_clock_khz) * attribute(memory_bus_bits) / 8 / 1e6,
    };
}

Handle open_context(uint32_t ordinal) {
    Handle context = nullptr;
    check(driver().retain_context(&context, device_handle(ordinal)), "open the GPU");
    check(driver().use_context(context), "open the GPU");
    return context;
}

/// The newest PTX ISA that a driver for that CUDA version reads, times ten.
uint32_t newest_isa(int cuda) {
    const auto minor = static_cast<uint32_t>(cuda % 1000 / 10);
    if (cuda >= 13000) return 90 + static_cast<uint32_t>(cuda / 1000 - 13) * 10 + minor;
    constexpr std::array<uint32_t, 10> kCuda12{80, 81, 82, 83, 84, 85, 85, 86, 87, 88};
    return cuda >= 12000 ? kCuda12[std::min(minor, 9U)] : 70 + minor;
}

}  // namespace

std::vector<Device> list_devices() {
    int count = 0;
    check(driver().device_count(&count), "count the GPUs");
    std::vector<Device> devices(static_cast<size_t>(count));
    for (uint32_t i = 0; i < devices.size(); ++i) devices[i] = describe_device(device_handle(i));
    return devices;
}

Device usable_device(uint32_t ordinal) {
    const std::vector<Device> devices = list_devices();
    if (ordinal >= devices.size()) {
        std::vector<std::string> names(devices.size());
        for (size_t i = 0; i < devices.size(); ++i) names[i] = fmt::format("{} ({})", i, devices[i].name);
        reject("there is no GPU {}. This machine has GPU {}.", ordinal, join(names, ", "));
    }
    if (devices[ordinal].architecture < 75) {
        fail("{} is sm_{}; warpwatch records on sm_75 (Turing) and later", devices[ordinal].name,
             devices[ordinal].architecture);
    }
    return devices[ordinal];
}

Gpu::Gpu(uint32_t ordinal)
    : device_(usable_device(ordinal)),
      context_(open_context(ordinal)),
      helpers_(kWatchClocks),
      readings_(sizeof(Readings), "timing") {}

void Gpu::make_current() const { check(driver().use_context(context_), "open the GPU"); }

uint64_t Gpu::free_memory() const {
    size_t free = 0;
    size_t total = 0;
    check(driver().memory_info(&free, &total), "read the GPU's free memory");
    return free;
}

std::string Gpu::loadable_text(ptx::Module module) const {
    // A toolkit stamps its own ISA version on everything. If the code really needs it, the driver will say so.
    module.version = std::min(module.version, newest_isa(driver_version()));
    return ptx::print(module);
}

void Gpu::watch_clocks(uint64_t nanoseconds, Handle stream) const {
    DeviceAddress out = readings_.address();
    std::array<void*, 2> parameters{&out, &nanoseconds};
    check(helpers_.kernel("watch_clocks").launch({}, parameters.data(), stream), "read the GPU's clocks");
}

void Gpu::hold(Handle stream) const { watch_clocks(60'000, stream); }

probe::ClockHint Gpu::measure_clocks() const {
    watch_clocks(200'000, nullptr);
    Readings readings{};
    readings_.read(0, std::as_writable_bytes(std::span(readings)));
    return {.ghz = share(readings[2], readings[1]), .tick = {static_cast<double>(readings[0])}};
}

}  // namespace ww::gpu
