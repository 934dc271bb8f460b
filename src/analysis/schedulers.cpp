#include "analysis/schedulers.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/stretches.hpp"

namespace ww {
namespace {

using SpellKind = WarpSpell::Kind;

/// A warp that has passed a probe is waiting no longer.
std::vector<std::pair<double, double>> load_waits(const Launch& launch, size_t warp, double latency) {
    std::vector<std::pair<double, double>> waits;
    const Warp& record = launch.warps[warp];
    for_each_access(launch, warp, [&](const AccessAt& at) {
        const Event& event = launch.events[at.event];
        const Access& access = launch.sites[at.site].access;
        if (access.operation != Operation::load || access.route != Route::plain || at.site != event.site ||
            is_shared(event.address()))
            return;
        const bool is_last = at.event + 1 == record.first_event + record.event_count;
        const double end =
            std::min(event.time.real() + latency, (is_last ? record.end : launch.events[at.event + 1].time).real());
        if (end > event.time.real()) waits.emplace_back(event.time.real(), end);
    });
    return waits;
}

std::vector<WarpSpell> spells_of(const Analysis& analysis, size_t warp, double latency) {
    const Launch& launch = analysis.launch;
    const uint32_t warps = launch.shape.warps_per_block();
    const LaneMask present = launch.shape.lanes_of(static_cast<uint32_t>(warp % warps));
    const Warp& record = launch.warps[warp];
    if (analysis.has_barrier_data() && !launch.blocks[warp / warps].has_events)
        return {{record.start.real(), record.end.real(), SpellKind::unknown, present}};
    const auto waits = load_waits(launch, warp, latency);
    auto wait = waits.begin();
    std::vector<WarpSpell> spells;
    const auto add = [&](const WarpSpell& spell) {
        if (spell.end <= spell.start) return;
        if (spells.empty() || spells.back().kind != spell.kind || spells.back().lanes != spell.lanes)
            return spells.push_back(spell);
        spells.back().end = spell.end;
    };
    for (const Stretch& stretch : stretches_of(launch, warp)) {
        double now = stretch.start.real();
        const double end = stretch.end.real();
        if (stretch.unknown || stretch.running == 0) {
            add({now, end,
                 stretch.unknown ? SpellKind::unknown
                                 : (stretch.at_barrier != 0 ? SpellKind::at_barrier : SpellKind::ready),
                 present});
            continue;
        }
        for (; wait != waits.end() && wait->first < end; ++wait) {
            add({now, wait->first, SpellKind::ready, stretch.running});
            add({std::max(now, wait->first), std::min(end, wait->second), SpellKind::loading, stretch.running});
            now = std::clamp(wait->second, now, end);
        }
        add({now, end, SpellKind::ready, stretch.running});
    }
    return spells;
}

double time_in(const ResidentWarp& warp, double from, double to, const auto& counts) {
    double time = 0;
    for (auto spell = std::ranges::upper_bound(warp.spells, from, {}, &WarpSpell::end);
         spell != warp.spells.end() && spell->start < to; ++spell)
        time += counts(*spell) ? std::min(spell->end, to) - std::max(spell->start, from) : 0;
    return time;
}

double issuing_time(const ResidentWarp& warp, double from, double to) {
    return time_in(warp, from, to, [](const WarpSpell& spell) { return spell.can_issue(); });
}

/// In the order of their starts.
std::vector<Stay> stays_on(const Schedule& schedule, uint16_t sm) {
    std::vector<Stay> stays;
    for (const Track& track : schedule.sms[schedule.row_of(sm)].tracks)
        stays.insert(stays.end(), track.begin(), track.end());
    std::ranges::sort(stays, {}, [](const Stay& stay) { return std::pair(stay.start, stay.block); });
    return stays;
}

/// The simulator deals an SM's warps out in turn.
uint32_t scheduler_at(const Analysis& analysis, size_t warp, size_t blocks_before) {
    const uint32_t warps = analysis.launch.shape.warps_per_block();
    if (analysis.capture.origin == Origin::measured) return analysis.launch.warps[warp].slot % kSchedulersPerSm;
    return static_cast<uint32_t>((blocks_before * warps + warp % warps) % kSchedulersPerSm);
}

}  // namespace

uint32_t cores_per_scheduler(const Device& device) { return device.architecture <= 80 ? kWarpSize / 2 : kWarpSize; }

uint32_t scheduler_of(const Analysis& analysis, size_t warp) {
    const size_t block = warp / analysis.launch.shape.warps_per_block();
    const std::vector<Stay> stays = stays_on(analysis.schedule, analysis.launch.blocks[block].sm);
    return scheduler_at(analysis, warp,
                        static_cast<size_t>(std::ranges::find(stays, block, &Stay::block) - stays.begin()));
}

std::vector<IssueSlot> Scheduler::slots(double start, double length, size_t count) const {
    std::vector<IssueSlot> all(count);
    std::vector<double> owed(warps.size());
    double spare = 0.5;
    for (size_t slot = 0; slot < count; ++slot) {
        const double from = start + length * static_cast<double>(slot);
        std::optional<size_t> next;
        for (size_t i = 0; i < warps.size(); ++i) {
            const double due = issuing_time(warps[i], from, from + length) / length * issue_rate;
            owed[i] += due;
            spare += due;
            if (due > 0 && (!next || owed[i] > owed[*next])) next = i;
        }
        if (!next || spare < 1) continue;
        spare = std::min(spare - 1, 1.0);
        owed[*next] -= 1;
        auto spell = std::ranges::upper_bound(warps[*next].spells, from, {}, &WarpSpell::end);
        while (!spell->can_issue()) ++spell;
        all[slot] = {&warps[*next], spell->lanes};
    }
    return all;
}

SmInterior::SmInterior(const Analysis& analysis, size_t block)
    : around(block), sm(analysis.launch.blocks[block].sm) {
    constexpr size_t kMostWarps = 1024;  // for a block that outlives very many others
    const Launch& launch = analysis.launch;
    const Workload& workload = launch.workload;
    const double from = launch.start_of(block).real();
    const double to = std::max(launch.end_of(block).real(), from + 1);
    const double latency = workload.load_latency.count * launch.clocks.ghz[sm];
    const double instructions =
        workload.known() ? share(workload.of(Total::instructions), launch.shape.warps()) : 0;
    knows_loads = analysis.has_memory_data() && latency > 0;

    std::array<std::vector<double>, kSchedulersPerSm> free_from;
    double can_issue = 0;
    double issued = 0;
    double alive = 0;
    size_t count = 0;
    const std::vector<Stay> stays = stays_on(analysis.schedule, sm);
    for (size_t rank = 0; rank < stays.size(); ++rank) {
        for (uint32_t number = 0; number < launch.shape.warps_per_block() && count < kMostWarps; ++number) {
            const size_t position = size_t{stays[rank].block} * launch.shape.warps_per_block() + number;
            const Warp& record = launch.warps[position];
            if (record.end.real() <= from || record.start.real() >= to) continue;
            ++count;
            const uint32_t own = scheduler_at(analysis, position, rank);
            std::vector<double>& rows = free_from[own];
            const auto row = static_cast<size_t>(
                std::ranges::find_if(rows, [&](double free) { return free <= record.start.real(); }) -
                rows.begin());
            rows.resize(std::max(rows.size(), row + 1));
            rows[row] = record.end.real();
            const ResidentWarp& warp = schedulers[own].warps.emplace_back(
                ResidentWarp{position, static_cast<uint32_t>(row), spells_of(analysis, position, latency)});
            can_issue += issuing_time(warp, 0, INFINITY);
            issued += issuing_time(warp, from, to);
            alive += std::min(record.end.real(), to) - std::max(record.start.real(), from);
            loading +=
                time_in(warp, from, to, [](const WarpSpell& spell) { return spell.kind == SpellKind::loading; });
        }
    }
    // A warp that is ready for longer is taken to have more to do.
    const double rate = std::min(share(instructions * static_cast<double>(count), can_issue), 1.0);
    double used = 0;
    for (uint32_t i = 0; i < kSchedulersPerSm; ++i) {
        schedulers[i].rows = static_cast<uint32_t>(free_from[i].size());
        schedulers[i].issue_rate = rate;
        resident += schedulers[i].rows;
        used += schedulers[i].rows > 0 ? 1 : 0;
    }
    resident = std::min(resident, analysis.schedule.most_tracks * launch.shape.warps_per_block());
    busy = std::min(share(issued * rate, used * (to - from)), 1.0);
    loading = share(loading, alive);
}

}  // namespace ww
