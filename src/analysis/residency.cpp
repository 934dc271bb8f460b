#include "analysis/residency.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ww {

Residency::Residency(const Launch& launch, const Schedule& schedule)
    : launch_(launch), schedule_(schedule), running_totals_{0} {
    const std::vector<double> fine =
        counted_over({}, schedule.span, std::min<size_t>(launch.warps.size(), 1 << 15), std::nullopt);
    std::partial_sum(fine.begin(), fine.end(), std::back_inserter(running_totals_));
}

std::vector<double> Residency::over(Nanoseconds from, Nanoseconds to, size_t slices,
                                    std::optional<uint16_t> only_sm) const {
    const auto count = static_cast<double>(running_totals_.size() - 1);
    const double first = from.count / schedule_.span.count * count;
    const double width = (to - from).count / schedule_.span.count * count / static_cast<double>(slices);
    if (only_sm || width < 4) return counted_over(from, to, slices, only_sm);

    const auto total_until = [&](size_t slice) {
        const double place = std::clamp(first + static_cast<double>(slice) * width, 0.0, count);
        const auto below = static_cast<size_t>(std::min(place, count - 1));
        return std::lerp(running_totals_[below], running_totals_[below + 1], place - static_cast<double>(below));
    };
    std::vector<double> means(slices);
    for (size_t slice = 0; slice < slices; ++slice)
        means[slice] = (total_until(slice + 1) - total_until(slice)) / width;
    return means;
}

std::vector<double> Residency::counted_over(Nanoseconds from, Nanoseconds to, size_t slices,
                                            std::optional<uint16_t> only_sm) const {
    std::vector<double> steps(slices + 2);
    const double per_nanosecond = share(slices, (to - from).count);
    const auto step = [&](Nanoseconds time, double change) {
        const double place = std::clamp((time - from).count * per_nanosecond, 0.0, static_cast<double>(slices));
        const auto slice = static_cast<size_t>(place);
        const double late = place - static_cast<double>(slice);
        steps[slice] += change * (1 - late);
        steps[slice + 1] += change * late;
    };
    const double weight = only_sm ? 1 : share(1, schedule_.sms.size());
    for (const SmSchedule& sm : schedule_.sms) {
        if (only_sm && sm.sm != *only_sm) continue;
        for (const Track& track : sm.tracks) {
            for (const Stay& stay : stays_between(track, from, to)) {
                for (const Warp& warp : launch_.warps_of(stay.block)) {
                    step(launch_.wall_time(sm.sm, warp.start), weight);
                    step(launch_.wall_time(sm.sm, warp.end), -weight);
                }
            }
        }
    }
    steps.resize(slices);
    std::partial_sum(steps.begin(), steps.end(), steps.begin());
    return steps;
}

}  // namespace ww
