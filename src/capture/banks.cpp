#include "capture/banks.hpp"

#include <algorithm>

namespace ww {

uint32_t lanes_per_phase(const Addresses& addresses, LaneMask lanes, uint32_t bytes, bool is_load) {
    if (bytes <= kBankBytes) return kWarpSize;
    const auto pairs_agree = [&](uint32_t distance) {
        bool agree = true;
        for_each_lane(lanes, [&](uint32_t lane) {
            agree &= !has_lane(lanes, lane ^ distance) || addresses[lane] == addresses[lane ^ distance];
        });
        return agree;
    };
    return kBanks * kBankBytes / bytes * (is_load && (pairs_agree(1) || pairs_agree(2)) ? 2 : 1);
}

uint32_t passes_of_phase(const Addresses& addresses, LaneMask lanes, uint32_t bytes) {
    // A wide access is aligned, so its banks can be taken as one wide bank.
    const uint32_t width = std::max(bytes, kBankBytes);
    std::array<uint8_t, kBanks> depth{};
    std::array<std::array<uint32_t, kWarpSize>, kBanks>
        words;  // NOLINT(*-member-init): only `depth` entries are read
    uint8_t deepest = 0;
    for_each_lane(lanes, [&](uint32_t lane) {
        const auto word = static_cast<uint32_t>(addresses[lane]) >> std::countr_zero(width);
        const uint32_t bank = word & (kBanks * kBankBytes / width - 1);
        for (uint32_t i = 0; i < depth[bank]; ++i) {
            if (words[bank][i] == word) return;
        }
        words[bank][depth[bank]] = word;
        deepest = std::max(deepest, ++depth[bank]);
    });
    return deepest;
}

uint32_t shared_wavefronts(const Addresses& addresses, LaneMask lanes, uint32_t bytes, bool is_load) {
    uint32_t total = 0;
    for_each_phase(addresses, lanes, bytes, is_load,
                   [&](LaneMask phase) { total += passes_of_phase(addresses, phase, bytes); });
    return total;
}

}  // namespace ww
