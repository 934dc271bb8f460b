#include "analysis/residency.hpp"

#include <algorithm>
#include <numeric>

namespace ww {

std::vector<double> resident_warps(const Launch& launch, const Schedule& schedule, Nanoseconds from, Nanoseconds to,
                                   size_t slices) {
    std::vector<double> steps(slices + 2);
    const double per_nanosecond = share(slices, (to - from).count);
    const auto step = [&](Nanoseconds time, double change) {
        const double place = std::clamp((time - from).count * per_nanosecond, 0.0, static_cast<double>(slices));
        const auto slice = static_cast<size_t>(place);
        const double late = place - static_cast<double>(slice);
        steps[slice] += change * (1 - late);
        steps[slice + 1] += change * late;
    };
    const double weight = share(1, schedule.sms.size());
    for (size_t block = 0; block < launch.blocks.size(); ++block) {
        for (const Warp& warp : launch.warps_of(block)) {
            step(launch.wall_time(launch.blocks[block].sm, warp.start), weight);
            step(launch.wall_time(launch.blocks[block].sm, warp.end), -weight);
        }
    }
    steps.resize(slices);
    std::partial_sum(steps.begin(), steps.end(), steps.begin());
    return steps;
}

}  // namespace ww
