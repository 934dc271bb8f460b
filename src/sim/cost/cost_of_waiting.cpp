// Who waits for whom, and for which asynchronous work. Each phase of a gate, and each group, is a round.
#include <algorithm>

#include "capture/banks.hpp"
#include "sim/cost/cost_observer.hpp"

namespace ww::sim {

void CostObserver::joined(uint32_t rank, Observer& peer) {
    const auto* const other = dynamic_cast<CostObserver*>(&peer);
    if (other == nullptr) return;
    if (rank == 0) book_ = other->book_;
    book_->untaken = rank + 1;
}

void CostObserver::count_in(Round& round, Segment& segment, double time) {
    if (round.number == kNowhere) {
        round.number = static_cast<uint32_t>(book_->round_sizes.size());
        book_->round_sizes.push_back(0);
    }
    segment.round = round.number;
    ++book_->round_sizes[round.number];
    round.latest = std::max(round.latest, time);
}

void CostObserver::arrive(uint32_t warp, Round& round, Segment::End end) {
    close_segment(warp);
    demand_.warps[warp].segments.back().end = end;
    count_in(round, demand_.warps[warp].segments.back(), warps_[warp].segment_start);
}

void CostObserver::await(uint32_t warp, const Round& round) {
    if (round.number == kNowhere) return;
    close_segment(warp);
    demand_.warps[warp].segments.back().round = round.number;
    demand_.warps[warp].segments.back().end = Segment::End::awaits;
    warps_[warp].segment_start = std::max(warps_[warp].segment_start, round.latest);
}

void CostObserver::passed(uint32_t warp, Gate gate) {
    await(warp, book_->closed[gate]);
    const Speeds& speeds = profile_.speeds;
    warps_[warp].open.demand.latency +=
        static_cast<float>(gate == kClusterGate ? speeds.cluster_barrier_latency : speeds.mbarrier_latency);
}

void CostObserver::send_off(uint32_t warp, Mechanism queue, Round& round) {
    close_segment(warp);
    Segment& segment = add_segment(warp, warps_[warp].queues[queue].unsent, Segment::End::lands);
    count_in(round, segment,
             warps_[warp].segment_start + segment.demand.latency + segment.demand.cycles[Resource::tensor]);
}

/// A poll that could see a write comes after it. Only writes from its own cluster are known.
void CostObserver::pass_flag(const Group& group, const Op& op, uint64_t address) {
    if (prices_.ops[op.number].sets_flag)
        return arrive(group.warp, book_->flags[address] = {}, Segment::End::arrives);
    const auto written = book_->flags.find(address);
    if (written != book_->flags.end()) await(group.warp, written->second);
}

void CostObserver::commit(uint32_t warp, Mechanism queue) {
    Queue& own = warps_[warp].queues[queue];
    // An empty group ends with the one before it.
    own.groups.push_back(own.unsent.demand.latency == 0 && !own.groups.empty() ? own.groups.back() : Round{});
    if (own.unsent.demand.latency > 0) send_off(warp, queue, own.groups.back());
}

void CostObserver::wait_for_groups(uint32_t warp, Mechanism queue, size_t groups_left) {
    std::vector<Round>& groups = warps_[warp].queues[queue].groups;
    if (groups.size() <= groups_left) return;
    const auto kept = groups.end() - static_cast<ptrdiff_t>(groups_left);
    await(warp, *(kept - 1));
    groups.erase(groups.begin(), kept);
}

void CostObserver::copying(const Group& group, const Transfer& transfer) {
    const BulkCopy& copy = transfer.copy;
    const bool is_global = !is_shared(copy.far.start);
    // A copy that signals an mbarrier is in no group, and must not take the group's work with it.
    const Mechanism queue = transfer.gates.empty() ? Mechanism::bulk_group : Mechanism::mbarrier;
    Work& unsent = warps_[group.warp].queues[queue].unsent;
    Demand& work = unsent.demand;
    const Speeds& speeds = profile_.speeds;
    const double load = is_global ? prices_.far_latency : speeds.cluster_shared_latency;
    const double added_by_gate = transfer.gates.empty() ? 0 : speeds.mbarrier_latency;
    work.latency = static_cast<float>(std::max(load + speeds.bulk_latency - added_by_gate, 0.0));
    const float passes = static_cast<float>(copy.shared_bytes) / (kBanks * kBankBytes);
    work.cycles[Resource::l1] += passes;
    demand_.tally.totals[Total::shared_passes] += passes;
    if (is_global) {
        work.trips = 1;
        charge_box(copy.far, transfer.op->statement->instruction.loads_in_bulk() ? Errand::load : Errand::store,
                   unsent);
    }
    for (const Gate gate : transfer.gates) send_off(group.warp, queue, book_->open[gate]);
}

void CostObserver::multiplying(const Group& group, const Op& op, std::span<const uint32_t> /*chunks*/) {
    if (op.opcode != Opcode::wgmma) return;
    Demand& work = warps_[group.warp].queues[Mechanism::wgmma_group].unsent.demand;
    work.latency = static_cast<float>(profile_.speeds.wgmma_latency);
    work.cycles[Resource::tensor] += prices_.ops[op.number].tensor;
}

}  // namespace ww::sim
