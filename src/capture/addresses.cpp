#include "capture/addresses.hpp"

#include <utility>

#include "capture/limits.hpp"

namespace ww {

std::optional<uint32_t> PatternTable::intern(const Pattern& pattern) {
    uint64_t hash = 0;
    for (const uint64_t delta : pattern) hash = (hash + delta) * 0x9E3779B97F4A7C15 + (hash >> 32);
    for (auto [known, end] = by_hash_.equal_range(hash); known != end; ++known) {
        if (patterns_[known->second] == pattern) return known->second;
    }
    if (patterns_.size() == limits::kPatterns) return std::nullopt;
    patterns_.push_back(pattern);
    return by_hash_.emplace(hash, static_cast<uint32_t>(patterns_.size() - 1))->second;
}

bool PatternTable::describe(Event& event, const Addresses& addresses) {
    event.detail = addresses[first_lane(event.active)];
    Pattern pattern;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
        pattern[lane] = has_lane(event.active, lane) ? addresses[lane] - event.detail : 0;
    const std::optional<uint32_t> number = intern(pattern);
    event.pattern = number.value_or(0);
    return number.has_value();
}

std::vector<Pattern> PatternTable::take() {
    by_hash_.clear();
    return std::exchange(patterns_, {});
}

std::optional<uint32_t> ShuffleOperands::source(ShuffleMode mode, uint32_t lane) const {
    const auto b = static_cast<int>(distance());
    const auto segment = static_cast<int>(packed >> 16 & 31);
    const auto own = static_cast<int>(lane);
    const int bound = (own & segment) | (static_cast<int>(packed >> 8 & 31) & ~segment);
    const int from =
        std::array{own - b, own + b, own ^ b, (own & segment) | (b & ~segment)}[static_cast<size_t>(mode)];
    if (mode == ShuffleMode::up ? from < bound : from > bound) return std::nullopt;
    return static_cast<uint32_t>(from);
}

}  // namespace ww
