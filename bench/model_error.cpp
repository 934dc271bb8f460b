// The timing model against the times that a GPU gave, which are kept in tests/data/hardware.
#include <cmath>
#include <exception>

#include "support/hardware.hpp"

namespace ww::test {
namespace {

std::string short_name(const Request& request) {
    return fmt::format("{} n={}{}", request.target, request.launch.n,
                       request.launch.block.empty() ? "" : " block=" + request.launch.block);
}

void print_table() {
    const Recording times = load_recording("times.zst");
    const auto letters = values_in<char>(times.at("device"));
    const std::string device(letters.begin(), letters.end());
    const auto measured = [&](const Request& request) {
        return Nanoseconds{values_in<double>(times.at(command_for(request)))[0]};
    };
    const auto modelled = [&](Request request) {
        request.device = device.find("H200") == std::string::npos ? "h100" : "h200";
        return record(request).launches[0].plain_time.median();
    };
    fmt::print(
        "{}\n\n| kind | A | B | measured A, B | modelled A, B | measured B/A | modelled B/A | error |\n|{}\n",
        device, " --- | --- | --- | --- | --- | --- | --- | --- |");
    for (const Pair& pair : timed_pairs()) {
        const std::array real{measured(pair.first), measured(pair.second)};
        const std::array model{modelled(pair.first), modelled(pair.second)};
        const double real_ratio = real[1].count / real[0].count;
        const double model_ratio = model[1].count / model[0].count;
        fmt::print("| {} | {} | {} | {}, {} | {}, {} | {:.2f} | {:.2f} | {:+.0f}% |\n", pair.name,
                   short_name(pair.first), short_name(pair.second), to_string(real[0]), to_string(real[1]),
                   to_string(model[0]), to_string(model[1]), real_ratio, model_ratio,
                   100 * (model_ratio / real_ratio - 1));
    }
}

}  // namespace
}  // namespace ww::test

int main() try {
    ww::test::print_table();
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
