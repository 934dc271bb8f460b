// Measures GPU 0, and prints numbers for the "measured" group of its file in devices/.
#include <fmt/core.h>

#include <exception>

#include "bench.hpp"

namespace ww::calibration {
namespace {

void calibrate_hopper(Bench& bench, double l2_latency) {
    const auto cycles = [&](const std::string& kernel, const std::string& block, const std::string& grid = "1") {
        return double{bench.measure("modern.cu", {.grid = grid, .block = block, .kernel = kernel}).stored};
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
    Bench bench;
    const Device& device = bench.device();
    const auto measure = [&](const LaunchOptions& launch, bool read_result = true) {
        return bench.measure("microbenchmarks.cu", launch, read_result);
    };
    fmt::print("{}\n", device.name);
    for (const char* kernel : {"alu_latency", "special_latency", "shared_latency"})
        show(kernel, measure({.kernel = kernel}).stored);
    show("barrier_latency", measure({.block = "128", .kernel = "barrier_latency"}).stored);
    const double l2_latency =
        measure({.kernel = "global_latency", .arguments = {"zeros=[1M]:zeros", "stride=64", "mask=32K-1"}}).stored;
    show("l2_latency", l2_latency);
    if (device.architecture == kFirstWithClusters) calibrate_hopper(bench, l2_latency);
    // Clearing a large output before each run is what empties L2.
    show("dram_latency", measure({.kernel = "global_latency",
                                  .arguments = {"out=[64M]", "zeros=[4M]:zeros", "stride=1056", "mask=4M-1"}})
                             .stored);

    const double launch = measure({.kernel = "empty"}).nanoseconds;
    show("launch_ns", launch);
    show("block_start_ns", device.block_start_ns);
    const double ghz = bench.ghz();
    show("clock_ghz", ghz);
    // With all its shared memory taken, an SM holds one block at a time.
    const auto turnover = [&](const char* block) {
        const LaunchOptions one_at_a_time{.grid = "1000*sms",
                                          .block = block,
                                          .shared = std::to_string(device.shared_per_block_opt_in),
                                          .kernel = "empty"};
        return (measure(one_at_a_time).nanoseconds - launch) / 1000 * ghz;
    };
    show("block_turnover", turnover("32"));
    show("turnover_warp_cycles", (turnover("1024") - turnover("32")) / 31);
    const double copy =
        measure({.block = "256", .n = "32M", .kernel = "copy_wide", .arguments = {"in=zeros"}}, false).nanoseconds;
    show("bandwidth_gbs", device.bandwidth_gbs);
    show("dram_efficiency", 32.0 * (32 << 20) / (copy - launch) / device.bandwidth_gbs);
    const double alu_latency = measure({.kernel = "alu_latency"}).stored;
    calibrate_pipes(bench, alu_latency);
    calibrate_memory(bench, alu_latency);
}

}  // namespace
}  // namespace ww::calibration

int main() try {
    ww::calibration::calibrate();
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
