#include "capture/bulk_copy.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ww {

static_assert(sizeof(BulkCopy) <= sizeof(Pattern) && std::has_unique_object_representations_v<BulkCopy>);

uint64_t Box::start_of(uint64_t row) const {
    uint64_t address = start;
    for (size_t axis = 0; axis < counts.size(); row /= counts[axis++])
        address += row % counts[axis] * strides[axis];
    return address;
}

bool BulkCopy::describe(Event& event, PatternTable& patterns) const {
    Pattern pattern{};
    std::memcpy(pattern.data(), this, sizeof *this);
    event.detail = std::exchange(pattern[0], 0);
    const std::optional<uint32_t> number = patterns.intern(pattern);
    event.pattern = number.value_or(0);
    return number.has_value();
}

BulkCopy BulkCopy::in(const Launch& launch, const Event& event) {
    BulkCopy copy;
    std::memcpy(static_cast<void*>(&copy), launch.patterns[event.pattern].data(), sizeof copy);
    copy.far.start = event.address();
    return copy;
}

bool BulkCopy::is_sound() const {
    constexpr uint64_t kMostBytes = 1 << 20;
    constexpr uint64_t kLongestSide = 256;
    return shared_bytes <= kMostBytes && far.row_bytes <= kMostBytes && swizzle_bytes <= 128 &&
           std::ranges::max(far.counts) <= kLongestSide && far.rows() <= kMostBytes && far.bytes() <= shared_bytes;
}

}  // namespace ww
