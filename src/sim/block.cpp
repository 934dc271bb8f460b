#include "sim/block.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace ww::sim {

void BlockRunner::start(uint64_t block) {
    unfinished_ = launch_.shape.warps_per_block();
    trace_ = {.index = block, .warps = std::vector<WarpTrace>(unfinished_)};
    warps_.resize(unfinished_);
    states_.assign(unfinished_, State::ready);
    for (uint32_t w = 0; w < unfinished_; ++w) warps_[w].start(launch_, trace_, w);
    barriers_.fill({});
    exits_counted_.clear();
    shared_.assign(launch_.program.dynamic_shared_offset + launch_.shape.dynamic_shared, std::byte{});
    context_.global = &launch_.memory;
    context_.shared = shared_;
    context_.printed = &trace_.printed;
    context_.ghz = launch_.profile.device.clock_ghz;
    context_.cached_sectors.fill(0);
}

void BlockRunner::open_if_full(Barrier& barrier) {
    if (barrier.round == kNowhere) return;
    // Barriers count whole warps, and those that have exited are not waited for.
    const uint32_t needed =
        barrier.threads == 0 ? unfinished_ : std::min(ceil_div(barrier.threads, kWarpSize), unfinished_);
    if (trace_.round_sizes[barrier.round] < needed) return;
    for (const uint32_t warp : barrier.waiting) {
        warps_[warp].leave_barrier(barrier.latest + launch_.profile.speeds.barrier_latency, barrier.lanes,
                                   barrier.votes);
        states_[warp] = State::ready;
    }
    barrier.waiting.clear();
    barrier = {.waiting = std::move(barrier.waiting)};
}

void BlockRunner::arrive(uint32_t warp) {
    const BarrierArrival& arrival = warps_[warp].arrival();
    Barrier& barrier = barriers_[arrival.barrier];
    if (barrier.round == kNowhere) {
        barrier.round = static_cast<uint32_t>(trace_.round_sizes.size());
        trace_.round_sizes.push_back(0);
    }
    warps_[warp].join_round(barrier.round, arrival.waits);
    ++trace_.round_sizes[barrier.round];
    barrier.threads = arrival.threads;
    barrier.lanes += arrival.lanes;
    barrier.votes += arrival.votes;
    barrier.latest = std::max(barrier.latest, warps_[warp].clock());
    if (arrival.waits) {
        barrier.waiting.push_back(warp);
        states_[warp] = State::waiting;
    }
    open_if_full(barrier);
}

WarpRunner::Pause BlockRunner::run_warp(uint32_t warp) {
    constexpr uint64_t kTurn = 20'000;
    const uint64_t before = warps_[warp].instructions();
    const WarpRunner::Pause pause = warps_[warp].run(context_, kTurn);
    trace_.instructions += warps_[warp].instructions() - before;
    if (pause == WarpRunner::Pause::at_barrier) arrive(warp);
    if (pause == WarpRunner::Pause::stuck) states_[warp] = State::stuck;
    if (pause != WarpRunner::Pause::finished) return pause;
    states_[warp] = State::finished;
    // A barrier that this warp never reaches cannot open before it has gone, so its exit counts as an arrival.
    for (Barrier& barrier : barriers_) {
        if (barrier.round == kNowhere || barrier.threads != 0) continue;
        warps_[warp].join_round(barrier.round, false);
        exits_counted_.push_back(barrier.round);
        barrier.latest = std::max(barrier.latest, warps_[warp].clock());
    }
    --unfinished_;
    for (Barrier& barrier : barriers_) open_if_full(barrier);
    return pause;
}

BlockRunner::Pause BlockRunner::run() {
    constexpr uint64_t kTurn = 200'000;
    constexpr int kPatience = 32;
    int polls = 0;
    for (const uint64_t limit = trace_.instructions + kTurn; unfinished_ > 0;) {
        if (trace_.instructions >= limit) return Pause::out_of_turn;
        bool ran = false;
        bool polled = false;
        for (uint32_t w = 0; w < warps_.size(); ++w) {
            if (states_[w] != State::ready) continue;
            ran = true;
            polled |= run_warp(w) == WarpRunner::Pause::polled;
        }
        if (!ran)
            fail("deadlock: every thread that is left waits for another, at a barrier or a warp-level sync, in {}.",
                 whereabouts());
        if (polled && ++polls == kPatience) return Pause::polling;
    }
    for (const uint32_t round : exits_counted_) ++trace_.round_sizes[round];
    return Pause::finished;
}

std::string BlockRunner::whereabouts() const {
    constexpr size_t kMostNamed = 4;
    std::vector<std::string> places;
    for (uint32_t w = 0; w < warps_.size() && places.size() < kMostNamed; ++w) {
        if (states_[w] != State::finished) places.push_back(warps_[w].whereabouts());
    }
    if (unfinished_ > kMostNamed) places.push_back("and " + counted(unfinished_ - kMostNamed, "more warp"));
    return fmt::format("block {}: {}", index_text(launch_.shape.grid.index_of(trace_.index), launch_.shape.grid),
                       join(places, ", "));
}

}  // namespace ww::sim
