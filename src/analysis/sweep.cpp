#include "analysis/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/comparison.hpp"
#include "analysis/provenance.hpp"
#include "base/text.hpp"

namespace ww {
namespace {

double median_ns(const SweepPoint& point) { return point.time.median().count; }

template <class Projection>
bool all_alike(const std::vector<SweepPoint>& points, Projection of) {
    return std::ranges::all_of(points, [&](const SweepPoint& point) { return of(point) == of(points.front()); });
}

std::string value_text(const SweepPoint& point) {
    return point.value.rank() == 1 ? grouped(point.value.x) : to_string(point.value);
}

/// A rise counts as a step if it is outside the noise, and well beyond what the larger value alone would explain.
std::optional<size_t> steepest_step(const Sweep& sweep) {
    if (!sweep.is_curve()) return std::nullopt;
    std::optional<size_t> found;
    double steepest = 1.1;
    const bool fixed = sweep.has_fixed_work();
    for (size_t i = 1; i < sweep.points.size(); ++i) {
        const SweepPoint& before = sweep.points[i - 1];
        const SweepPoint& after = sweep.points[i];
        const double growth = fixed ? 1 : share(after.shape.threads(), before.shape.threads());
        // A step lasts, and so is not one slow launch among its neighbours.
        const SweepPoint& next = sweep.points[std::min(i + 1, sweep.points.size() - 1)];
        const bool lasts = median_ns(next) > (median_ns(before) + median_ns(after)) / 2;
        const double rise = median_ns(after) / median_ns(before) / std::max(growth, 1.0);
        if (rise <= steepest || !lasts || inside_noise(before.time, after.time)) continue;
        steepest = rise;
        found = i;
    }
    return found;
}

std::string cause_of_step(const Sweep& sweep, const SweepPoint& before, const SweepPoint& after) {
    const auto rounds = [](const SweepPoint& point, uint64_t size) { return ceil_div(point.shape.blocks(), size); };
    if (after.shape.warps_per_block() > before.shape.warps_per_block() && after.lanes_filled < before.lanes_filled)
        return describe_warp_filling(after.shape) + ".";
    if (after.occupancy < before.occupancy)
        return fmt::format("Occupancy falls there from {} to {}.", percent(before.occupancy),
                           percent(after.occupancy));
    if (rounds(after, after.wave_size) > rounds(before, before.wave_size))
        return fmt::format("The GPU holds {} at once, so the rest wait for another wave.",
                           counted(after.wave_size, "block"));
    if (rounds(after, sweep.sm_count) > rounds(before, sweep.sm_count))
        return fmt::format("The GPU has {}, and the launch lasts as long as the one that got a block more.",
                           counted(sweep.sm_count, "SM"));
    return "";
}

std::string describe_best(const Sweep& sweep, const SweepVerdict& verdict) {
    const SweepPoint& best = sweep.points[verdict.best];
    const std::string ties =
        verdict.as_good.empty()
            ? ""
            : fmt::format("; {} within {} of it", counted(verdict.as_good.size(), "other is", "others are"),
                          sweep.origin == Origin::measured ? "noise or 1%" : "1%");
    return fmt::format("{} {} {} ({}){}.", sweep.has_fixed_work() ? "The fastest is" : "Per thread, the fastest is",
                       sweep.noun(), value_text(best), timing_text(best.time), ties);
}

std::string headline_without_step(const Sweep& sweep, const SweepVerdict& verdict) {
    const SweepPoint& best = sweep.points[verdict.best];
    const SweepPoint& slowest = *std::ranges::max_element(sweep.points, {}, median_ns);
    const SweepPoint& fastest = *std::ranges::min_element(sweep.points, {}, median_ns);
    if (sweep.points.size() == 1)
        return fmt::format("With {} {}, the launch takes {}", sweep.noun(), value_text(best),
                           to_string(best.time.median()));
    if (inside_noise(fastest.time, slowest.time))
        return fmt::format("The time is the same for every {} tried, within {}", sweep.noun(),
                           sweep.origin == Origin::measured ? "run-to-run noise" : "1%");
    if (!sweep.has_fixed_work()) {
        return fmt::format("The time goes from {} at {} {} to {} at {}", to_string(fastest.time.median()),
                           sweep.noun(), value_text(fastest), to_string(slowest.time.median()),
                           value_text(slowest));
    }
    return fmt::format("The best {} is {}; {} takes {}× as long", sweep.noun(), value_text(best),
                       value_text(slowest), three_digits(median_ns(slowest) / median_ns(best)));
}

}  // namespace

bool Sweep::is_curve() const {
    constexpr size_t kFewest = 13;
    const auto out_of_order = [](const SweepPoint& a, const SweepPoint& b) { return a.value.x >= b.value.x; };
    return points.size() >= kFewest &&
           std::ranges::all_of(points, [](const SweepPoint& point) { return point.value.rank() == 1; }) &&
           std::ranges::adjacent_find(points, out_of_order) == points.end();
}

bool Sweep::has_fixed_work() const {
    if (!all_alike(points, [](const SweepPoint& point) { return point.arguments; })) return false;
    // A kernel that is told no size has as much work as it has threads.
    return points.front().arguments.find('=') != std::string::npos ||
           std::ranges::all_of(points, [&](const SweepPoint& point) {
               return std::abs(share(point.shape.threads(), points.front().shape.threads()) - 1) < 0.05;
           });
}

std::string Sweep::noun() const {
    constexpr std::array kNouns{"block size", "grid size", "n", "shared memory size"};
    return kNouns[static_cast<size_t>(swept)];
}

std::string Sweep::launch_text() const {
    const auto written = [&](const std::string& name, auto of) {
        const Dim3 first = of(points.front());
        if (all_alike(points, of))
            return first.rank() == 1 ? to_string(first) : "dim3(" + replace_all(to_string(first), "×", ", ") + ")";
        const bool is_range = is_curve() && name == kSweptNames[static_cast<size_t>(swept)];
        return is_range ? fmt::format("{}..{}", first.x, of(points.back()).x) : name;
    };
    const std::string shared = written("shared", [](const SweepPoint& p) { return Dim3{p.shape.dynamic_shared}; });
    const bool same_arguments = all_alike(points, [](const SweepPoint& point) { return point.arguments; });
    return std::string(trim(fmt::format(
        "{}<<<{}, {}{}>>>  {}", kernel, written("grid", [](const SweepPoint& p) { return p.shape.grid; }),
        written("block", [](const SweepPoint& p) { return p.shape.block; }), shared == "0" ? "" : ", " + shared,
        same_arguments ? points.front().arguments : "")));
}

std::string Sweep::provenance() const {
    std::vector<std::string> parts{origin_text({.origin = origin, .device = {.name = device}})};
    if (origin == Origin::measured) {
        parts.push_back(fmt::format("times are without probes, the median of {}",
                                    counted(points.front().time.runs.size(), "run")));
        if (points.front().lane_use)
            parts.emplace_back("lane use is from a run with probes, sampled if it is large");
    }
    if (const auto estimated = std::ranges::count_if(points, &SweepPoint::estimated); estimated > 0) {
        parts.push_back(fmt::format("in {} of {} launches the later blocks were taken to be like the first",
                                    estimated, points.size()));
    }
    if (!skipped.empty())
        parts.push_back(fmt::format("{} could not be launched", counted(skipped.size(), "value")));
    return join(parts, " · ");
}

SweepPoint sweep_point(const Analysis& run, Dim3 value) {
    return {.value = value,
            .shape = run.launch.shape,
            .arguments = run.launch.arguments,
            .time = run.launch.plain_time,
            .lane_use = run.has_branch_data() ? std::optional(run.lane_use()) : std::nullopt,
            .lanes_filled = run.lanes_filled(),
            .occupancy = run.theoretical_occupancy(),
            .wave_size = run.schedule.wave_size};
}

SweepVerdict judge(const Sweep& sweep) {
    const bool fixed = sweep.has_fixed_work();
    std::vector<Timing> costs;
    for (const SweepPoint& point : sweep.points) {
        for (Nanoseconds& run : costs.emplace_back(point.time).runs)
            run.count /= fixed ? 1 : static_cast<double>(point.shape.threads());
    }
    SweepVerdict verdict{
        .best = static_cast<size_t>(std::ranges::min_element(costs, {}, &Timing::median) - costs.begin()),
        .step = steepest_step(sweep)};
    for (size_t i = 0; i < costs.size(); ++i) {
        if (i != verdict.best && inside_noise(costs[verdict.best], costs[i])) verdict.as_good.push_back(i);
    }
    verdict.reason = describe_best(sweep, verdict);
    if (!verdict.step) {
        verdict.headline = headline_without_step(sweep, verdict);
        return verdict;
    }
    const SweepPoint& before = sweep.points[*verdict.step - 1];
    const SweepPoint& after = sweep.points[*verdict.step];
    verdict.headline =
        fmt::format("Time jumps {}× from {} {} to {}", three_digits(median_ns(after) / median_ns(before)),
                    sweep.noun(), value_text(before), value_text(after));
    verdict.reason = trim(cause_of_step(sweep, before, after) + " " + verdict.reason);
    return verdict;
}

}  // namespace ww
