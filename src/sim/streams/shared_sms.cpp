#include "sim/streams/shared_sms.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>
#include <ranges>

#include "base/numbers.hpp"
#include "capture/note.hpp"

namespace ww::sim {
namespace {

constexpr Nanoseconds kForEver{INFINITY};

template <class Sittings>
std::vector<size_t> by_start(const Sittings& sittings) {
    std::vector<size_t> order(sittings.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t i) { return sittings[i].period.start; });
    return order;
}

}  // namespace

SharedSms::Load SharedSms::load_of(const Guest& guest) const {
    const Device& device = profile_.device;
    const Occupancy room = occupancy(device, guest.shape, guest.resources);
    return {ww::share(1, device.max_blocks_per_sm),
            ww::share(guest.shape.warps_per_block(), device.max_warps_per_sm()),
            ww::share(room.registers_per_block, device.registers_per_sm),
            ww::share(room.shared_per_block, device.shared_per_sm)};
}

Period SharedSms::period_of(const std::vector<Sitting>& sittings) {
    Period whole{kForEver, {}};
    for (const Sitting& one : sittings)
        whole = {std::min(whole.start, one.period.start), std::max(whole.end, one.period.end)};
    return whole;
}

std::vector<SharedSms::Sitting> SharedSms::sittings_alone(const Guest& guest) const {
    const uint32_t sms = profile_.device.sm_count;
    const uint32_t seats = std::max(guest.resources.blocks_per_sm, 1U);
    std::vector<Sitting> all;
    if (guest.trace == nullptr || !guest.trace->has_every_block()) {
        // A few waves of equal blocks stand for any number.
        constexpr uint64_t kMostWaves = 4;
        const uint64_t wave = uint64_t{sms} * seats;
        const uint64_t blocks = std::min(guest.shape.blocks(), kMostWaves * wave);
        const double life = std::max(guest.workload.span.count, 1.0) / static_cast<double>(ceil_div(blocks, wave));
        for (uint64_t i = 0; i < blocks; ++i) {
            const uint64_t earlier_waves = i / wave;
            const double start = life * static_cast<double>(earlier_waves);
            all.push_back(
                {static_cast<uint16_t>(i % sms), static_cast<uint16_t>(i % wave / sms), {{start}, {start + life}}});
        }
        return all;
    }
    const Launch& launch = *guest.trace;
    for (size_t block = 0; block < launch.blocks.size(); ++block) {
        const uint16_t sm = launch.blocks[block].sm;
        all.push_back(
            {sm, 0, {launch.wall_time(sm, launch.start_of(block)), launch.wall_time(sm, launch.end_of(block))}});
    }
    std::vector<std::vector<Nanoseconds>> free(sms, std::vector<Nanoseconds>(seats));
    for (const size_t block : by_start(all)) {
        Sitting& one = all[block];
        const auto seat = std::ranges::min_element(
            free[one.sm], {}, [&](Nanoseconds from) { return std::max(from, one.period.start); });
        one.seat = static_cast<uint16_t>(seat - free[one.sm].begin());
        *seat = one.period.end;
    }
    return all;
}

std::vector<SharedSms::Vacancy> SharedSms::vacancies(const Guest& guest, Nanoseconds ready,
                                                     Nanoseconds least) const {
    const Load own = load_of(guest);
    std::vector<std::map<Nanoseconds, Load>> loads(profile_.device.sm_count, {{ready, {}}});
    for (const auto& [end, tenant] : std::ranges::subrange(tenants_.upper_bound(ready), tenants_.end())) {
        for (const Sitting& taken : tenant.seats) {
            for (size_t part = 0; part < own.size(); ++part) {
                loads[taken.sm][std::max(taken.period.start, ready)][part] += tenant.block[part];
                loads[taken.sm][std::max(taken.period.end, ready)][part] -= tenant.block[part];
            }
        }
    }
    std::vector<Vacancy> all;
    for (size_t sm = 0; sm < loads.size(); ++sm) {
        Load sum{};
        for (auto& [time, change] : loads[sm]) {
            std::ranges::transform(sum, change, sum.begin(), std::plus());
            change = sum;
        }
        for (uint32_t seat = 0; seat < std::max(guest.resources.blocks_per_sm, 1U); ++seat) {
            constexpr double kRounding = 1e-6;
            Vacancy found{static_cast<uint16_t>(sm), static_cast<uint16_t>(seat), {kForEver, kForEver}};
            for (const auto& [time, load] : loads[sm]) {
                bool fits = true;
                for (size_t part = 0; part < own.size(); ++part)
                    fits &= load[part] < kRounding || load[part] + (seat + 1) * own[part] < 1 + kRounding;
                if (fits && found.period.start == kForEver) {
                    found.period.start = time;
                    found.crowd = std::round(load[0] / own[0]);
                } else if (fits && time - found.period.start < least) {
                    found.crowd = std::max(found.crowd, std::round(load[0] / own[0]));
                } else if (!fits && time - found.period.start >= least) {
                    found.period.end = time;
                    break;
                } else if (!fits) {
                    found.period.start = kForEver;
                }
            }
            all.push_back(found);
        }
    }
    return all;
}

/// Each block takes the seat that is free first, on the emptiest SM, and no sooner than blocks can be started.
std::vector<SharedSms::Sitting> SharedSms::seat(const std::vector<Sitting>& alone,
                                                const std::vector<Vacancy>& room) const {
    using Turn = std::tuple<Nanoseconds, double, size_t>;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    for (size_t i = 0; i < room.size(); ++i) turns.emplace(room[i].period.start, room[i].crowd + room[i].seat, i);
    const Nanoseconds turnover{profile_.speeds.block_turnover / profile_.device.clock_ghz};
    std::vector<Sitting> sittings(alone.size());
    Nanoseconds next_start;
    for (const size_t block : by_start(alone)) {
        const auto [free, crowd, i] = turns.top();
        const Nanoseconds start = std::max(free, next_start);
        const Nanoseconds end = start + (alone[block].period.end - alone[block].period.start);
        sittings[block] = {room[i].sm, room[i].seat, {start, end}};
        next_start = start + Nanoseconds{profile_.device.block_start_ns};
        turns.pop();
        turns.emplace(end + turnover, crowd, i);
    }
    return sittings;
}

/// How much longer it must take, so that no resource serves it and the others faster than it can.
double SharedSms::slowdown(const Workload& workload, Period period) const {
    constexpr int kRounds = 16;
    const double plain = std::max((period.end - period.start).count, 1.0);
    double length = plain;
    for (int round = 0; round < kRounds; ++round) {
        std::vector<Nanoseconds> busy = workload.busy;
        for (Nanoseconds& own : busy) own.count = std::min(own.count, plain);
        for (const auto& [end, other] : std::ranges::subrange(tenants_.upper_bound(period.start), tenants_.end())) {
            const double beside =
                std::min(end.count, period.start.count + length) - std::max(other.period.start, period.start).count;
            const double whole = (end - other.period.start).count;
            for (size_t r = 0; r < std::min(busy.size(), other.busy.size()); ++r)
                busy[r].count += std::min(other.busy[r].count, whole) * ww::share(std::max(beside, 0.0), whole);
        }
        for (const Nanoseconds needed : busy) length = std::max(length, needed.count);
    }
    return length / plain;
}

std::vector<SharedSms::Sitting> SharedSms::share(const Guest& guest, const std::vector<Sitting>& alone,
                                                 Nanoseconds ready) const {
    const size_t seats = std::max(guest.resources.blocks_per_sm, 1U);
    // Blocks that must run together, or that are not all known, keep their SMs and their order.
    const bool is_rigid = guest.is_cooperative || guest.shape.has_clusters() ||
                          (guest.trace != nullptr && !guest.trace->has_every_block());
    std::vector<Sitting> sittings;
    // It goes into a gap before a launch that is already placed only if it ends in time.
    for (const Nanoseconds least : {period_of(alone).end, kForEver}) {
        const std::vector<Vacancy> room = vacancies(guest, ready, least);
        const auto vacancy_of = [&](const Sitting& one) { return room[one.sm * seats + one.seat].period; };
        sittings = is_rigid ? alone : seat(alone, room);
        Nanoseconds delay;
        for (const Sitting& one : is_rigid ? std::span(alone) : std::span<const Sitting>())
            delay = std::max(delay, vacancy_of(one).start);
        const Period period{period_of(sittings).start + delay, period_of(sittings).end + delay};
        const double factor = slowdown(guest.workload, period);
        const auto stretched = [&](Nanoseconds time) {
            return period.start + Nanoseconds{(time + delay - period.start).count * factor};
        };
        for (Sitting& one : sittings) one.period = {stretched(one.period.start), stretched(one.period.end)};
        if (std::ranges::all_of(sittings,
                                [&](const Sitting& one) { return one.period.end <= vacancy_of(one).end; }))
            break;
    }
    return sittings;
}

void SharedSms::move_blocks(Launch& launch, const std::vector<Sitting>& sittings) {
    const double ghz = std::ranges::max(launch.clocks.ghz);
    const Nanoseconds origin = period_of(sittings).start;
    const uint32_t warps = launch.shape.warps_per_block();
    for (size_t block = 0; block < sittings.size(); ++block) {
        const auto [sm, seat, period] = sittings[block];
        const Cycles before = launch.start_of(block);
        const double factor =
            ww::share((period.end - period.start).count * ghz, (launch.end_of(block) - before).real());
        const auto moved = [&, start = (period.start - origin).count * ghz](Cycles stamp) {
            return Cycles{std::llround(start + (stamp - before).real() * factor)};
        };
        launch.clocks.ghz.resize(std::max<size_t>(launch.clocks.ghz.size(), sm + 1));
        launch.clocks.ghz[sm] = ghz;
        launch.blocks[block].sm = sm;
        for (uint32_t w = 0; w < warps; ++w) {
            Warp& warp = launch.warps[block * warps + w];
            warp.start = moved(warp.start);
            warp.end = moved(warp.end);
            warp.slot = static_cast<uint16_t>(seat * warps + w);
            for (Event& event : std::span(launch.events).subspan(warp.first_event, warp.event_count)) {
                if (launch.site_of(event).waits())
                    event.detail = static_cast<uint64_t>((moved(event.release()) - moved(event.time)).count);
                event.time = moved(event.time);
            }
        }
        for (size_t i = 0; i < launch.threads_of(block).size(); ++i) {
            Thread& thread = launch.threads[launch.blocks[block].first_thread + i];
            thread.sm = sm;
            thread.slot = static_cast<uint16_t>(seat * warps + thread.warp);
            thread.start = moved(thread.start);
            thread.end = moved(thread.end);
        }
    }
    launch.notes.push_back(note("note.shared-gpu"));
}

Period SharedSms::place(const Guest& guest, Nanoseconds ready) {
    const std::vector<Sitting> alone = sittings_alone(guest);
    const auto has_company = [&](Period period) {
        return std::any_of(tenants_.upper_bound(period.start), tenants_.end(),
                           [&](const auto& other) { return other.second.period.start < period.end; });
    };
    const Nanoseconds span = period_of(alone).end;
    std::vector<Sitting> sittings =
        has_company({ready, ready + span}) ? share(guest, alone, ready) : std::vector<Sitting>();
    if (!sittings.empty() && has_company(period_of(sittings))) {
        if (guest.trace != nullptr && guest.trace->has_every_block()) move_blocks(*guest.trace, sittings);
    } else {
        const Nanoseconds start = sittings.empty() ? ready : period_of(sittings).start;
        sittings = alone;
        for (Sitting& one : sittings) one.period = {start + one.period.start, start + one.period.end};
    }

    Tenant tenant{load_of(guest), period_of(sittings), {}, guest.workload.busy};
    std::ranges::sort(sittings, {},
                      [](const Sitting& one) { return std::tuple(one.sm, one.seat, one.period.start); });
    for (const Sitting& one : sittings) {
        if (tenant.seats.empty() || tenant.seats.back().sm != one.sm || tenant.seats.back().seat != one.seat)
            tenant.seats.push_back(one);
        tenant.seats.back().period.end = std::max(tenant.seats.back().period.end, one.period.end);
    }
    const Period period = tenant.period;
    tenants_.emplace(period.end, std::move(tenant));
    return period;
}

Nanoseconds SharedSms::drain(Nanoseconds now) {
    constexpr size_t kMostQueued = 256;
    while (!tenants_.empty() && (tenants_.begin()->first <= now || tenants_.size() > kMostQueued))
        now = std::max(now, tenants_.extract(tenants_.begin()).key());
    return now;
}

}  // namespace ww::sim
