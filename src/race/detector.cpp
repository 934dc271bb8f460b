#include "race/detector.hpp"

#include <algorithm>

namespace ww::race {
namespace {

constexpr uint64_t kMiB = 1 << 20;

/// A block may keep twice its share of the buffers, and always enough for a long loop.
uint64_t log_room(uint64_t buffer_bytes, uint64_t blocks) {
    return std::max(std::clamp(64 * kMiB / blocks, kMiB, 16 * kMiB), 2 * buffer_bytes / blocks);
}

}  // namespace

Detector::Feed::Feed(Detector& detector, uint64_t block)
    : detector_(detector),
      order_(detector.channels_, block, detector.shape_.warps_per_block()),
      shared_(detector.code_, detector.shape_.warps_per_block()),
      global_(detector.code_, detector.shape_.warps_per_block()),
      races_(detector.code_) {
    if (!detector.code_.extern_arrays.empty()) aliases_.emplace(detector.code_);
}

bool Detector::Feed::knows_of(uint32_t warp, uint64_t block, uint32_t other, Time time) const {
    return (block == order_.block() && (other == warp || time.phase < order_.phase())) ||
           order_.known_to(warp).covers(block, other, time);
}

/// A copy that is not known to have begun is left to the judge, for whom it is an ordinary access.
void Detector::Feed::look_for_flights(const Access& access, uint32_t instruction, int64_t offset) {
    const Instruction& facts = detector_.code_.instructions[instruction];
    for_each_lane(access.lanes, [&](uint32_t lane) {
        const uint64_t address = access.addresses[lane] + static_cast<uint64_t>(offset);
        const Flights::Flight* flight = cluster_->flights.at(address, facts.bytes);
        if (flight == nullptr || (flight->writes ? facts.is_async && !facts.is_load() : facts.is_load())) return;
        const Side& copy = flight->side;
        const auto is_known = [&](const auto& wait) {
            return knows_of(access.warp, copy.block, wait.first, wait.second);
        };
        if (is_known(std::pair(copy.thread / kWarpSize, flight->time)) &&
            (!flight->waits || std::ranges::none_of(*flight->waits, is_known)))
            races_.add_unawaited(copy, {order_.block(), access.thread(lane), instruction, order_.phase()}, address);
    });
}

void Detector::Feed::access(const Access& access) {
    const Instruction& facts = detector_.code_.instructions[access.instruction];
    const bool in_shared = is_shared(access.addresses[first_lane(access.lanes)]);
    const auto side = [&](uint32_t lane) {
        return Side{order_.block(), access.thread(lane), access.instruction, order_.phase()};
    };
    if (aliases_ && in_shared && facts.extern_array != 0)
        for_each_lane(access.lanes, [&](uint32_t lane) { aliases_->add(side(lane), access.addresses[lane]); });
    if (facts.reads_flag) return;
    Flights& flights = cluster_->flights;
    if (in_shared && !flights.empty()) {
        look_for_flights(access, access.instruction, 0);
        for (const auto& [follower, offset] : facts.followers) look_for_flights(access, follower, offset);
    }
    for_each_lane(in_shared && facts.is_async ? access.lanes : 0, [&](uint32_t lane) {
        if (lane == first_lane(access.lanes) || access.by_lane == Access::kOwnLanes)
            flights.begin({side(lane), order_.stamp(access.warp), !facts.is_load()});
        flights.take(access.addresses[lane], facts.bytes);
    });
    log(access);
}

const std::shared_ptr<Flights::Waits>& Detector::Feed::waits_for(uint32_t warp, uint32_t group) {
    auto& waits = waits_[{warp / kWarpsInGroup, group}];
    if (!waits) waits = std::make_shared<Flights::Waits>();
    return waits;
}

void Detector::Feed::multiply(const Access& access) {
    this->access(access);
    cluster_->flights.begin({{order_.block(), access.thread(0), access.instruction, order_.phase()},
                             order_.stamp(access.warp),
                             false,
                             waits_for(access.warp, products_[access.warp].committed)});
    const uint32_t bytes = detector_.code_.instructions[access.instruction].bytes;
    for_each_lane(access.lanes, [&](uint32_t lane) { cluster_->flights.take(access.addresses[lane], bytes); });
}

void Detector::Feed::await_products(uint32_t warp, uint32_t groups_left) {
    for (Products& own = products_[warp]; own.awaited + groups_left < own.committed; ++own.awaited)
        waits_for(warp, own.awaited)->emplace_back(warp, order_.stamp(warp));
}

void Detector::Feed::abandon(const Access& access) {
    const uint32_t bytes = detector_.code_.instructions[access.instruction].bytes;
    for_each_lane(access.lanes, [&](uint32_t lane) { cluster_->flights.give_back(access.addresses[lane], bytes); });
}

void Detector::Feed::land(const Access& access) {
    abandon(access);
    log(access);
}

void Detector::Feed::log(const Access& access) {
    const bool in_shared = is_shared(access.addresses[first_lane(access.lanes)]);
    if (in_shared ? gaps_.shared_is_cut_short : gaps_.global_is_cut_short) return;
    for (LaneMask left = access.lanes; left != 0;) left = (in_shared ? shared_ : global_).add(order_, access, left);

    constexpr uint32_t kBetweenLooks = 256;
    if (++accesses_ % kBetweenLooks != 0) return;
    gaps_.global_is_cut_short |= global_.bytes() > detector_.most_log_bytes_;
    if (shared_.bytes() <= 2 * kMiB) return;
    if (!detector_.spans_clusters()) return check_shared();
    gaps_.shared_is_cut_short = true;
}

void Detector::Feed::check_shared() {
    if (!judge_) judge_.emplace(detector_.code_, detector_.shape_, 0);
    judge_->check(shared_, order_, races_);
    gaps_.shared_is_cut_short |= judge_->is_full();
    shared_.clear();
}

void Detector::Feed::end_phase() {
    if (detector_.spans_clusters()) return order_.next_phase(true);
    if (judge_ || (shared_.may_race() && order_.passes_knowledge())) {
        check_shared();
    } else if (shared_.may_race()) {
        // Most phases do to shared memory just what an earlier one did, in this block or another.
        const uint64_t digest = mix_bits(shared_.digest() ^ order_.digest());
        if (!racy_phases_.contains(digest) && !detector_.is_known_clean(digest)) {
            const uint64_t before = races_.count();
            check_shared();
            if (races_.count() > before) {
                racy_phases_.insert(digest);
            } else if (judge_ && !judge_->went_by_values() && !judge_->is_full()) {
                detector_.note_clean(digest);
            }
        }
    }
    shared_.clear();
    judge_.reset();
    order_.next_phase(!global_.touches().empty() && global_.touches().back().time.phase == order_.phase());
}

Detector::Detector(const Code& code, const LaunchShape& shape, uint64_t buffer_bytes)
    : code_(code),
      shape_(shape),
      most_log_bytes_(log_room(buffer_bytes, shape.blocks())),
      global_(code, shape, buffer_bytes),
      races_(code) {}

bool Detector::is_known_clean(uint64_t digest) {
    const std::scoped_lock lock(mutex_);
    return clean_phases_.contains(digest);
}

void Detector::note_clean(uint64_t digest) {
    constexpr size_t kMostRemembered = 1 << 14;
    const std::scoped_lock lock(mutex_);
    if (clean_phases_.size() < kMostRemembered) clean_phases_.insert(digest);
}

void Detector::take(Feed& feed) {
    races_.add(feed.races_);
    if (spans_clusters()) {
        if (!of_cluster_ || shape_.rank_of(feed.order_.block()) == 0) of_cluster_.emplace(code_, shape_, 0);
        of_cluster_->check(feed.shared_, feed.order_, races_);
        verdict_.shared_is_cut_short |= of_cluster_->is_full();
    }
    global_.check(feed.global_, feed.order_, races_);
    if (!verdict_.alias && feed.aliases_) verdict_.alias = feed.aliases_->found();
    verdict_.shared_is_cut_short |= feed.gaps_.shared_is_cut_short;
    verdict_.global_is_cut_short |= feed.gaps_.global_is_cut_short || global_.is_full();
    verdict_.shadow_bytes = std::max(verdict_.shadow_bytes, global_.bytes());
}

Verdict Detector::verdict() const {
    Verdict verdict = verdict_;
    verdict.races = races_.all();
    return verdict;
}

}  // namespace ww::race
