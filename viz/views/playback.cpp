#include "views/playback.hpp"

#include <cmath>

#include "views/parts/playhead.hpp"

namespace ww::viz {

Span playback_range(const std::vector<const Analysis*>& runs, const ViewState& state) {
    Span range{INFINITY, 0};
    for (size_t run = 0; run < runs.size(); ++run) {
        const Span own = playback_span(subject_within(runs, run, state));
        range = {std::min(range.from, own.from), std::max(range.to, own.to)};
    }
    return range;
}

std::optional<Nanoseconds> next_change(const std::vector<const Analysis*>& runs, const ViewState& state,
                                       Nanoseconds time, int direction) {
    std::optional<Nanoseconds> nearest;
    for (size_t run = 0; run < runs.size(); ++run) {
        const auto moment = neighbouring_event(subject_within(runs, run, state), time, direction);
        if (moment && (!nearest || (*moment < *nearest) == (direction > 0))) nearest = moment;
    }
    return nearest;
}

std::vector<Nanoseconds> even_moments(Span range, size_t count) {
    std::vector<Nanoseconds> moments(count, {range.to});
    for (size_t i = 0; i + 1 < count; ++i) moments[i] = {range.at(share(i, count - 1))};
    return moments;
}

std::vector<Nanoseconds> changing_moments(const std::vector<const Analysis*>& runs, const ViewState& state,
                                          Span range, size_t most) {
    std::vector<Nanoseconds> moments{{range.from}};
    while (moments.size() < most) {
        const auto next = next_change(runs, state, moments.back(), 1);
        if (!next || next->count > range.to) break;
        moments.push_back(*next);
    }
    return moments;
}

TimeAxis time_axis(const std::vector<const Analysis*>& runs, const ViewState& state) {
    const Subject first = subject_within(runs, 0, state);
    TimeAxis axis{.origin = playback_span(first).from,
                  .ghz = first.launch.clocks.ghz[first.launch.blocks[first.block].sm]};
    if (first.view.clock == Clock::none) return axis;
    for (size_t run = 0; run < runs.size(); ++run) {
        const double extent = std::max(1.0, first.view.panel->extent(subject_within(runs, run, state)));
        axis.length = std::max(axis.length, first.view.clock == Clock::cycles ? extent / axis.ghz : extent);
    }
    return axis;
}

Span focus_of(const std::vector<const Analysis*>& runs, const ViewState& state) {
    Span all{INFINITY, 0};
    double extent = 1;
    for (size_t run = 0; run < runs.size(); ++run) {
        const Subject subject = subject_within(runs, run, state);
        const Panel& panel = *subject.view.panel;
        const std::optional<Span> own = panel.focus != nullptr ? panel.focus(subject) : std::nullopt;
        if (!own) return {};
        all = {std::min(all.from, own->from), std::max(all.to, own->to)};
        extent = std::max(extent, panel.extent(subject));
    }
    return {all.from / extent, all.to / extent};
}

}  // namespace ww::viz
