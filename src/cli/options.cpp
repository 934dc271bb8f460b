#include "cli/options.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "record/notation.hpp"

namespace ww::cli {
namespace {

constexpr size_t kMostCompared = 4;

ProbeChoice with_level(ProbeChoice probes, const std::string& name) {
    std::vector<std::string> names{"auto"};
    for (const ProbeLevel level : kProbeLevels) {
        names.emplace_back(to_string(level));
        if (name == names.back()) probes.level = level;
    }
    if (name != "auto" && !probes.level) reject("'{}' is not one of {}", name, join(names, ", "));
    return probes;
}

Backend backend_named(const std::string& name) {
    if (name != "auto" && name != "gpu" && name != "sim") reject("'{}' is not one of auto, gpu, sim", name);
    return name == "auto" ? Backend::automatic : (name == "gpu" ? Backend::gpu : Backend::sim);
}

double seconds_in(const std::string& text) {
    double seconds = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
    if (error != std::errc() || (*end != '\0' && std::string_view(end) != "s") || !(seconds > 0 && seconds < 1e9)) {
        reject("'{}' is not a positive number of seconds", text);
    }
    return seconds;
}

uint32_t positive(const std::string& text, uint32_t most) {
    const auto value = static_cast<uint32_t>(parse_count(text, most));
    if (value == 0) reject("it must be at least 1");
    return value;
}

void apply(const std::string& option, const std::string& value, Request& request) {
    LaunchOptions& launch = request.launch;
    const std::map<std::string_view, std::string*> texts{{"--grid", &launch.grid},   {"--block", &launch.block},
                                                         {"--n", &launch.n},         {"--shared", &launch.shared},
                                                         {"--cover", &launch.cover}, {"--kernel", &launch.kernel}};
    if (value.empty()) reject("its value is empty");
    if (texts.contains(option)) *texts.at(option) = value;
    if (option.starts_with("--arg")) launch.arguments.push_back(value);
    if (option == "--launch") launch.set_shape(parse_launch(value));
    if (option == "--as-written") request.as_written = true;
    if (option == "--backend") request.backend = backend_named(value);
    if (option == "--gpu") request.gpu = static_cast<uint32_t>(parse_count(value, 1023));
    if (option == "--device") request.device = value;
    if (option == "--sms") request.sms = positive(value, 1024);
    if (option == "--blocks-per-sm") request.blocks_per_sm = positive(value, 64);
    if (option == "--whole") request.whole = true;
    if (option == "--probes") request.probes = with_level(request.probes, value);
    if (option == "--buffer") request.probes.buffer_bytes = parse_count(value);
    if (option == "--repeats") request.repeats = positive(value, 10'000);
    if (option == "--timeout") request.timeout_seconds = seconds_in(value);
}

}  // namespace

std::vector<Request> requests_from(const Options& options) {
    // Arguments for different parameters add up, so each parameter counts as an option of its own.
    auto given = options.recording;
    if (const auto arguments = given.extract("--arg")) {
        for (const std::string& argument : arguments.mapped())
            given["--arg " + argument.substr(0, argument.find('='))].push_back(argument);
    }
    if (given.contains("--launch") && (given.contains("--grid") || given.contains("--block"))) {
        reject("--launch gives the grid and the block already; leave out --grid and --block");
    }
    size_t count = options.targets.size();
    for (const auto& [option, values] : given) {
        if (values.size() > 1 && options.command != "compare") {
            reject("{} is given {} times. To see them side by side, use `warpwatch compare`.", option,
                   values.size());
        }
        if (values.size() > 1 && count > 1 && values.size() != count) {
            reject("{} is given {} times, but there are {} runs. Give it once, or once for each run.", option,
                   values.size(), count);
        }
        count = std::max(count, values.size());
    }
    if (options.command == "compare" && (count < 2 || count > kMostCompared)) {
        reject(
            "compare takes two to four runs: several targets or captures, or one option given several times, as "
            "in\n"
            "  warpwatch compare fma --block 32 --block 33");
    }
    std::vector<Request> requests(count);
    for (size_t i = 0; i < count; ++i) {
        requests[i].target = options.targets[std::min(i, options.targets.size() - 1)];
        for (const auto& [option, values] : given) {
            try {
                apply(option, values[std::min(i, values.size() - 1)], requests[i]);
            } catch (const InputError& error) {
                reject("{}: {}", option, error.what());
            }
        }
    }
    return requests;
}

}  // namespace ww::cli
