// How time and memory grow with the launch: vector_add in blocks of 256, with schedule probes.
// usage: bench_scale [sim|gpu] [BLOCK]
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "base/locations.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"

namespace {

using namespace ww;
using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The median time and the peak memory of three runs, each in a process of its own. `work` may return the time
/// of the part that matters.
template <class Work>
std::string measure(const ScratchDirectory& scratch, Work work) {
    std::vector<double> times;
    long peak_kib = 0;
    for (int run = 0; run < 3; ++run) {
        std::filesystem::remove(scratch / "time");
        std::fflush(stdout);
        const auto start = Clock::now();
        const pid_t child = fork();
        if (child == 0) {
            write_file(scratch / "time", std::to_string(work()));
            _exit(0);
        }
        int status = 0;
        rusage usage{};
        wait4(child, &status, 0, &usage);
        if (status != 0) return "failed";
        times.push_back(exists(scratch / "time") ? std::stod(read_file(scratch / "time")) : seconds_since(start));
        peak_kib = std::max(peak_kib, usage.ru_maxrss);
    }
    std::ranges::sort(times);
    return fmt::format("{} s, {} MB", three_digits(times[1]), grouped(peak_kib * 1024 / 1'000'000));
}

std::string measure_command(const ScratchDirectory& scratch, std::vector<std::string> words) {
    words.insert(words.begin(), {executable_path().parent_path() / "warpwatch", "--quiet"});
    return measure(scratch, [&]() -> double {
        std::vector<char*> arguments(words.size() + 1);
        std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
        if (std::freopen("/dev/null", "w", stdout) != nullptr) execv(arguments[0], arguments.data());
        _exit(1);
    });
}

}  // namespace

int main(int argc, char** argv) {
    const ScratchDirectory scratch;
    const std::string file = scratch / "run.wwcap";
    const std::string block = argc > 2 ? argv[2] : "256";
    fmt::print("| threads | `run -o` | of which saving | open | `report` | `render` | bytes a warp |\n");
    fmt::print("| --- | --- | --- | --- | --- | --- | --- |\n");
    for (const int power : {20, 24, 27}) {
        const std::string n = fmt::format("2^{}", power);
        std::vector<std::string> cells{n};
        cells.push_back(
            measure_command(scratch, {"run", "vector_add", "--n", n, "--block", block, "--probes", "schedule",
                                      "--backend", argc > 1 ? argv[1] : "sim", "--whole", "-o", file}));
        for (const bool saves : {true, false}) {
            cells.push_back(measure(scratch, [&] {
                auto start = Clock::now();
                const Capture capture = load_capture(file);
                if (saves) start = Clock::now();
                if (saves) save_capture(capture, scratch / "copy.wwcap");
                return seconds_since(start);
            }));
        }
        cells.push_back(measure_command(scratch, {"report", file}));
        cells.push_back(measure_command(scratch, {"render", file, "-o", scratch / "figure.png"}));
        cells.push_back(three_digits(share(std::filesystem::file_size(file), (uint64_t{1} << power) / kWarpSize)));
        fmt::print("| {} |\n", join(cells, " | "));
    }
}
