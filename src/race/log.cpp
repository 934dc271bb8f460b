#include "race/log.hpp"

#include <algorithm>

namespace ww::race {
namespace {

/// Gives the lanes that lie too far from `base`, whose offsets stay 0.
LaneMask find_offsets(const Addresses& addresses, uint64_t base, LaneMask lanes, Log::Offsets& offsets) {
    constexpr uint64_t kReach = uint64_t{1} << 31;
    if (lanes == kAllLanes) {
        uint64_t beyond = 0;
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
            offsets.of_lane[lane] = static_cast<int32_t>(addresses[lane] - base);
            beyond |= addresses[lane] - base + kReach;
        }
        if (beyond < 2 * kReach) return 0;
    }
    LaneMask far = 0;
    for_each_lane(lanes, [&](uint32_t lane) {
        const bool is_near = addresses[lane] - base + kReach < 2 * kReach;
        offsets.of_lane[lane] = is_near ? static_cast<int32_t>(addresses[lane] - base) : 0;
        far |= is_near ? 0 : 1U << lane;
    });
    return far;
}

}  // namespace

uint32_t Log::intern(uint32_t& latest, Offsets& offsets) {
    if (latest < offsets_.size() && offsets_[latest].of_lane == offsets.of_lane) return latest;
    constexpr uint64_t kFactor = 0x9E3779B97F4A7C15;
    const auto step = static_cast<uint32_t>(offsets.of_lane[1]);
    uint32_t gaps = 0;
    for (uint32_t lane = 0; lane < kWarpSize; lane += 2) {
        const auto even = static_cast<uint32_t>(offsets.of_lane[lane]);
        const auto odd = static_cast<uint32_t>(offsets.of_lane[lane + 1]);
        offsets.hash = std::rotl(offsets.hash, 23) + (uint64_t{odd} << 32 | even) * (kFactor + lane);
        gaps |= (even ^ lane * step) | (odd ^ (lane + 1) * step);
    }
    offsets.step = gaps == 0 ? offsets.of_lane[1] : 0;
    offsets_.push_back(offsets);
    return latest = static_cast<uint32_t>(offsets_.size() - 1);
}

/// Whatever races with such a load races with the store too, and is then judged by its value.
bool Log::reads_own_store(const Touch& load) const {
    constexpr size_t kRecent = 6;
    const Instruction& own = code_.instructions[load.instruction];
    if (!has_store_ || !own.is_load() || !own.followers.empty()) return false;
    for (size_t back = 1; back <= std::min(kRecent, touches_.size()); ++back) {
        const Touch& store = touches_[touches_.size() - back];
        if (store.warp != load.warp || store.time != load.time) return false;
        const Instruction& other = code_.instructions[store.instruction];
        if (!other.shares() && !other.is_async && other.bytes >= own.bytes && store.base == load.base &&
            store.lanes == load.lanes && offsets_of(store).of_lane == offsets_of(load).of_lane)
            return true;
    }
    return false;
}

LaneMask Log::add(BlockOrder& order, const Access& access, LaneMask lanes) {
    const auto& [instruction, warp, all_lanes, addresses, stored, by_lane] = access;
    const Instruction& facts = code_.instructions[instruction];
    if (latest_.empty()) {
        latest_.assign(code_.instructions.size() * (warps_ + 1), kNone);
        touches_.reserve(warps_);
        stored_.reserve(warps_);
    }
    uint32_t* const latest = &latest_[size_t{instruction} * (warps_ + 1)];

    Touch touch{.base = addresses[first_lane(lanes)],
                .time = order.stamp(warp),
                .instruction = instruction,
                .warp = static_cast<uint8_t>(warp),
                .by_lane = static_cast<uint8_t>(by_lane),
                .observed = order.has_observed(warp)};
    Offsets offsets;
    const LaneMask far = find_offsets(addresses, touch.base, lanes, offsets);
    touch.lanes = lanes & ~far;
    touch.offsets = intern(latest[0], offsets);
    if (reads_own_store(touch)) return far;

    const Knowledge& known = order.known_to(warp);
    if (known_.empty() || known_.back().identity() != known.identity()) known_.push_back(known);
    touch.known = static_cast<uint32_t>(known_.size() - 1);

    Touch* const before = latest[1 + warp] < touches_.size() ? &touches_[latest[1 + warp]] : nullptr;
    if (before != nullptr && before->instruction == instruction && before->warp == warp &&
        before->time.phase == touch.time.phase) {
        // A loop that keeps to one place, as `sum[i] += ...` does, needs only one touch.
        if (before->base == touch.base && before->time == touch.time && before->lanes == touch.lanes &&
            before->known == touch.known && before->by_lane == by_lane &&
            offsets_of(*before).of_lane == offsets.of_lane) {
            if (stored != nullptr && before->stored != kNone) stored_[before->stored] = *stored;
            return far;
        }
        touch.pass = std::min<uint8_t>(before->pass + 1, kManyPasses);
    }
    if (stored != nullptr) {
        stored_.push_back(*stored);
        touch.stored = static_cast<uint32_t>(stored_.size() - 1);
    }
    latest[1 + warp] = static_cast<uint32_t>(touches_.size());
    touches_.push_back(touch);
    (facts.is_atomic ? has_atomic_ : (facts.is_load() ? has_load_ : has_store_)) = true;
    return far;
}

std::optional<uint64_t> Log::value_stored(uint32_t instruction, uint32_t thread, uint64_t address) const {
    const uint32_t lane = thread % kWarpSize;
    for (const Touch& touch : touches_) {
        if (touch.instruction != instruction || touch.warp != thread / kWarpSize || touch.stored == kNone) continue;
        const uint64_t start = touch.base + static_cast<uint64_t>(int64_t{offsets_of(touch).of_lane[lane]});
        if (has_lane(touch.lanes, lane) && start == address) return stored_[touch.stored][lane];
    }
    return std::nullopt;
}

void Log::clear() {
    touches_.clear();
    offsets_.clear();
    stored_.clear();
    known_.clear();
    has_store_ = has_atomic_ = has_load_ = false;
}

uint64_t Log::digest() const {
    uint64_t hash = 0;
    for (const Touch& touch : touches_) {
        const uint64_t who = uint64_t{touch.instruction} << 14 | touch.by_lane << 8 | touch.warp << 1 |
                             (touch.observed.in_phase ? 1 : 0);
        hash = mix_bits(hash ^ touch.base ^ who << 24) ^ offsets_of(touch).hash;
        hash = mix_bits(hash) ^ uint64_t { touch.lanes } << 32 ^ touch.time.count;
    }
    return mix_bits(hash);
}

uint64_t Log::bytes() const {
    return touches_.size() * sizeof(Touch) + offsets_.size() * sizeof(Offsets) + stored_.size() * sizeof(Stored);
}

}  // namespace ww::race
