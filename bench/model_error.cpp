// The timing model against the times that a GPU gave for launches that it was not tuned on.
// usage: bench_model_error [h100|h200]
#include <fmt/core.h>

#include <cmath>
#include <exception>
#include <sstream>

#include "record/recorder.hpp"
#include "support/common.hpp"
#include "support/launch_list.hpp"

namespace ww::test {
namespace {

/// What `run` gives. Neither probes nor values have a part in it, so they are left out to save time.
Nanoseconds modelled_time(Request request, const std::string& device) {
    request.device = device;
    request.probes = {ProbeLevel::schedule};
    request.values = "off";
    return record(request).launches[0].plain_time.median();
}

void print_table(const std::string& device) {
    constexpr double kCloseRatio = 0.2;
    const Path folder = in_checkout("tests/data/validation");
    std::istringstream times(read_file(folder / (device + ".txt")));
    std::string name;
    std::getline(times, name);
    fmt::print(
        "| pair | measured A, B | modelled A, B | measured B/A | modelled B/A | error of the ratio |\n"
        "| --- | --- | --- | --- | --- | --- |\n");
    const std::vector<ListedLaunches> pairs = read_launch_list(folder / "pairs.txt");
    double errors = 0;
    size_t close = 0;
    for (const ListedLaunches& pair : pairs) {
        std::array<Nanoseconds, 2> real;
        std::getline(times >> real[0].count >> real[1].count >> std::ws, name);
        if (name != pair.name) throw std::runtime_error("no times were recorded for " + pair.name + "\n");
        const std::array model{modelled_time(pair.requests.at(0), device),
                               modelled_time(pair.requests.at(1), device)};
        for (const size_t i : {0U, 1U}) errors += std::abs(model[i].count / real[i].count - 1);
        const double real_ratio = real[1].count / real[0].count;
        const double model_ratio = model[1].count / model[0].count;
        const double error = model_ratio / real_ratio - 1;
        close += std::abs(error) <= kCloseRatio ? 1 : 0;
        fmt::print("| {} | {}, {} | {}, {} | {:.2f} | {:.2f} | {:+}% |\n", name, to_string(real[0]),
                   to_string(real[1]), to_string(model[0]), to_string(model[1]), real_ratio, model_ratio,
                   std::lround(100 * error));
    }
    fmt::print("\nMean error in time: {:.1f}%. Ratios within 20%: {} of {}.\n",
               100 * errors / static_cast<double>(2 * pairs.size()), close, pairs.size());
}

}  // namespace
}  // namespace ww::test

int main(int argc, char** argv) try {
    ww::test::print_table(argc > 1 ? argv[1] : "h100");
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
