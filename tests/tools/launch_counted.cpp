// Launches each of counted_requests() once, without probes, and prints their names. record_counters runs this
// under NVIDIA's tools.

#include <fmt/core.h>

#include <cstdio>
#include <deque>

#include "record/lone_launch.hpp"
#include "session/gpu_backend.hpp"
#include "support/counters.hpp"

int main() try {
    ww::session::GpuBackend gpu(0);
    // racecheck reports from a thread of its own, which crashes if the module has been unloaded by then.
    std::deque<ww::PreparedKernel> kernels;
    std::deque<ww::LoneLaunch> launches;
    for (const auto& [name, request] : ww::test::counted_requests()) {
        kernels.emplace_back(request, ww::open_target(request), gpu.device());
        fmt::print("case {}\n", name);
        std::fflush(stdout);
        gpu.launch(launches.emplace_back(gpu, kernels.back()).call());
    }
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
