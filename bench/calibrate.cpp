// Measures GPU 0, and prints numbers for the "measured" group of its file in devices/.
#include <fmt/core.h>

#include <cstring>
#include <exception>

#include "base/locations.hpp"
#include "record/lone_launch.hpp"
#include "session/gpu_backend.hpp"
#include "session/measurement.hpp"

namespace ww {
namespace {

struct Reading {
    double nanoseconds = 0;
    float stored = 0;
};

Reading measure(session::Backend& gpu, const LaunchOptions& launch, bool read_result = true,
                const std::string& file = "microbenchmarks.cu") {
    const Request request{.target = data_directory() / "kernels/calibration" / file, .launch = launch};
    const PreparedKernel prepared(request, open_target(request), gpu.device());
    const LoneLaunch lone(gpu, prepared);
    Reading reading{session::Measurement(gpu, lone.call()).time_plain().median().count};
    if (read_result) std::memcpy(&reading.stored, lone.outputs()[0].data(), sizeof reading.stored);
    return reading;
}

void show(std::string_view key, double value) { fmt::print("\"{}\": {:.4g},\n", key, value); }

void calibrate_hopper(session::Backend& gpu, double l2_latency) {
    const auto cycles = [&](const std::string& kernel, const std::string& block, const std::string& grid = "1") {
        return double{measure(gpu, {.grid = grid, .block = block, .kernel = kernel}, true, "modern.cu").stored};
    };
    show("mma_latency", cycles("mma_latency", "32"));
    // Two warps on each of the four tensor cores, with eight products a step.
    for (const char* kernel : {"mma_issue", "mma_f64_issue"}) show(kernel, cycles(kernel, "256") / 16);
    const double one = cycles("wgmma_group<1>", "128");
    const double each = (cycles("wgmma_group<9>", "128") - one) / 8;
    show("wgmma_latency", one - each);
    show("wgmma_issue", each / 8);
    show("mbarrier_latency", cycles("mbarrier_latency", "1"));
    show("bulk_latency", cycles("bulk_copy", "1") - l2_latency);
    for (const char* kernel : {"cluster_barrier_latency", "cluster_shared_latency"})
        show(kernel, cycles(kernel, "32", "2"));
}

void calibrate() {
    session::GpuBackend gpu(0);
    const Device& device = gpu.device();
    fmt::print("{}\n", device.name);
    for (const char* kernel : {"alu_latency", "special_latency", "shared_latency"})
        show(kernel, measure(gpu, {.kernel = kernel}).stored);
    show("barrier_latency", measure(gpu, {.block = "128", .kernel = "barrier_latency"}).stored);
    const double l2_latency =
        measure(gpu, {.kernel = "global_latency", .arguments = {"zeros=[1M]:zeros", "stride=64", "mask=32K-1"}})
            .stored;
    show("l2_latency", l2_latency);
    if (device.architecture == kFirstWithClusters) calibrate_hopper(gpu, l2_latency);
    // Clearing a large output before each run is what empties L2.
    show("dram_latency", measure(gpu, {.kernel = "global_latency",
                                       .arguments = {"out=[64M]", "zeros=[4M]:zeros", "stride=1056", "mask=4M-1"}})
                             .stored);

    const double launch = measure(gpu, {.kernel = "empty"}).nanoseconds;
    show("launch_ns", launch);
    show("block_start_ns", device.block_start_ns);
    const double ghz = gpu.gpu().measure_clocks().ghz;
    show("clock_ghz", ghz);
    // With all its shared memory taken, an SM holds one block at a time.
    const LaunchOptions one_at_a_time{
        .grid = "1000*sms", .shared = std::to_string(device.shared_per_block_opt_in), .kernel = "empty"};
    show("block_turnover", (measure(gpu, one_at_a_time).nanoseconds - launch) / 1000 * ghz);

    const uint64_t vectors = 128 << 10;
    const LaunchOptions in_l2{.grid = "4*sms",
                              .block = "128",
                              .n = std::to_string(vectors),
                              .kernel = "read_repeatedly",
                              .arguments = {"in=zeros", "passes=2000"}};
    show("l2_sectors_per_cycle", 2000.0 * vectors / 2 / ((measure(gpu, in_l2).nanoseconds - launch) * ghz));
    const double copy =
        measure(gpu, {.block = "256", .n = "32M", .kernel = "copy_wide", .arguments = {"in=zeros"}}, false)
            .nanoseconds;
    show("bandwidth_gbs", device.bandwidth_gbs);
    show("dram_efficiency", 32.0 * (32 << 20) / (copy - launch) / device.bandwidth_gbs);
}

}  // namespace
}  // namespace ww

int main() try {
    ww::calibrate();
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
