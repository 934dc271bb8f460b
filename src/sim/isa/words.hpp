#pragma once

#include <algorithm>

#include "sim/isa/lanes.hpp"

// Loads and stores of one word for each lane. Whatever is out of bounds or misaligned is left to Op::careful.
namespace ww::sim::by_lanes {

/// The active lanes' offsets into `area`, and 0 for the others. False if any lane needs the careful path.
template <class Register, class Address>
bool offsets_within(const Op& op, const Context& context, Address origin, size_t size, Lanes<Address>& offsets) {
    const Register* base = input<Register>(op, context, 0);
    const Address shift = static_cast<Address>(op.offset) - origin;
    const auto last = static_cast<Address>(size - 4);
    const LaneMask active = context.active;
    Address bad = 0;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
        offsets[lane] =
            (static_cast<Address>(base[lane]) + shift) & ((active & kLaneBits[lane]) != 0 ? ~Address{0} : 0);
        bad |= (offsets[lane] & 3) | (offsets[lane] > last ? 1 : 0);
    }
    return bad == 0 && size >= 4;
}

template <bool IsLoad, class Address>
void move_words(const Op& op, const Context& context, std::byte* area, const Lanes<Address>& offsets) {
    if constexpr (IsLoad) {
        // Straight into the register where that is allowed: gathering into a copy first stalls the vector loads of
        // it.
        Lanes<uint32_t> copy;
        const bool whole = (context.active | context.dead) == kAllLanes;
        uint32_t* result = whole ? lanes_of<uint32_t>(context.frame, op.outputs[0]) : copy.data();
#pragma GCC unroll 32
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) std::memcpy(&result[lane], area + offsets[lane], 4);
        if (!whole) commit(op, context, copy);
    } else {
        const uint32_t* values = input<uint32_t>(op, context, 1);
        const auto store = [&](uint32_t lane) { std::memcpy(area + offsets[lane], &values[lane], 4); };
        if (context.active != kAllLanes) return for_each_lane(context.active, store);
#pragma GCC unroll 32
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) store(lane);
    }
}

inline constexpr uint32_t kOctet = 8;
inline constexpr uint32_t kOctets = kWarpSize / kOctet;

/// Of a whole warp's addresses.
template <class Register>
SharedPattern::Octets octets_of(const Register* addresses) {
    constexpr uint32_t kAtOnce = 32 / sizeof(Register);
    using Vector [[gnu::vector_size(32)]] = Register;
    Vector unlike_first{};
    Vector out_of_step{};
    Vector steps{};
    for (uint32_t i = 0; i < kAtOnce; ++i) steps[i] = 4 * i;
#pragma GCC unroll 8
    for (uint32_t lane = 0; lane < kWarpSize; lane += kAtOnce) {
        Vector distances;
        std::memcpy(&distances, addresses + lane, sizeof distances);
        distances -= addresses[lane - lane % kOctet];
        unlike_first |= distances;
        out_of_step |= distances ^ (steps + 4 * (lane % kOctet));
    }
    const auto is_zero = [](const Vector& vector) {
        using Quarters [[gnu::vector_size(32)]] = uint64_t;
        const auto all = reinterpret_cast<Quarters>(vector);
        const auto halves = __builtin_shufflevector(all, all, 0, 1) | __builtin_shufflevector(all, all, 2, 3);
        return (halves[0] | halves[1]) == 0;
    };
    using enum SharedPattern::Octets;
    return is_zero(out_of_step) ? next_words : (is_zero(unlike_first) ? one_word : scattered);
}

/// `offset_of` gives that of an octet's first lane.
template <bool IsLoad>
void move_octets(const Op& op, const Context& context, std::byte* area, bool is_one_word, auto offset_of) {
    using Quad = uint32_t __attribute__((vector_size(16)));
    using Octet = uint32_t __attribute__((vector_size(32)));
    auto* const lanes = lanes_of<uint32_t>(context.frame, IsLoad ? op.outputs[0] : op.inputs[1]);
#pragma GCC unroll 4
    for (size_t octet = 0; octet < kOctets; ++octet) {
        auto* const words = reinterpret_cast<uint32_t*>(area + offset_of(octet));
        Octet values;
        if (IsLoad && is_one_word) {
            // Without AVX2, GCC fills a whole octet a word at a time.
            const Quad half = Quad{} + *words;
            values = __builtin_shufflevector(half, half, 0, 1, 2, 3, 4, 5, 6, 7);
        } else {
            std::memcpy(&values, IsLoad ? words : lanes + octet * kOctet, sizeof values);
        }
        std::memcpy(IsLoad ? lanes + octet * kOctet : words, &values, sizeof values);
    }
}

/// So few lanes are quicker one by one.
inline bool is_sparse(LaneMask lanes) { return lane_count(lanes) <= kOctet; }

template <bool IsLoad, class Register, class Address>
void move_singly(const Op& op, Context& context, Address origin, std::span<std::byte> area) {
    const Register* base = input<Register>(op, context, 0);
    auto* const lanes = lanes_of<uint32_t>(context.frame, IsLoad ? op.outputs[0] : op.inputs[1]);
    const LaneMask active = context.active;
    for (LaneMask left = active; left != 0; left &= left - 1) {
        const uint32_t lane = first_lane(left);
        const Address offset = static_cast<Address>(base[lane]) + static_cast<Address>(op.offset) - origin;
        if (offset % 4 != 0 || offset / 4 >= area.size() / 4) {
            context.active = left;
            op.careful(op, context);
            context.active = active;
            return;
        }
        IsLoad ? std::memcpy(&lanes[lane], &area[offset], 4) : std::memcpy(&area[offset], &lanes[lane], 4);
    }
}

template <class Register>
void learn_pattern(const Op& op, const Context& context, SharedPattern& pattern) {
    using enum SharedPattern::Octets;
    const LaneMask active = context.active;
    const Register* base = input<Register>(op, context, 0);
    pattern.octets = active == kAllLanes ? octets_of(base) : scattered;
    if (pattern.octets != scattered) {
        // Shared addresses have 32 bits, and a sign.
        const auto first = [&](size_t octet) { return int64_t{static_cast<int32_t>(base[octet * kOctet])}; };
        pattern.lowest = std::min(std::min(first(0), first(1)), std::min(first(2), first(3)));
        const int64_t highest = std::max(std::max(first(0), first(1)), std::max(first(2), first(3)));
        uint32_t all = 0;
        for (size_t octet = 0; octet < kOctets; ++octet)
            all |= pattern.offsets[octet] = static_cast<uint32_t>(first(octet) - pattern.lowest);
        pattern.extent = static_cast<uint64_t>(highest - pattern.lowest) + (pattern.octets == one_word ? 0 : 28);
        pattern.has_offsets = all % 4 == 0;
        return;
    }
    Lanes<uint32_t> offsets;
    pattern.has_offsets = offsets_within<Register>(op, context, 0U, context.shared.size(), offsets);
    if (!pattern.has_offsets) return;
    uint32_t lowest = UINT32_MAX;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
        lowest = std::min(lowest, offsets[lane] | ((active & kLaneBits[lane]) != 0 ? 0 : UINT32_MAX));
    for (uint32_t& offset : offsets) offset = std::max(offset, lowest) - lowest;
    uint32_t extent = 0;
    for (const uint32_t offset : offsets) extent = std::max(extent, offset);
    pattern.offsets = offsets;
    pattern.extent = extent;
    pattern.lowest = lowest - op.offset;
}

template <bool IsLoad, class Register>
void shared_word(const Op& op, Context& context) {
    using enum SharedPattern::Octets;
    if (is_sparse(context.active)) return move_singly<IsLoad, Register>(op, context, 0U, context.shared);
    SharedPattern& pattern = context.patterns[op.pattern];
    if (!op.repeats_pattern || !pattern.has_offsets) learn_pattern<Register>(op, context, pattern);
    const auto start = static_cast<uint64_t>(pattern.lowest) + static_cast<uint64_t>(op.offset);
    if (!pattern.has_offsets || start % 4 != 0 || start > context.shared.size() ||
        start + pattern.extent + 4 > context.shared.size() || (!IsLoad && pattern.octets == one_word)) [[unlikely]]
        return move_singly<IsLoad, Register>(op, context, 0U, context.shared);
    std::byte* const area = context.shared.data() + start;
    if (pattern.octets == scattered) return move_words<IsLoad>(op, context, area, pattern.offsets);
    move_octets<IsLoad>(op, context, area, pattern.octets == one_word,
                        [&](size_t octet) { return pattern.offsets[octet]; });
}

template <bool IsLoad>
void global_word(const Op& op, Context& context) {
    using enum SharedPattern::Octets;
    const uint64_t* base = input<uint64_t>(op, context, 0);
    const auto constant = static_cast<uint64_t>(op.offset);
    const GlobalMemory::Region& region =
        context.launch->memory.region_of(base[first_lane(context.active)] + constant);
    const uint64_t origin = region.base;
    const std::span<std::byte> area = region.bytes;
    if (is_sparse(context.active)) return move_singly<IsLoad, uint64_t>(op, context, origin, area);
    const SharedPattern::Octets octets = context.active == kAllLanes ? octets_of(base) : scattered;
    if (octets == next_words || (IsLoad && octets == one_word)) {
        const auto offset_of = [&](size_t octet) { return base[octet * kOctet] + constant - origin; };
        bool fits = true;
        for (size_t octet = 0; octet < kOctets; ++octet)
            fits &= offset_of(octet) % 4 == 0 && offset_of(octet) / 4 + kOctet <= area.size() / 4;
        if (fits) return move_octets<IsLoad>(op, context, area.data(), octets == one_word, offset_of);
    }
    Addresses offsets;
    if (!offsets_within<uint64_t>(op, context, origin, area.size(), offsets)) return op.careful(op, context);
    move_words<IsLoad>(op, context, area.data(), offsets);
}

}  // namespace ww::sim::by_lanes
