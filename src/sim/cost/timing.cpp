#include "sim/cost/timing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "base/numbers.hpp"
#include "sim/thread_order.hpp"

namespace ww::sim {
namespace {

Cycles stamp(double time) { return {static_cast<int64_t>(time)}; }

/// They come cluster by cluster, which is not the order of their indices if a cluster has several rows.
void sort_blocks(Launch& launch) {
    if (std::ranges::is_sorted(launch.blocks, {}, &Block::index)) return;
    std::vector<size_t> order(launch.blocks.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](size_t position) { return launch.blocks[position].index; });
    Launch sorted;
    for (const size_t position : order) {
        Block& block = sorted.blocks.emplace_back(launch.blocks[position]);
        if (block.has_threads()) block.first_thread = static_cast<uint32_t>(sorted.threads.size());
        std::ranges::copy(launch.warps_of(position), std::back_inserter(sorted.warps));
        std::ranges::copy(launch.threads_of(position), std::back_inserter(sorted.threads));
    }
    launch.blocks = std::move(sorted.blocks);
    launch.warps = std::move(sorted.warps);
    launch.threads = std::move(sorted.threads);
}

}  // namespace

TimingModel::TimingModel(const Profile& profile, const Prices& prices, const Conditions& conditions, Launch& launch,
                         const History& history)
    : profile_(profile),
      prices_(prices),
      conditions_(conditions),
      launch_(launch),
      memory_(profile, conditions.memory, history),
      turnover_(profile.speeds.block_turnover +
                profile.speeds.turnover_warp_cycles * (launch.shape.warps_per_block() - 1)),
      sms_(profile.device.sm_count),
      berths_(conditions.placement.sm_count),
      seats_(std::min<uint64_t>(conditions.placement.seats(),
                                round_up<uint64_t>(launch.shape.clusters().volume(), berths_.size()))) {}

TimingModel::Wakeup TimingModel::claim_seat(uint64_t block) {
    // A kernel that reads %smid has already been told where it runs, so it must wait for that very seat.
    if (block < seats_.size() || conditions_.reads_placement) {
        const uint32_t seat = conditions_.placement.seat_of(block);
        while (seats_[seat].unfinished > 0) step();
        return {block < seats_.size() ? 0 : seats_[seat].end + turnover_, seat};
    }
    while (true) {
        while (free_seats_.empty() || (!ready_.empty() && ready_.top().time < free_seats_.top().time)) step();
        const Wakeup free = free_seats_.top();
        free_seats_.pop();
        Berth& sm = berths_[free.seat % berths_.size()];
        const bool stands_for_all = !sm.waiting.empty() && sm.waiting.back() == free.seat;
        if (stands_for_all || (sm.waiting.empty() && sm.next_start <= free.time)) return free;
        if (sm.waiting.empty()) free_seats_.push({sm.next_start, free.seat});
        sm.waiting.insert(sm.waiting.begin(), free.seat);
    }
}

/// SMs take turns, so one with two seats free does not get two blocks while its neighbour gets none.
void TimingModel::take_turn(uint32_t seat, double start) {
    const double interval =
        profile_.device.block_start_ns * profile_.device.clock_ghz * launch_.shape.blocks_per_cluster();
    Berth& sm = berths_[seat % berths_.size()];
    next_start_ = start + interval;
    meter_.cycles[Resource::block_starts] += interval;
    sm.next_start = start + interval * static_cast<double>(berths_.size());
    if (sm.waiting.empty()) return;
    sm.waiting.pop_back();
    if (!sm.waiting.empty()) free_seats_.push({sm.next_start, sm.waiting.back()});
}

void TimingModel::add(BlockDemand demand, std::vector<BlockTrace> traces) {
    const LaunchShape& shape = launch_.shape;
    const size_t cluster = launch_.blocks.size() / shape.blocks_per_cluster();
    traces.resize(shape.blocks_per_cluster());
    for (uint32_t rank = 0; rank < traces.size(); ++rank) {
        Block& block = launch_.blocks.emplace_back(
            Block{.index = shape.block_at(cluster, rank), .has_events = traces[rank].has_events});
        launch_.warps.resize(launch_.warps.size() + shape.warps_per_block());
        if (!traces[rank].has_threads) continue;
        block.first_thread = static_cast<uint32_t>(launch_.threads.size());
        launch_.threads.resize(launch_.threads.size() + shape.threads_per_block());
    }
    meter_.tally.add(demand.tally);
    meter_.blocks += shape.blocks_per_cluster();
    round_.push_back({cluster, std::move(demand), std::move(traces)});
    // Later blocks start one by one, as seats come free.
    if (cluster >= seats_.size() || round_.size() == berths_.size()) dispatch_round();
}

void TimingModel::dispatch_round() {
    std::ranges::sort(round_, {},
                      [&](const Arrival& arrival) { return conditions_.placement.rank_of(arrival.cluster); });
    for (Arrival& arrival : round_) dispatch(std::move(arrival));
    round_.clear();
}

void TimingModel::dispatch(Arrival arrival) {
    const Wakeup free = claim_seat(arrival.cluster);
    const double start = std::max(free.time, next_start_);
    take_turn(free.seat, start);
    while (!ready_.empty() && ready_.top().time < start) step();

    const LaunchShape& shape = launch_.shape;
    Seat& seat = seats_[free.seat];
    seat.demand = std::move(arrival.demand);
    seat.opened.assign(seat.demand.round_sizes.size(), -1);
    seat.first_block = arrival.cluster * shape.blocks_per_cluster();
    seat.unfinished = shape.blocks_per_cluster() * shape.warps_per_block();
    seat.traces.clear();
    seat.warps.clear();
    seat.patterns.resize(arrival.traces.size());
    for (uint32_t rank = 0; rank < arrival.traces.size(); ++rank) {
        BlockTrace& trace = arrival.traces[rank];
        Block& block = launch_.blocks[seat.first_block + rank];
        block.sm =
            static_cast<uint16_t>((free.seat % berths_.size() * shape.blocks_per_cluster() + rank) % sms_.size());
        seat.patterns[rank].clear();
        for (const Pattern& pattern : trace.patterns) {
            seat.patterns[rank].push_back(launch_.events.size() < conditions_.most_events
                                              ? patterns_.intern(pattern).value_or(kNowhere)
                                              : kNowhere);
        }
        std::ranges::move(trace.warps, std::back_inserter(seat.traces));
        seat.traces.resize(size_t{rank + 1} * shape.warps_per_block());
        for (uint32_t w = 0; w < shape.warps_per_block(); ++w) {
            const auto slot = static_cast<uint16_t>(free.seat / berths_.size() * shape.warps_per_block() + w);
            launch_.warps[(seat.first_block + rank) * shape.warps_per_block() + w] = {.start = stamp(start),
                                                                                      .slot = slot};
            ready_.push({start, free.seat, static_cast<uint32_t>(seat.warps.size())});
            seat.warps.push_back({.scheduler = sms_[block.sm].warps_started++ % kSchedulers, .sm = block.sm});
        }
        if (block.has_threads()) place_threads(seat.first_block + rank, stamp(start));
    }
}

void TimingModel::place_threads(size_t position, Cycles start) {
    const Block& block = launch_.blocks[position];
    const LaunchShape& shape = launch_.shape;
    const Dim3 block_idx = shape.grid.index_of(block.index);
    const auto warps = launch_.warps_of(position);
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

std::pair<double, double> TimingModel::serve(const Segment& segment, const Wakeup& now) {
    const Demand& demand = segment.demand;
    Seat& seat = seats_[now.seat];
    Cursor& cursor = seat.warps[now.warp];
    Sm& sm = sms_[cursor.sm];
    double end = now.time;
    const auto queue_at = [&](double& free, Resource resource, double cycles) {
        if (cycles == 0) return;
        free = std::max(free, now.time) + cycles;
        end = std::max(end, free);
        meter_.cycles[resource] += cycles;
    };
    for (size_t pipe = 0; pipe < kOfScheduler; ++pipe)
        queue_at(sm.pipes[cursor.scheduler][pipe], static_cast<Resource>(pipe), demand.cycles.data()[pipe]);
    // A load sets out only once those before it have been through L1.
    const double held_up =
        demand.trips > 0 && segment.end != Segment::End::lands ? std::max(sm.l1 - now.time, 0.0) : 0;
    queue_at(sm.l1, Resource::l1, demand.cycles[Resource::l1]);
    queue_at(sm.constant, Resource::constant, demand.cycles[Resource::constant]);
    if (demand.trips == 0 && std::ranges::max(demand.sectors) == 0) return {end, demand.latency};

    const auto touches = std::span(seat.demand.warps[now.warp].touches).subspan(cursor.touch, segment.touches);
    cursor.touch += segment.touches;
    const auto [tolls, trip_latency, atomics_end] =
        memory_.serve(segment, touches, {cursor.sm, now.seat * seat.warps.size() + now.warp}, now.time);
    meter_.tolls.add(tolls);
    meter_.trips += demand.trips;
    meter_.trip_cycles += demand.trips * trip_latency;
    queue_at(sm.port, Resource::port, tolls[Toll::port_cycles]);
    queue_at(l2_free_, Resource::l2, tolls[Toll::l2_cycles]);
    queue_at(dram_free_, Resource::dram, tolls[Toll::dram_cycles]);
    return {std::max(end, atomics_end),
            held_up + std::max(demand.latency + demand.trips * (trip_latency - prices_.far_latency), 0.0)};
}

void TimingModel::step() {
    if (ready_.empty()) return open_grid_barrier();
    const Wakeup now = ready_.top();
    ready_.pop();
    Seat& seat = seats_[now.seat];
    Cursor& cursor = seat.warps[now.warp];
    std::vector<UntimedEvent>& events = seat.traces[now.warp].events;
    const Segment& segment = seat.demand.warps[now.warp].segments[cursor.segment++];
    const auto [served, latency] = serve(segment, now);
    if (segment.end == Segment::End::lands) {
        // Its latency follows its turn at the shared parts, since nothing of the warp's overlaps it.
        double& landed = cursor.landed[segment.demand.cycles[Resource::tensor] > 0 ? 1 : 0];
        landed = std::max(landed, served + latency);
        arrive(now.seat, now.warp, segment, landed);
        return continue_warp(now.seat, now.warp, now.time);
    }
    const double end = std::max(served, now.time + latency);

    // Whatever held the segment up is spread evenly over it.
    const double stretch = share(end - now.time, segment.demand.latency);
    for (; cursor.event < events.size() && events[cursor.event].segment < cursor.segment; ++cursor.event) {
        Cycles& time = events[cursor.event].event.time;
        time = stamp(std::min(end, now.time + time.real() * stretch + 1e-6));
    }
    if (segment.end == Segment::End::awaits) return await(now.seat, now.warp, segment.round, end);
    if (segment.end == Segment::End::meets_grid) return at_grid_barrier_.push_back({end, now.seat, now.warp});
    if (segment.round != kNowhere) arrive(now.seat, now.warp, segment, end);
    if (segment.end == Segment::End::arrives) continue_warp(now.seat, now.warp, end);
}

/// A grid's blocks are all resident, so they have all come once nothing else can go on.
void TimingModel::open_grid_barrier() {
    const std::vector<Wakeup> waiting = std::exchange(at_grid_barrier_, {});
    if (waiting.empty()) throw std::logic_error("warps of the timing model wait for each other");
    const double latest = std::ranges::max(waiting, {}, &Wakeup::time).time;
    for (const Wakeup& waiter : waiting) continue_warp(waiter.seat, waiter.warp, latest);
}

void TimingModel::await(uint32_t seat_number, uint32_t warp, uint32_t round, double time) {
    Seat& seat = seats_[seat_number];
    if (seat.opened[round] >= 0) return continue_warp(seat_number, warp, std::max(time, seat.opened[round]));
    seat.warps[warp].since = time;
    seat.rounds[round].waiting.push_back(warp);
}

void TimingModel::arrive(uint32_t seat_number, uint32_t warp, const Segment& segment, double time) {
    Seat& seat = seats_[seat_number];
    Round& round = seat.rounds[segment.round];
    round.latest = std::max(round.latest, time);
    if (segment.end == Segment::End::meets) round.waiting.push_back(warp);
    if (++round.arrived < seat.demand.round_sizes[segment.round]) return;
    seat.opened[segment.round] = round.latest;
    for (const uint32_t waiter : round.waiting) release(seat_number, waiter, round);
    seat.rounds.erase(segment.round);
}

void TimingModel::release(uint32_t seat_number, uint32_t warp, const Round& round) {
    Seat& seat = seats_[seat_number];
    Cursor& cursor = seat.warps[warp];
    if (seat.demand.warps[warp].segments[cursor.segment - 1].end == Segment::End::awaits)
        return continue_warp(seat_number, warp, std::max(cursor.since, round.latest));
    const double time = round.latest + profile_.speeds.barrier_latency_for(round.waiting.size());
    for (; cursor.unreleased < cursor.event; ++cursor.unreleased) {
        Event& event = seat.traces[warp].events[cursor.unreleased].event;
        if (event.site < launch_.sites.size() && launch_.site_of(event).kind == SiteKind::barrier)
            event.detail = static_cast<uint64_t>((stamp(time) - event.time).count);
    }
    continue_warp(seat_number, warp, time);
}

void TimingModel::continue_warp(uint32_t seat_number, uint32_t warp, double time) {
    Seat& seat = seats_[seat_number];
    if (seat.warps[warp].segment < seat.demand.warps[warp].segments.size()) {
        ready_.push({time, seat_number, warp});
        return;
    }
    finish_warp(seat, warp, time);
    seat.end = std::max(seat.end, time);
    end_ = std::max(end_, time);
    if (--seat.unfinished == 0 && !conditions_.reads_placement)
        free_seats_.push({seat.end + turnover_, seat_number});
}

void TimingModel::finish_warp(Seat& seat, uint32_t warp, double time) {
    const uint32_t per_block = launch_.shape.warps_per_block();
    const Block& block = launch_.blocks[seat.first_block + warp / per_block];
    WarpTrace& trace = seat.traces[warp];
    trace.join_waits(launch_.sites);
    Warp& record = launch_.warps[seat.first_block * per_block + warp];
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
                    launch_.threads[block.first_thread + warp % per_block * kWarpSize + lane].end = event.time;
                });
            continue;
        }
        const uint32_t pattern =
            launch_.site_of(event).has_addresses() ? seat.patterns[warp / per_block][event.pattern] : event.pattern;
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

Workload TimingModel::finish() {
    dispatch_round();
    while (!ready_.empty() || !at_grid_barrier_.empty()) step();
    sort_blocks(launch_);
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
    meter_.cycles[Resource::atomics] = memory_.busiest_slice_cycles() + meter_.tolls[Toll::atomic_cycles];
    return meter_.workload(profile_, prices_, memory_.history(), end_);
}

}  // namespace ww::sim
