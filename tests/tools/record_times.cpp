// Prints the plain time in nanoseconds of each launch of a list, on GPU 0, as `run` measures it.
#include <fmt/core.h>

#include <exception>

#include "record/lone_launch.hpp"
#include "session/gpu_backend.hpp"
#include "session/measurement.hpp"
#include "support/launch_list.hpp"

int main(int argc, char** argv) try {
    using namespace ww;
    if (argc != 2) throw std::invalid_argument("usage: record_times LIST\n");
    session::GpuBackend gpu(0);
    fmt::print("# {}, driver for CUDA {}\n", gpu.device().name, gpu.device().driver);
    for (const auto& [name, requests] : test::read_launch_list(argv[1])) {
        for (const Request& request : requests) {
            const PreparedKernel prepared(request, open_target(request), gpu.device());
            const LoneLaunch lone(gpu, prepared);
            fmt::print("{:.0f} ", session::Measurement(gpu, lone.call()).time_plain().median().count);
        }
        fmt::print("{}\n", name);
    }
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
