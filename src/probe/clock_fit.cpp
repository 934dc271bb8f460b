#include "probe/clock_fit.hpp"

#include <algorithm>
#include <cmath>

namespace ww::probe {
namespace {

/// Running means and co-moments, which stay accurate where sums of squares would cancel.
struct Moments {
    double count = 0;
    double cycles = 0;
    double time = 0;
    double cycles_cycles = 0;
    double cycles_time = 0;
    double earliest = INFINITY;
    double latest = -INFINITY;

    void add(const ClockReading& reading) {
        const double step = reading.cycles.real() - cycles;
        count += 1;
        cycles += step / count;
        time += (reading.time.count - time) / count;
        cycles_cycles += step * (reading.cycles.real() - cycles);
        cycles_time += step * (reading.time.count - time);
        earliest = std::min(earliest, reading.time.count);
        latest = std::max(latest, reading.time.count);
    }
};

}  // namespace

ClockFit fit_clocks(std::span<const ClockReading> readings, const ClockHint& hint) {
    std::vector<Moments> moments;
    for (const ClockReading& reading : readings) {
        if (reading.sm >= moments.size()) moments.resize(reading.sm + size_t{1});
        moments[reading.sm].add(reading);
    }
    // 200 ticks give a rate to half a percent.
    const auto gives_rate = [&](const Moments& sm) {
        return sm.latest - sm.earliest >= 200 * hint.tick.count && sm.cycles_time > 0;
    };
    Moments pooled;
    for (const Moments& sm : moments) {
        if (!gives_rate(sm)) continue;
        pooled.cycles_cycles += sm.cycles_cycles;
        pooled.cycles_time += sm.cycles_time;
    }
    const double common_ghz = pooled.cycles_time > 0 ? pooled.cycles_cycles / pooled.cycles_time : hint.ghz;
    ClockFit fit;
    for (const Moments& sm : moments) {
        const double ghz = gives_rate(sm) ? sm.cycles_cycles / sm.cycles_time : common_ghz;
        fit.lines.push_back(sm.count == 0 ? ClockLine{} : ClockLine{{sm.time - sm.cycles / ghz}, ghz});
    }
    for (const ClockReading& reading : readings) {
        const Nanoseconds residual = fit.lines[reading.sm].time_of(reading.cycles) - reading.time;
        fit.error.count = std::max(fit.error.count, std::abs(residual.count));
    }
    return fit;
}

}  // namespace ww::probe
