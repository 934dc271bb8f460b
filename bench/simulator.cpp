// The simulator against the same kernels as native code, which PoCL compiles, each on one core.
// usage: bench_simulator [KERNEL]
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <fmt/core.h>

#include <CL/opencl.hpp>
#include <chrono>
#include <cmath>

#include "base/locations.hpp"
#include "record/lone_launch.hpp"
#include "session/simulated_backend.hpp"
#include "session/simulator_options.hpp"

namespace ww {
namespace {

using Work = std::function<void()>;

/// In milliseconds. They take turns, and the quickest run of each counts, so that a busy machine favours none.
std::vector<double> times_of(const std::vector<Work>& works, int rounds) {
    std::vector<double> times(works.size(), INFINITY);
    for (int round = 0; round < rounds; ++round) {
        for (size_t i = 0; i < works.size(); ++i) {
            const auto began = std::chrono::steady_clock::now();
            works[i]();
            const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - began;
            times[i] = std::min(times[i], taken.count());
        }
    }
    return times;
}

cl::Device pocl_device() {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        if (platform.getInfo<CL_PLATFORM_NAME>().starts_with("Portable"))
            platform.getDevices(CL_DEVICE_TYPE_CPU, &devices);
        if (!devices.empty()) return devices[0];
    }
    throw std::runtime_error("PoCL is not installed\n");
}

class Pocl {
public:
    Pocl() { program_.build(); }

    /// Its time and then the simulator's, on the same inputs. Throws unless their results are the same too.
    std::vector<double> race(const std::string& name, const Job& job, const LoneLaunch& launch,
                             const Work& simulate) {
        constexpr int kRounds = 25;
        Outputs contents = launch.outputs();
        cl::Kernel kernel(program_, name.c_str());
        std::map<cl_uint, cl::Buffer> buffers;
        for (cl_uint i = 0; i < job.arguments.size(); ++i) {
            if (job.arguments[i].is_buffer()) {
                kernel.setArg(i, buffers[i] = cl::Buffer(context_, CL_MEM_COPY_HOST_PTR, contents[i].size(),
                                                         contents[i].data()));
            } else {
                kernel.setArg(i, job.arguments[i].value.size(), job.arguments[i].value.data());
            }
        }
        const auto [grid, block] = std::pair(job.shape.grid, job.shape.block);
        const Work native = [&] {
            queue_.enqueueNDRangeKernel(kernel, cl::NullRange, {size_t{grid.x} * block.x, size_t{grid.y} * block.y},
                                        {block.x, block.y});
            queue_.finish();
        };
        const std::vector<double> times = times_of({native, simulate}, kRounds);
        for (const auto& [i, buffer] : buffers)
            queue_.enqueueReadBuffer(buffer, CL_TRUE, 0, contents[i].size(), contents[i].data());
        if (contents != launch.outputs()) throw std::runtime_error(name + " gives other results in PoCL\n");
        return times;
    }

private:
    cl::Context context_{pocl_device()};
    cl::CommandQueue queue_{context_};
    cl::Program program_{context_, read_file(WARPWATCH_PEERS)};
};

void print_table(std::string_view only) {
    Pocl pocl;
    fmt::print(
        "| launch | PoCL | not recorded | ratio | recorded, with `schedule` probes |\n| --- | --- | --- | --- | "
        "--- |\n");
    double product = 1;
    int count = 0;
    for (const Request& request : {Request{.target = "matmul_tiled", .launch = {.n = "256"}},
                                   Request{.target = "reduce_sequential", .launch = {.n = "4M"}},
                                   Request{.target = "stencil", .launch = {.block = "256", .n = "4M"}},
                                   Request{.target = "collatz", .launch = {.block = "256", .n = "256K"}}}) {
        if (!only.empty() && request.target != only) continue;
        const sim::Profile profile = profile_for(request);
        const PreparedKernel prepared(request, open_target(request), profile.device);
        session::SimulatedBackend backend(profile, {.host_threads = 1});
        const LoneLaunch launch(backend, prepared);
        const std::vector<double> times =
            pocl.race(request.target, prepared.job(), launch, [&] { backend.launch(launch.call()); });
        const auto [native, plain] = std::pair(times[0], times[1]);
        session::Call scheduled = launch.call();
        scheduled.job.probes.level = ProbeLevel::schedule;
        const double recorded = only.empty() ? times_of({[&] { backend.trace(scheduled, {})->run(); }}, 3)[0] : 0;
        fmt::print("| `{} --n {}` | {:.1f} ms | {:.1f} ms | {:.2f} | {:.0f} ms |\n", request.target,
                   request.launch.n, native, plain, plain / native, recorded);
        product *= plain / native;
        ++count;
    }
    fmt::print("| geometric mean | | | {:.2f} | |\n", std::pow(product, 1.0 / count));
}

}  // namespace
}  // namespace ww

int main(int argc, char** argv) try {
    setenv("POCL_MAX_PTHREAD_COUNT", "1", 1);
    ww::print_table(argc > 1 ? argv[1] : "");
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
