#include "capture/fragments.hpp"

#include <algorithm>
#include <bit>

namespace ww::values {

uint32_t Fragment::cell_of(uint32_t lane, uint32_t element) const {
    uint32_t cell = 0;
    for_each_lane(element << kLaneBits | lane, [&](uint32_t bit) { cell += steps[bit]; });
    return cell;
}

bool Fragment::is_sound() const {
    constexpr uint32_t kLongestSide = 256;
    const uint32_t cells = uint32_t{rows} * columns;
    if (std::max(rows, columns) > kLongestSide || per_register == 0 || std::ranges::count(values, ' ') + 1 != cells)
        return false;
    if (elements > kLongestSide || (elements > 0 && steps.size() < kLaneBits + std::bit_width(elements - 1U)))
        return false;
    for (uint32_t element = 0; element < elements; ++element) {
        if (cell_of(kWarpSize - 1, element) >= cells) return false;
    }
    return true;
}

}  // namespace ww::values
