#include "gpu/gpu.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <thread>

#include "base/error.hpp"

namespace ww::gpu {
namespace {

// watch_clocks waits for %globaltimer to step, then watches both clocks for `span` ns. It stores the smallest step,
// the time that passed, the cycles that passed and the time at its end. watch_starts does nothing, so its time is
// that of starting blocks.
constexpr const char* kHelperKernels = R"(.version 6.3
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
    st.u64 [at+24], now;
    ret;
}
.visible .entry watch_starts() {
    ret;
}
)";

using Readings = std::array<uint64_t, 4>;

constexpr uint64_t kHoldNs = 60'000;
/// Some two hundred steps of the coarsest %globaltimer.
constexpr uint64_t kClockWatchNs = 200'000;
/// sm_75, which is Turing.
constexpr uint32_t kOldestArchitecture = 75;

int driver_version() {
    int version = 0;
    check(driver().version(&version), "gpu.cannot-read-version");
    return version;
}

int device_handle(uint32_t ordinal) {
    int device = 0;
    check(driver().device_at(&device, static_cast<int>(ordinal)), "gpu.cannot-open");
    return device;
}

Device describe_device(int handle) {
    const auto attribute = [&](DeviceAttribute which, int offset = 0) {
        int value = 0;
        check(driver().device_attribute(&value, DeviceAttribute{static_cast<int>(which) + offset}, handle),
              "gpu.cannot-inspect");
        return static_cast<uint32_t>(value);
    };
    const auto extent = [&](DeviceAttribute x) { return Dim3{attribute(x), attribute(x, 1), attribute(x, 2)}; };
    std::array<char, 256> name{};
    size_t memory = 0;
    check(driver().device_name(name.data(), name.size() - 1, handle), "gpu.cannot-read-name");
    check(driver().device_memory(&memory, handle), "gpu.cannot-read-memory-size");
    using enum DeviceAttribute;
    return {
        .name = name.data(),
        .driver = std::to_string(driver_version() / 1000) + "." + std::to_string(driver_version() % 1000 / 10),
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

/// A CUdevice is its ordinal.
uint32_t current_device() {
    int device = 0;
    check(driver().context_device(&device), "gpu.cannot-open");
    return static_cast<uint32_t>(device);
}

/// The newest PTX ISA that a driver for that CUDA version reads, times ten.
uint32_t newest_isa(int cuda) {
    const auto minor = static_cast<uint32_t>(cuda % 1000 / 10);
    if (cuda >= 13000) return 90 + static_cast<uint32_t>(cuda / 1000 - 13) * 10 + minor;
    constexpr std::array<uint32_t, 10> kCuda12{80, 81, 82, 83, 84, 85, 85, 86, 87, 88};
    return cuda >= 12000 ? kCuda12[std::min(minor, 9U)] : 70 + minor;
}

Nanoseconds wait_for(const Stopwatch& stopwatch, std::chrono::duration<double> timeout) {
    // Sleeping would delay the end of a short kernel by more than it takes.
    constexpr auto kLongestSpin = std::chrono::milliseconds(20);
    const auto began = std::chrono::steady_clock::now();
    Nanoseconds time;
    Status status = kNotReady;
    while ((status = stopwatch.poll(time)) == kNotReady) {
        const auto waited = std::chrono::steady_clock::now() - began;
        if (waited > timeout) {
            abandon_resources();
            throw KernelTimeout(note("gpu.timeout", Brief{timeout.count()}));
        }
        if (waited > kLongestSpin) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (status != kSuccess) throw fault_from(status, describe(status));
    return time;
}

}  // namespace

std::vector<Device> list_devices() {
    int count = 0;
    check(driver().device_count(&count), "gpu.cannot-count");
    std::vector<Device> devices(static_cast<size_t>(count));
    for (uint32_t i = 0; i < devices.size(); ++i) devices[i] = describe_device(device_handle(i));
    return devices;
}

std::optional<Message> why_unusable(const Device& device) {
    if (device.architecture >= kOldestArchitecture) return std::nullopt;
    return say("gpu.too-old", "{name} is sm_{architecture}; warpwatch records on sm_75 (Turing) and later",
               device.name, device.architecture);
}

bool has_watchdog(uint32_t ordinal) {
    int value = 0;
    check(driver().device_attribute(&value, DeviceAttribute::has_watchdog, device_handle(ordinal)),
          "gpu.cannot-inspect");
    return value != 0;
}

Handle open_primary_context(uint32_t ordinal) {
    usable_device(ordinal);
    Handle context = nullptr;
    check(driver().retain_context(&context, device_handle(ordinal)), "gpu.cannot-open");
    check(driver().use_context(context), "gpu.cannot-open");
    return context;
}

KernelFault fault_from(Status status, const Message& cause) {
    using Kind = KernelFault::Kind;
    switch (status) {
        case kIllegalAddress: return {Kind::bad_address, {}, note("gpu.bad-address", cause)};
        case kMisalignedAddress: return {Kind::misaligned, {}, note("gpu.misaligned", cause)};
        case kLaunchTimeout: return {Kind::other, {}, note("gpu.watchdog", cause)};
        default: return {Kind::other, {}, note("gpu.fault", cause)};
    }
}

Device usable_device(uint32_t ordinal) {
    const std::vector<Device> devices = list_devices();
    if (ordinal >= devices.size()) {
        List present;
        for (size_t i = 0; i < devices.size(); ++i)
            present.items.emplace_back(std::to_string(i) + " (" + devices[i].name + ")");
        reject(say("gpu.no-such", "there is no GPU {number}. This machine has GPU {present}.", ordinal, present));
    }
    if (const auto problem = why_unusable(devices[ordinal])) fail(*problem);
    return devices[ordinal];
}

Gpu::Gpu()
    : ordinal_(current_device()),
      device_(usable_device(ordinal_)),
      has_watchdog_(gpu::has_watchdog(ordinal_)),
      context_(current_context()),
      helpers_(kHelperKernels),
      readings_(sizeof(Readings), note("room.timing")) {
    // A sweep opens its GPU for every launch, and all its captures must describe the same device.
    static std::mutex mutex;
    static auto* const measured = new std::map<uint32_t, double>;  // a program's static destructors may launch
    const std::scoped_lock lock(mutex);
    if (!measured->contains(ordinal_)) (*measured)[ordinal_] = measure_block_start_ns();
    device_.block_start_ns = measured->at(ordinal_);
}

uint64_t Gpu::free_memory() const {
    size_t free = 0;
    size_t total = 0;
    check(driver().memory_info(&free, &total), "gpu.cannot-read-free-memory");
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
    check(helpers_.kernel("watch_clocks").launch({}, parameters.data(), {stream}), "gpu.cannot-read-clocks");
}

Nanoseconds Gpu::run(const Kernel& kernel, const Job& job, std::vector<Bytes> parameters, Queue queue) const {
    std::vector<void*> pointers(parameters.size());
    std::ranges::transform(parameters, pointers.begin(), [](Bytes& parameter) { return parameter.data(); });
    constexpr auto kCooperative = LaunchAttribute::Id::cooperative;
    if (job.cooperative && std::ranges::count(queue.attributes, kCooperative, &LaunchAttribute::id) == 0)
        queue.attributes.push_back({kCooperative, {1}});
    constexpr auto kCluster = LaunchAttribute::Id::cluster;
    if (const Dim3 cluster = job.shape.cluster;
        job.shape.has_clusters() && std::ranges::count(queue.attributes, kCluster, &LaunchAttribute::id) == 0)
        queue.attributes.push_back(
            {kCluster, {static_cast<int>(cluster.x), static_cast<int>(cluster.y), static_cast<int>(cluster.z)}});
    const Stopwatch stopwatch;
    hold_up(queue.stream);
    stopwatch.start(queue.stream);
    check(kernel.launch(job.shape, pointers.data(), queue), "gpu.cannot-launch");
    stopwatch.stop(queue.stream);
    return wait_for(stopwatch, job.timeout);
}

probe::ClockHint Gpu::measure_clocks() const {
    watch_clocks(kClockWatchNs, nullptr);
    Readings readings{};
    download(readings_.address(), std::as_writable_bytes(std::span(readings)));
    return {.ghz = share(readings[2], readings[1]), .tick = {static_cast<double>(readings[0])}};
}

void Gpu::hold_up(Handle stream) const { watch_clocks(kHoldNs, stream); }

uint64_t Gpu::read_timer(Handle before, Handle after) const {
    hold_up(nullptr);
    check(driver().record_event(before, nullptr), "gpu.cannot-start-timer");
    watch_clocks(1, nullptr);
    check(driver().record_event(after, nullptr), "gpu.cannot-start-timer");
    Readings readings{};
    download(readings_.address(), std::as_writable_bytes(std::span(readings)));
    return readings[3] - readings[1] / 2;
}

double Gpu::measure_block_start_ns() const {
    // About 160 µs on an H100, beside which a launch's own 1 µs of jitter is small.
    constexpr uint32_t kBlocks = 1 << 18;
    // Other work on the GPU, and a cold first run, can only add time.
    constexpr int kRuns = 3;
    if (driver().synchronize() != kSuccess) return 0;
    const Kernel kernel = helpers_.kernel("watch_starts");
    const auto fastest = [&](uint32_t blocks) {
        const Job job{.shape = {.grid = {blocks}}};
        Nanoseconds least = run(kernel, job, {}, {});
        for (int i = 1; i < kRuns; ++i) least = std::min(least, run(kernel, job, {}, {}));
        return least;
    };
    return std::max((fastest(kBlocks) - fastest(1)).count, 0.0) / (kBlocks - 1);
}

}  // namespace ww::gpu
