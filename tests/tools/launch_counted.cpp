// Launches each of counted_requests() once, without probes, and prints their names. record_counters runs this
// under NVIDIA's tools.

#include <cstdio>

#include "gpu/runner.hpp"
#include "record/recorder.hpp"
#include "support/counters.hpp"

int main() try {
    const ww::gpu::Gpu gpu(0);
    for (auto [name, request] : ww::test::counted_requests()) {
        request.repeats = 0;
        const ww::PreparedKernel prepared(request, ww::open_target(request), gpu.device());
        fmt::print("case {}\n", name);
        std::fflush(stdout);
        ww::gpu::Runner(gpu, prepared.job()).time_plain();
    }
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
