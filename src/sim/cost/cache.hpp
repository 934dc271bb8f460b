#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace ww::sim {

/// Which lines a cache holds, and an `Entry` for each. Of the lines that share a set, the one that has gone unused
/// the longest gives way.
template <class Entry>
class Cache {
public:
    explicit Cache(double lines) : count_(std::max<uint64_t>(static_cast<uint64_t>(lines) / kWays, 1)) {}

    /// That of a line which it did not hold is as new.
    Entry& at(uint64_t line) {
        if (sets_.empty()) sets_.resize(count_);
        // Neighbouring lines get neighbouring sets, and lines any power of two apart are spread.
        constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
        constexpr int kNeighbourBits = 4;
        const uint64_t mixed = (line >> kNeighbourBits) * kGoldenRatio;
        const auto tag = static_cast<uint32_t>(mixed >> 8) | 1;
        uint64_t number = ((mixed >> 32) * count_ >> 32) + line % (1 << kNeighbourBits);
        while (number >= count_) number -= count_;
        Set& set = sets_[number];
        const uint32_t own = tag ^ static_cast<uint32_t>(line % (1 << kNeighbourBits)) << 1;
        size_t way = 0;
        while (way + 1 < kWays && set[way].tag != own) ++way;
        const Way found = set[way].tag == own ? set[way] : Way{own};
        std::move_backward(set.begin(), set.begin() + static_cast<ptrdiff_t>(way),
                           set.begin() + static_cast<ptrdiff_t>(way) + 1);
        return (set[0] = found).entry;
    }

private:
    static constexpr size_t kWays = 8;

    struct Way {
        uint32_t tag = 0;  ///< a hash, which is never 0
        Entry entry{};
    };
    using Set = std::array<Way, kWays>;

    uint64_t count_;
    std::vector<Set> sets_;
};

}  // namespace ww::sim
