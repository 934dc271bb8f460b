#include "sim/exec/block.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "capture/note.hpp"

namespace ww::sim {
namespace {

constexpr int64_t kWarpTurn = 20'000;  ///< instructions

void leave_stale(std::span<std::byte> bytes) {
    static const std::vector<uint32_t> kWords(2048, kStaleWord);
    const std::span<const std::byte> stale = std::as_bytes(std::span(kWords));
    for (size_t done = 0; done < bytes.size(); done += stale.size())
        std::memcpy(&bytes[done], stale.data(), std::min(stale.size(), bytes.size() - done));
}

}  // namespace

void BlockRunner::start(uint64_t block, uint32_t rank, Audience audience) {
    audience_ = std::move(audience);
    unfinished_ = launch_.shape.warps_per_block();
    warps_.resize(unfinished_);
    states_.assign(unfinished_, State::ready);
    for (uint32_t w = 0; w < unfinished_; ++w) warps_[w].start(launch_, block, w, audience_.observers);
    may_pass_.reset();
    if (std::exchange(arrivals_, 0) > 0) barriers_.fill({});
    const Program& program = launch_.program;
    shared_.resize(program.dynamic_shared_offset + launch_.shape.dynamic_shared);
    leave_stale(shared_);
    // What CUDA reserves between the static and the dynamic is cleared.
    std::fill(shared_.begin() + program.static_shared, shared_.begin() + program.dynamic_shared_offset,
              std::byte{});
    context_.launch = &launch_;
    context_.clock = audience_.clock;
    context_.shared = shared_;
    context_.cluster = &cluster_;
    context_.rank = rank;
    context_.has_failed_poll = false;
    context_.result = {.index = block};
    context_.member() = {block, shared_, audience_.observers};
}

void BlockRunner::release() {
    for (WarpRunner& warp : warps_) warp.release();
    std::ranges::replace(states_, State::held, State::ready);
}

void BlockRunner::open_cluster_barrier() {
    may_pass_.set();
    for (uint32_t w = 0; w < warps_.size(); ++w) {
        warps_[w].forget_arrival();
        if (states_[w] == State::at_cluster_barrier) pass_cluster_barrier(w);
    }
}

void BlockRunner::pass_cluster_barrier(uint32_t warp) {
    states_[warp] = may_pass_[warp] ? State::ready : State::at_cluster_barrier;
    if (!may_pass_[warp]) return;
    may_pass_[warp] = false;
    for (const auto& observer : audience_.observers) observer->passed(warp, kClusterGate);
    warps_[warp].leave_barrier(0, 0);
}

[[gnu::always_inline]] inline void BlockRunner::open_if_full(uint32_t number) {
    Barrier& barrier = barriers_[number];
    if (barrier.warps == 0) return;
    // Barriers count whole warps, and those that have exited are not waited for.
    const uint32_t needed =
        barrier.threads == 0 ? unfinished_ : std::min(ceil_div(barrier.threads, kWarpSize), unfinished_);
    if (barrier.warps < needed) return;
    for (const auto& observer : audience_.observers) observer->opened(number, barrier.waiting);
    for (const uint32_t warp : barrier.waiting) {
        warps_[warp].leave_barrier(barrier.lanes, barrier.votes);
        states_[warp] = State::ready;
    }
    for_each_lane(barrier.marching, [&](uint32_t warp) {
        warps_[warp].march_on();
        states_[warp] = State::ready;
    });
    arrivals_ -= barrier.warps;
    barrier.waiting.clear();
    barrier.warps = barrier.threads = barrier.lanes = barrier.votes = barrier.marching = 0;
}

[[gnu::always_inline]] inline void BlockRunner::arrive(uint32_t warp) {
    const BarrierArrival& arrival = warps_[warp].arrival();
    if (arrival.barrier == kClusterBarrier) return pass_cluster_barrier(warp);
    for (const auto& observer : audience_.observers) observer->arrived(warp, arrival.barrier, arrival.waits);
    Barrier& barrier = barriers_[arrival.barrier];
    ++barrier.warps;
    ++arrivals_;
    barrier.threads = arrival.threads;
    barrier.lanes += arrival.lanes;
    barrier.votes += arrival.votes;
    if (arrival.waits) {
        barrier.waiting.push_back(warp);
        states_[warp] = State::waiting;
    }
    open_if_full(arrival.barrier);
}

void BlockRunner::finish(uint32_t warp) {
    warps_[warp].finish();
    for (const auto& observer : audience_.observers) observer->finished(warp);
    states_[warp] = State::finished;
    if (--unfinished_ == 0) {
        context_.member().has_exited = true;
        if (context_.result.stray.what.empty()) context_.result.stray = context_.member().visit;
    }
    for (uint32_t number = 0; number < kBarriers && arrivals_ > 0; ++number) {
        if (barriers_[number].warps == 0) continue;
        // A barrier that this warp never reaches cannot open before it has gone, so its exit counts as an arrival.
        if (barriers_[number].threads == 0) {
            for (const auto& observer : audience_.observers) observer->arrived(warp, number, false);
        }
        open_if_full(number);
    }
}

WarpRunner::Pause BlockRunner::run_warp(uint32_t warp, uint64_t budget) {
    const uint64_t before = warps_[warp].instructions();
    const WarpRunner::Pause pause = warps_[warp].run(context_, budget);
    context_.result.instructions += warps_[warp].instructions() - before;
    if (pause == WarpRunner::Pause::at_barrier) arrive(warp);
    if (pause == WarpRunner::Pause::stuck) states_[warp] = State::stuck;
    if (pause == WarpRunner::Pause::held) states_[warp] = State::held;
    if (pause == WarpRunner::Pause::finished) finish(warp);
    return pause;
}

[[gnu::always_inline]] inline WarpRunner::Pause BlockRunner::march(uint32_t warp, Stint& stint) {
    stint.budget = kWarpTurn;
    stint.has_stored = false;
    const auto pause = warps_[warp].march(stint);
    context_.result.instructions += static_cast<uint64_t>(kWarpTurn - stint.budget);
    context_.changed_memory |= stint.has_stored;
    if (!pause) return run_warp(warp, static_cast<uint64_t>(std::max<int64_t>(stint.budget, 0)));
    if (pause == WarpRunner::Pause::finished) {
        finish(warp);
        return *pause;
    }
    Barrier& barrier = barriers_[0];
    ++arrivals_;
    barrier.threads = 0;
    barrier.lanes += warps_[warp].lanes_left();
    barrier.marching |= 1U << warp;
    states_[warp] = State::waiting;
    if (++barrier.warps >= unfinished_) open_if_full(0);
    return *pause;
}

void BlockRunner::take_turns(Round& round) {
    using Pause = WarpRunner::Pause;
    const bool may_march = launch_.native != nullptr && audience_.observers.empty();
    Stint stint(context_);
    for (uint32_t w = 0, count = static_cast<uint32_t>(warps_.size()); w < count; ++w) {
        if (states_[w] == State::ready) {
            const Pause pause = may_march ? march(w, stint) : run_warp(w, kWarpTurn);
            round.has_run = true;
            round.has_polled |= pause == Pause::polled;
            cluster_.has_progressed |= pause != Pause::awaiting;
        }
        round.is_held |= states_[w] == State::held;
    }
}

Message BlockRunner::whereabouts() const {
    constexpr uint32_t kMostNamed = 4;
    List groups;
    for (uint32_t w = 0, named = 0; w < warps_.size() && named < kMostNamed; ++w) {
        if (states_[w] == State::finished) continue;
        for (const Message& group : warps_[w].whereabouts()) groups.items.emplace_back(group);
        ++named;
    }
    const std::string block = index_text(launch_.shape.grid.index_of(index()), launch_.shape.grid);
    return unfinished_ > kMostNamed ? note("hang.block-and-more", block, groups, unfinished_ - kMostNamed)
                                    : note("hang.block", block, groups);
}

}  // namespace ww::sim
