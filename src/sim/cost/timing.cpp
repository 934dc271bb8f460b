#include "sim/cost/timing.hpp"

#include <algorithm>
#include <cmath>

#include "base/numbers.hpp"
#include "sim/thread_order.hpp"

namespace ww::sim {
namespace {

Cycles stamp(double time) { return {static_cast<int64_t>(time)}; }

}  // namespace

TimingModel::TimingModel(const Profile& profile, const Conditions& conditions, Launch& launch)
    : profile_(profile),
      conditions_(conditions),
      launch_(launch),
      dram_bytes_per_cycle_(conditions.fits_in_l2 ? INFINITY
                                                  : profile.device.bandwidth_gbs * profile.speeds.dram_efficiency /
                                                        profile.device.clock_ghz),
      sms_(profile.device.sm_count),
      seats_(std::min<uint64_t>(conditions.placement.seats(),
                                round_up<uint64_t>(launch.shape.blocks(), sms_.size()))) {}

TimingModel::Wakeup TimingModel::claim_seat(uint64_t block) {
    // A kernel that reads %smid has already been told where it runs, so it must wait for that very seat.
    if (block < seats_.size() || conditions_.reads_placement) {
        const uint32_t seat = conditions_.placement.seat_of(block);
        while (seats_[seat].unfinished > 0) step();
        return {block < seats_.size() ? 0 : seats_[seat].end + profile_.speeds.block_turnover, seat};
    }
    while (true) {
        while (free_seats_.empty() || (!ready_.empty() && ready_.top().time < free_seats_.top().time)) step();
        const Wakeup free = free_seats_.top();
        free_seats_.pop();
        Sm& sm = sms_[free.seat % sms_.size()];
        const bool stands_for_all = !sm.waiting.empty() && sm.waiting.back() == free.seat;
        if (stands_for_all || (sm.waiting.empty() && sm.next_start <= free.time)) return free;
        if (sm.waiting.empty()) free_seats_.push({sm.next_start, free.seat});
        sm.waiting.insert(sm.waiting.begin(), free.seat);
    }
}

/// SMs take turns, so one with two seats free does not get two blocks while its neighbour gets none.
void TimingModel::take_turn(uint32_t seat, double start) {
    const double interval = profile_.device.block_start_ns * profile_.device.clock_ghz;
    Sm& sm = sms_[seat % sms_.size()];
    next_start_ = start + interval;
    sm.next_start = start + interval * static_cast<double>(sms_.size());
    if (sm.waiting.empty()) return;
    sm.waiting.pop_back();
    if (!sm.waiting.empty()) free_seats_.push({sm.next_start, sm.waiting.back()});
}

void TimingModel::add(BlockDemand demand, BlockTrace trace) {
    const size_t index = launch_.blocks.size();
    Block& block = launch_.blocks.emplace_back(Block{.index = index, .has_events = trace.has_events});
    launch_.warps.resize(launch_.warps.size() + launch_.shape.warps_per_block());
    if (trace.has_threads) {
        block.first_thread = static_cast<uint32_t>(launch_.threads.size());
        launch_.threads.resize(launch_.threads.size() + launch_.shape.threads_per_block());
    }
    round_.push_back({index, std::move(demand), std::move(trace)});
    // Later blocks start one by one, as seats come free.
    if (index >= seats_.size() || round_.size() == sms_.size()) dispatch_round();
}

void TimingModel::dispatch_round() {
    std::ranges::sort(round_, {},
                      [&](const Arrival& arrival) { return conditions_.placement.rank_of(arrival.block); });
    for (Arrival& arrival : round_) dispatch(std::move(arrival));
    round_.clear();
}

void TimingModel::dispatch(Arrival arrival) {
    const size_t index = arrival.block;
    const Wakeup free = claim_seat(index);
    const double start = std::max(free.time, next_start_);
    take_turn(free.seat, start);
    while (!ready_.empty() && ready_.top().time < start) step();

    const LaunchShape& shape = launch_.shape;
    const auto sm = static_cast<uint16_t>(free.seat % sms_.size());
    Block& block = launch_.blocks[index];
    block.sm = sm;
    Seat& seat = seats_[free.seat];
    seat.demand = std::move(arrival.demand);
    seat.trace = std::move(arrival.trace);
    seat.trace.warps.resize(shape.warps_per_block());
    seat.block = index;
    seat.patterns.clear();
    for (const Pattern& pattern : seat.trace.patterns) {
        seat.patterns.push_back(launch_.events.size() < conditions_.most_events
                                    ? patterns_.intern(pattern).value_or(kNowhere)
                                    : kNowhere);
    }
    seat.unfinished = shape.warps_per_block();
    seat.warps.clear();
    for (uint32_t w = 0; w < shape.warps_per_block(); ++w) {
        const auto slot = static_cast<uint16_t>(free.seat / sms_.size() * shape.warps_per_block() + w);
        launch_.warps[index * shape.warps_per_block() + w] = {.start = stamp(start), .slot = slot};
        seat.warps.push_back({.scheduler = sms_[sm].warps_started++ % kSchedulers});
        ready_.push({start, free.seat, w});
    }
    if (block.has_threads()) place_threads(block, stamp(start));
}

void TimingModel::place_threads(const Block& block, Cycles start) {
    const LaunchShape& shape = launch_.shape;
    const Dim3 block_idx = shape.grid.index_of(block.index);
    const auto warps = launch_.warps_of(block.index);
    const uint32_t threads = shape.threads_per_block();
    Dim3 thread_idx{0, 0, 0};
    for (uint32_t t = 0; t < threads; ++t) {
        launch_.threads[block.first_thread + t] = {.block_idx = block_idx,
                                                   .thread_idx = thread_idx,
                                                   .linear = static_cast<uint16_t>(t),
                                                   .sm = block.sm,
                                                   .slot = warps[t / kWarpSize].slot,
                                                   .lane = static_cast<uint8_t>(t % kWarpSize),
                                                   .warp = static_cast<uint8_t>(t / kWarpSize),
                                                   .start = start};
        advance(thread_idx, shape.block);
    }
}

double TimingModel::serve(const Demand& demand, double start, Sm& sm, uint32_t scheduler) {
    double end = start + demand.latency;
    const auto queue_at = [&](double& free, double cycles) {
        if (cycles == 0) return;
        free = std::max(free, start) + cycles;
        end = std::max(end, free);
    };
    queue_at(sm.scheduler_free[scheduler], demand.issue);
    queue_at(sm.pipe_free, demand.wavefronts);
    queue_at(l2_free_, demand.l2_sectors / profile_.speeds.l2_sectors_per_cycle);
    queue_at(dram_free_, demand.dram_bytes / dram_bytes_per_cycle_);
    return end;
}

void TimingModel::step() {
    const Wakeup now = ready_.top();
    ready_.pop();
    Seat& seat = seats_[now.seat];
    Cursor& cursor = seat.warps[now.warp];
    std::vector<UntimedEvent>& events = seat.trace.warps[now.warp].events;
    const Segment& segment = seat.demand.warps[now.warp][cursor.segment++];
    const double end = serve(segment.demand, now.time, sms_[now.seat % sms_.size()], cursor.scheduler);
    // Whatever held the segment up is spread evenly over it.
    const double stretch = share(end - now.time, segment.demand.latency);
    for (; cursor.event < events.size() && events[cursor.event].segment < cursor.segment; ++cursor.event) {
        Cycles& time = events[cursor.event].event.time;
        time = stamp(std::min(end, now.time + time.real() * stretch + 1e-6));
    }
    if (segment.round != kNowhere) arrive(now.seat, now.warp, segment, end);
    if (!segment.waits) continue_warp(now.seat, now.warp, end);
}

void TimingModel::arrive(uint32_t seat_number, uint32_t warp, const Segment& segment, double time) {
    Seat& seat = seats_[seat_number];
    Round& round = seat.rounds[segment.round];
    round.latest = std::max(round.latest, time);
    if (segment.waits) round.waiting.push_back(warp);
    if (++round.arrived < seat.demand.round_sizes[segment.round]) return;
    const double release = round.latest + profile_.speeds.barrier_latency;
    for (const uint32_t waiter : round.waiting) {
        Cursor& cursor = seat.warps[waiter];
        for (; cursor.unreleased < cursor.event; ++cursor.unreleased) {
            Event& event = seat.trace.warps[waiter].events[cursor.unreleased].event;
            if (event.site != UntimedEvent::kLanesExit && launch_.site_of(event).kind == SiteKind::barrier)
                event.detail = static_cast<uint64_t>((stamp(release) - event.time).count);
        }
        continue_warp(seat_number, waiter, release);
    }
    seat.rounds.erase(segment.round);
}

void TimingModel::continue_warp(uint32_t seat_number, uint32_t warp, double time) {
    Seat& seat = seats_[seat_number];
    if (seat.warps[warp].segment < seat.demand.warps[warp].size()) {
        ready_.push({time, seat_number, warp});
        return;
    }
    finish_warp(seat, warp, time);
    seat.end = std::max(seat.end, time);
    end_ = std::max(end_, time);
    if (--seat.unfinished == 0 && !conditions_.reads_placement)
        free_seats_.push({seat.end + profile_.speeds.block_turnover, seat_number});
}

void TimingModel::finish_warp(Seat& seat, uint32_t warp, double time) {
    const Block& block = launch_.blocks[seat.block];
    const WarpTrace& trace = seat.trace.warps[warp];
    Warp& record = launch_.warps[seat.block * launch_.shape.warps_per_block() + warp];
    record.end = stamp(time);
    record.first_event = static_cast<uint32_t>(launch_.events.size());
    record.truncated = trace.dropped > 0;
    launch_.dropped_events += trace.dropped;
    // Moving the events to new pages costs more than timing them, so room is made for all warps to be like this
    // one.
    if (launch_.events.empty())
        launch_.events.reserve(
            std::min<uint64_t>(trace.events.size() * launch_.warps.size(), conditions_.most_events));
    bool has_room = true;
    for (const UntimedEvent& timed : trace.events) {
        const Event& event = timed.event;
        if (event.site == UntimedEvent::kLanesExit) {
            if (block.has_threads())
                for_each_lane(event.active, [&](uint32_t lane) {
                    launch_.threads[block.first_thread + warp * kWarpSize + lane].end = event.time;
                });
            continue;
        }
        const uint32_t pattern = launch_.site_of(event).has_addresses() ? seat.patterns[event.pattern] : 0;
        has_room &= launch_.events.size() < conditions_.most_events && pattern != kNowhere;
        if (has_room) {
            launch_.events.emplace_back(event).pattern = pattern;
            ++record.event_count;
        } else {
            record.truncated = true;
            ++launch_.dropped_events;
        }
    }
}

Nanoseconds TimingModel::finish() {
    dispatch_round();
    while (!ready_.empty()) step();
    // Events were stored as warps ended, and a capture has them in the warps' order.
    std::vector<Event> ordered;
    ordered.reserve(launch_.events.size());
    for (Warp& warp : launch_.warps) {
        const auto events = launch_.events_of(warp);
        warp.first_event = static_cast<uint32_t>(ordered.size());
        ordered.insert(ordered.end(), events.begin(), events.end());
    }
    launch_.events = std::move(ordered);
    launch_.patterns = patterns_.take();
    return {end_ / profile_.device.clock_ghz};
}

}  // namespace ww::sim
