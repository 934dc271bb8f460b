#include "export/sweep_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/json_limits.hpp"
#include "base/text.hpp"
#include "export/csv.hpp"

namespace ww {
namespace {

using SweepJson = nlohmann::ordered_json;

SweepJson triple(Dim3 extent) { return std::array{extent.x, extent.y, extent.z}; }

template <class T>
T number_in(const SweepJson& json, double least, double most) {
    const auto value = json.get<double>();
    if (!(value >= least && value <= most))
        reject(say("sweep-file.bad-number", "it holds an impossible number, {number}", fmt::format("{}", value)));
    return static_cast<T>(value);
}

Dim3 extent_in(const SweepJson& json, double least) {
    const auto axis = [&](size_t i) { return number_in<uint32_t>(json.at(i), least, UINT32_MAX); };
    return {axis(0), axis(1), axis(2)};
}

SweepJson point_json(const SweepPoint& point) {
    SweepJson json{{"value", triple(point.value)},
                   {"grid", triple(point.shape.grid)},
                   {"block", triple(point.shape.block)},
                   {"dynamic_shared", point.shape.dynamic_shared},
                   {"arguments", point.arguments},
                   {"duration_ns", point.time.median().count},
                   {"lane_use", point.lane_use ? SweepJson(*point.lane_use) : SweepJson()},
                   {"lanes_filled", point.lanes_filled},
                   {"occupancy", point.occupancy},
                   {"wave_size", point.wave_size},
                   {"estimated", point.estimated}};
    for (const Nanoseconds run : point.time.runs) json["runs_ns"].push_back(run.count);
    return json;
}

SweepPoint point_in(const SweepJson& json) {
    SweepPoint point{.value = extent_in(json.at("value"), 0),
                     .shape = {extent_in(json.at("grid"), 1), extent_in(json.at("block"), 1),
                               number_in<uint32_t>(json.at("dynamic_shared"), 0, UINT32_MAX)},
                     .arguments = printable(json.at("arguments").get<std::string>()),
                     .lanes_filled = number_in<double>(json.at("lanes_filled"), 0, 1),
                     .occupancy = number_in<double>(json.at("occupancy"), 0, 1),
                     .wave_size = number_in<uint64_t>(json.at("wave_size"), 1, 1e9),
                     .estimated = json.at("estimated").get<bool>()};
    if (!json.at("lane_use").is_null()) point.lane_use = number_in<double>(json.at("lane_use"), 0, 1);
    for (const SweepJson& run : json.at("runs_ns")) point.time.runs.push_back({number_in<double>(run, 1e-3, 1e18)});
    if (!point.time.known() || point.shape.block.volume() > 1024)
        reject(say("sweep-file.bad-launch", "it holds an impossible launch"));
    return point;
}

Sweep sweep_in(const SweepJson& json) {
    if (json.at("schema") != 1)
        reject(say("sweep-file.too-new", "it is too new for this warpwatch. Upgrade warpwatch."));
    const auto* swept = std::ranges::find(kSweptNames, json.at("swept").get<std::string>());
    const SweepJson& origin = json.at("origin");
    if (swept == kSweptNames.end() || (origin != "measured" && origin != "simulated"))
        reject(say("sweep-file.unexplained", "it does not say what was swept, or how"));
    Sweep sweep{.swept = static_cast<Swept>(swept - kSweptNames.begin()),
                .kernel = printable(json.at("kernel").get<std::string>()),
                .origin = origin == "measured" ? Origin::measured : Origin::simulated,
                .device = printable(json.at("device").get<std::string>()),
                .sm_count = number_in<uint32_t>(json.at("sms"), 1, 1e6)};
    for (const SweepJson& point : json.at("points")) sweep.points.push_back(point_in(point));
    for (const SweepJson& point : json.at("skipped"))
        sweep.skipped.push_back(
            {extent_in(point.at("value"), 0), printable(point.at("reason").get<std::string>())});
    if (sweep.points.empty() || sweep.points.size() > kMostSweepPoints)
        reject(say("sweep-file.bad-length", "it has {launches} launches, and a sweep has 1 to {most}",
                   sweep.points.size(), Count{kMostSweepPoints}));
    return sweep;
}

}  // namespace

std::string sweep_csv(const Sweep& sweep) {
    std::string text =
        "kernel,origin,device,value,grid,block,dynamic_shared,arguments,blocks,threads,warps,waves,duration_ns,"
        "duration_p10_ns,duration_p90_ns,lane_use,lanes_filled,occupancy,estimated,best\n";
    const size_t best = judge(sweep).best;
    const auto plain = [](Dim3 extent) { return replace_all(to_string(extent), "×", "x"); };
    for (const SweepPoint& point : sweep.points) {
        const LaunchShape& shape = point.shape;
        const auto quantile = [&](double fraction) {
            return point.time.runs.size() > 1 ? std::optional(point.time.quantile(fraction).count) : std::nullopt;
        };
        text += CsvRow(sweep.kernel, to_string(sweep.origin), sweep.device, plain(point.value), plain(shape.grid),
                       plain(shape.block), shape.dynamic_shared, point.arguments, shape.blocks(), shape.threads(),
                       shape.warps(), ceil_div(shape.blocks(), point.wave_size), point.time.median().count,
                       quantile(0.1), quantile(0.9), point.lane_use, point.lanes_filled, point.occupancy,
                       point.estimated, &point == &sweep.points[best])
                    .line();
    }
    return text;
}

std::string sweep_json(const Sweep& sweep) {
    const SweepVerdict verdict = judge(sweep);
    SweepJson json{{"schema", 1},
                   {"swept", kSweptNames[static_cast<size_t>(sweep.swept)]},
                   {"kernel", sweep.kernel},
                   {"origin", to_string(sweep.origin)},
                   {"device", sweep.device},
                   {"sms", sweep.sm_count},
                   {"best", verdict.best},
                   {"verdict", verdict.headline.text()},
                   {"reason", verdict.reason.text()},
                   {"skipped", SweepJson::array()}};
    for (const SkippedPoint& point : sweep.skipped)
        json["skipped"].push_back({{"value", triple(point.value)}, {"reason", point.reason}});
    for (const SweepPoint& point : sweep.points) json["points"].push_back(point_json(point));
    return json.dump(-1, ' ', false, SweepJson::error_handler_t::replace) + "\n";
}

Sweep parse_sweep(std::string_view text) {
    try {
        if (is_modest_json(text)) return sweep_in(SweepJson::parse(text));
    } catch (const SweepJson::exception&) {  // NOLINT(bugprone-empty-catch): the same refusal as for one too deep
    }
    reject(say("sweep-file.foreign",
               "it is not a saved sweep. “warpwatch sweep TARGET --block 1..256 -o FILE.json” makes one."));
}

}  // namespace ww
