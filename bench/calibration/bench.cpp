#include "bench.hpp"

#include <fmt/core.h>

#include <cstring>

#include "base/locations.hpp"
#include "record/lone_launch.hpp"
#include "session/measurement.hpp"

namespace ww::calibration {

Bench::Reading Bench::measure(const std::string& file, const LaunchOptions& launch, bool read_result) {
    const Request request{.target = data_directory() / "kernels/calibration" / file, .launch = launch};
    const PreparedKernel prepared(request, open_target(request), device());
    const LoneLaunch lone(gpu_, prepared);
    Reading reading{session::Measurement(gpu_, lone.call()).time_plain().median().count};
    if (read_result) std::memcpy(&reading.stored, lone.outputs()[0].data(), sizeof reading.stored);
    return reading;
}

double Bench::cycles_of_round(const std::string& file, LaunchOptions launch, int rounds) {
    launch.arguments.push_back(fmt::format("rounds={}", rounds));
    const double once = measure(file, launch, false).nanoseconds;
    launch.arguments.back() = fmt::format("rounds={}", 2 * rounds);
    return (measure(file, launch, false).nanoseconds - once) * ghz_ / rounds;
}

void show(std::string_view key, double value) { fmt::print("\"{}\": {:.4g},\n", key, value); }

}  // namespace ww::calibration
