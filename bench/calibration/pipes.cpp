// The rates of an SM's own parts.
#include <fmt/core.h>

#include "bench.hpp"

namespace ww::calibration {

void calibrate_pipes(Bench& bench, double alu_latency) {
    const auto round = [&](const std::string& kernel, const std::string& block, int rounds,
                           std::vector<std::string> arguments = {}) {
        return bench.cycles_of_round("pipes.cu",
                                     {.block = block, .kernel = kernel, .arguments = std::move(arguments)}, rounds);
    };
    // A scheduler has 8 of the 32 warps, each with 64 steps a round.
    for (const auto& [key, kind] : {std::pair("f64_issue", "f64"),
                                    {"integer_issue", "logic"},
                                    {"multiply_issue", "multiply"},
                                    {"special_issue", "special"}})
        show(key, round(fmt::format("chains<{},4>", kind), "1024", 256) / (8 * 64));
    // A round is an addition, a comparison that takes three times as long, and the branch.
    show("branch_latency", round("loop", "32", 4096) - 4 * alu_latency - 2);
    show("barrier_warp_cycles", (round("barriers", "1024", 4096) - round("barriers", "128", 4096)) / (32 - 4));
    show("constant_cycles", round("read_constants", "1024", 512, {"spread=31", "apart=1"}) / (32 * 32));
    show("shared_float_atomic_cycles",
         round("add_in_shared<float,false>", "1024", 64, {"together=32"}) / (32 * 32));
}

}  // namespace ww::calibration
