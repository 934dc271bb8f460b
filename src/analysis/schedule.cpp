#include "analysis/schedule.hpp"

#include <algorithm>

namespace ww {
namespace {

void place(SmSchedule& sm, const Stay& stay) {
    const auto free =
        std::ranges::find_if(sm.tracks, [&](const Track& track) { return track.back().end <= stay.start; });
    (free == sm.tracks.end() ? sm.tracks.emplace_back() : *free).push_back(stay);
    ++sm.blocks;
}

void sum_residence(SmSchedule& sm, Nanoseconds span) {
    // Each start and end changes how fast the sum rises, from part-way through its bin.
    std::vector<double> changes(kTimeBins + 2);
    const auto change = [&](Nanoseconds time, double by) {
        const double place = std::clamp(time.count / span.count, 0.0, 1.0) * kTimeBins;
        const auto bin = static_cast<size_t>(place);
        const double late = place - static_cast<double>(bin);
        changes[bin] += by * (1 - late);
        changes[bin + 1] += by * late;
    };
    for (const Track& track : sm.tracks) {
        for (const Stay& stay : track) {
            change(stay.start, 1);
            change(stay.end, -1);
        }
    }
    sm.resident_before.resize(kTimeBins + 1);
    double resident = 0;
    double sum = 0;
    for (size_t bin = 0; bin < kTimeBins; ++bin) {
        resident += changes[bin];
        sum += resident;
        sm.resident_before[bin + 1] = static_cast<float>(sum);
    }
}

}  // namespace

size_t Schedule::row_of(uint16_t sm) const {
    return static_cast<size_t>(std::ranges::lower_bound(sms, sm, {}, &SmSchedule::sm) - sms.begin());
}

Schedule make_schedule(const Device& device, const Launch& launch) {
    std::vector<Stay> stays(launch.blocks.size());
    for (uint32_t b = 0; b < stays.size(); ++b) {
        const uint16_t sm = launch.blocks[b].sm;
        stays[b] = {launch.wall_time(sm, launch.start_of(b)), launch.wall_time(sm, launch.end_of(b)), b};
    }
    std::ranges::stable_sort(stays, {}, &Stay::start);
    const Stay last = std::ranges::max(stays, {}, &Stay::end);
    Schedule schedule{.sms = std::vector<SmSchedule>(launch.clocks.ghz.size()),
                      .span = std::max(last.end, Nanoseconds{1}),
                      .last_start = stays.back().start,
                      .wave_size = uint64_t{device.sm_count} * launch.probed.blocks_per_sm,
                      .last_block = last.block};
    const Nanoseconds queue_empty = schedule.last_start;
    double resident_while_queued = 0;
    for (size_t rank = 0; rank < stays.size(); ++rank) {
        Stay& stay = stays[rank];
        stay.wave = static_cast<uint32_t>(rank / schedule.wave_size);
        if (rank % schedule.wave_size == 0) schedule.wave_starts.push_back(stay.start);
        const uint16_t sm = launch.blocks[stay.block].sm;
        schedule.sms[sm].sm = sm;
        place(schedule.sms[sm], stay);
        schedule.mean_resident += (stay.end - stay.start).count / schedule.span.count;
        resident_while_queued += share((std::min(stay.end, queue_empty) - stay.start).count, queue_empty.count);
    }
    std::erase_if(schedule.sms, [](const SmSchedule& sm) { return sm.blocks == 0; });
    for (SmSchedule& sm : schedule.sms) {
        if (stays.size() > schedule.sms.size() * kTimeBins / 4) sum_residence(sm, schedule.span);
        schedule.most_tracks = std::max(schedule.most_tracks, static_cast<uint32_t>(sm.tracks.size()));
    }
    const bool queued = stays.size() > schedule.wave_size;
    // While blocks wait, a GPU that starts them fast enough is nearly full. Half allows for the ramp at the start.
    constexpr double kStarvedBelow = 0.5;
    schedule.starved = queued && share(resident_while_queued, schedule.wave_size) < kStarvedBelow;
    const uint64_t rest = stays.size() % schedule.wave_size;
    if (queued && !schedule.starved && launch.has_every_block() && rest * 2 <= schedule.wave_size)
        schedule.tail_blocks = rest;
    if (schedule.tail_blocks > 0)
        schedule.tail_alone_from =
            std::ranges::max(std::span(stays).first(stays.size() - rest), {}, &Stay::end).end;
    return schedule;
}

std::span<const Stay> stays_between(const Track& track, Nanoseconds from, Nanoseconds to) {
    const auto first = std::ranges::lower_bound(track, from, {}, &Stay::end);
    return {first, std::ranges::upper_bound(first, track.end(), to, {}, &Stay::start)};
}

}  // namespace ww
