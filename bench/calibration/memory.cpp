// The rates and latencies of all that lies between an SM and DRAM.
#include <fmt/core.h>

#include "bench.hpp"

namespace ww::calibration {
namespace {

/// As memory.cu has them.
struct Walk {
    const char* elements = "";
    int piece = 5;
    int leap = 1;
};

constexpr int kScatter = 1'000'003;
constexpr const char* kInL2 = "2M";
constexpr const char* kInDram = "256M";

class Walker {
public:
    explicit Walker(Bench& bench) : bench_(bench), sms_(bench.device().sm_count) {}

    /// Cycles for a round, in which a warp makes as many requests as the kernel has in flight.
    double round(const std::string& kernel, uint32_t blocks, uint32_t threads, Walk walk, int rounds,
                 int lanes = 32) {
        const bool only_reads = kernel.find("reads") != std::string::npos;
        std::vector<std::string> arguments{fmt::format("out=[{}]:zeros", only_reads ? "1" : walk.elements),
                                           fmt::format("piece={}", walk.piece), fmt::format("leap={}", walk.leap),
                                           fmt::format("mask={}-1", walk.elements)};
        if (only_reads || kernel.starts_with("copies"))
            arguments.push_back(fmt::format("in=[{}]:zeros", walk.elements));
        if (kernel.starts_with("additions")) arguments.push_back(fmt::format("lanes={}", lanes));
        return bench_.cycles_of_round("memory.cu",
                                      {.grid = std::to_string(blocks),
                                       .block = std::to_string(threads),
                                       .kernel = kernel,
                                       .arguments = arguments},
                                      rounds);
    }

    /// Cycles for each request, in one SM that has 32 warps; and in the whole GPU, when it is full.
    double in_sm(const std::string& kernel, int flight, Walk walk) {
        return round(kernel, 1, 1024, walk, 64) / (32 * flight);
    }
    double in_gpu(const std::string& kernel, int flight, Walk walk, int rounds, int lanes = 32) {
        return round(kernel, 2 * sms_, 1024, walk, rounds, lanes) / (64.0 * sms_ * flight);
    }

    uint32_t sms() const { return sms_; }

private:
    Bench& bench_;
    uint32_t sms_;
};

void calibrate_caches(Walker& walker) {
    show("l1_lines_per_cycle", 32 / walker.in_sm("reads<8>", 8, {"16K", 0, 33}));
    // A lone SM gets more than one with busy neighbours.
    show("port_read_cycles", walker.round("wide_reads<4>", 8, 1024, {"512K"}, 16) / (32 * 4) / 16);
    show("port_write_cycles", walker.in_sm("writes<float4>", 4, {"512K"}) / 16);
    const double sector = walker.in_gpu("reads_past_l1<8>", 8, {"4M"}, 32) / 4;
    show("l2_sectors_per_cycle", 1 / sector);
    show("l2_line_cost", walker.in_gpu("reads_past_l1<8>", 8, {kInL2, 0, kScatter}, 4) / 32 / sector);
    show("l2_write_cost", walker.in_gpu("writes<float>", 4, {kInL2}, 32) / 4 / sector);
    // The later of two trips comes half the spread after the mean one, and the last of four 13/12 of it.
    const auto trip = [&](const char* kernel) { return walker.round(kernel, walker.sms(), 128, {kInL2}, 128); };
    show("l2_spread", (trip("reads_past_l1<4>") - trip("reads_past_l1<1>")) * 12 / 13);
    show("l2_atomic_cost", walker.in_gpu("additions<float,false>", 1, {"1M", 0, kScatter}, 8) / 32 / sector);
    show("float_atomic_cycles", walker.in_gpu("additions<float,false>", 1, {"1", 0, 0}, 4, 1));
    show("integer_atomic_cycles", walker.in_gpu("additions<int,false>", 1, {"1", 0, 0}, 4, 1));
    show("atomic_sector_cycles", walker.in_gpu("additions<int,false>", 1, {"32"}, 4) / 4);
}

void calibrate_dram(Walker& walker) {
    const double read = walker.in_gpu("reads<8>", 8, {kInDram}, 24);
    const double written = walker.in_gpu("writes<float>", 4, {kInDram}, 48);
    const double line = (read + written) / 2;
    show("dram_write_cost", written / read);
    show("dram_line_bytes", 128 * walker.in_gpu("reads<8>", 8, {kInDram, 3, kScatter}, 6) / 4 / read);
    // Latency against the share of the time that DRAM is busy, which is the lines under way over their latency.
    const auto trip = [&](const char* kernel, uint32_t warps) {
        return walker.round(kernel, walker.sms() * warps / 16, 512, {kInDram}, 256);
    };
    const auto load = [&](uint32_t lines, double latency) { return lines * walker.sms() * line / latency; };
    const double light = trip("reads<1>", 16);
    const double heavy = trip("reads<1>", 64);
    const double queue = (heavy - light) / (load(64, heavy) * load(64, heavy) - load(16, light) * load(16, light));
    show("dram_queue_latency", queue);
    show("dram_spread", 2 * (trip("reads<2>", 16) - trip("reads<1>", 32)));
    const double copy = trip("copies<float>", 16);
    show("dram_write_latency",
         (copy - light - queue * (load(32, copy) * load(32, copy) - load(16, light) * load(16, light))) /
             load(16, copy));
}

}  // namespace

void calibrate_memory(Bench& bench, double alu_latency) {
    // Between two loads lies the arithmetic for an address.
    show("l1_latency", bench.cycles_of_round("memory.cu",
                                             {.grid = "1",
                                              .block = "1",
                                              .kernel = "chase",
                                              .arguments = {"out=[1]", "in=[1K]:zeros", "step=32", "mask=1K-1"}},
                                             2048) -
                           4 * alu_latency);
    Walker walker(bench);
    calibrate_caches(walker);
    calibrate_dram(walker);
}

}  // namespace ww::calibration
