#include "probe/layout.hpp"

#include <algorithm>
#include <utility>

#include "capture/limits.hpp"

namespace ww::probe {
namespace {

void place_tables(Layout& layout, uint64_t recorded, uint64_t event_bytes, bool has_calls) {
    const LaunchShape& shape = layout.shape;
    constexpr uint64_t kAlignment = 256;
    layout.bytes = kAlignment;
    const auto place = [&](uint64_t bytes) {
        return std::exchange(layout.bytes, layout.bytes + round_up(bytes, kAlignment));
    };
    layout.warps = place(shape.warps() * sizeof(WarpRecord));
    layout.clock_pairs = place(shape.blocks() * 2 * sizeof(ClockPair));
    layout.threads =
        place(layout.thread_sample.size(shape.blocks()) * shape.threads_per_block() * sizeof(ThreadRecord));
    layout.losses = place(recorded * sizeof(uint64_t));
    const bool has_addresses = layout.level >= ProbeLevel::memory;
    layout.shared_addresses = place(layout.names_shared_memory ? kMaxSharedVariables * sizeof(uint32_t) : 0);
    layout.owners = place(uint64_t{layout.chunks} * sizeof(uint32_t));
    layout.cursors = place(has_calls ? recorded * kWarpSize * sizeof(uint64_t) : 0);
    // One slot past the matrix takes the events that are dropped.
    layout.events = place(layout.event_bytes() + sizeof(EventRecord));
    layout.lists = has_addresses
                       ? static_cast<uint32_t>(std::min(event_bytes / 4 / sizeof(Addresses), limits::kPatterns / 2))
                       : 0;
    layout.addresses = place(has_addresses ? layout.event_bytes() + sizeof(AddressRecord) : 0);
    layout.address_lists = place(layout.lists * sizeof(Addresses));
}

}  // namespace

Config Layout::config(uint64_t base) const {
    return {
        .warps = base + warps,
        .clock_pairs = base + clock_pairs,
        .threads = base + threads,
        .events = base + events,
        .owners = base + owners,
        .losses = base + losses,
        .cursors = base + cursors,
        .next_chunk = base,
        .shared_addresses = base + shared_addresses,
        .address_lists = base + address_lists,

    };
}

OpenConfig Layout::open_config(uint64_t base) const {
    const auto last_block = static_cast<uint32_t>(shape.blocks() - 1);
    return {config(base),        shape.warps_per_block(),           shape.threads_per_block(),
            thread_sample.shift, last_block >> thread_sample.shift, last_block};
}

uint32_t Layout::used_chunks(uint64_t claims) const {
    return static_cast<uint32_t>(std::min<uint64_t>(chunks, seeded_chunks + claims));
}

Layout plan_layout(const LaunchShape& shape, ProbeLevel level, BlockSample event_sample, uint64_t event_bytes,
                   const SiteTable& sites) {
    const bool has_calls = sites.functions().size() > 1;
    Layout layout{.shape = shape, .level = level, .thread_sample = thread_sample_for(shape)};
    uint64_t recorded = 0;
    if (level != ProbeLevel::schedule) {
        layout.event_sample = event_sample;
        recorded = layout.recorded_warps();
        // An odd multiple of 8 columns keeps rows on 128-byte lines without putting them all in one cache set.
        const uint64_t room = std::min(event_bytes / sizeof(EventRecord), limits::kEvents) / kChunkEvents;
        layout.chunks = static_cast<uint32_t>(room < 16 ? std::max<uint64_t>(room, 1) : room / 16 * 16 - 8);
        // Claiming a chunk stalls a warp for a trip to L2, which would show in a small launch's picture.
        if (recorded * kWarpSize <= layout.chunks / 2 && recorded <= 4096) {
            layout.seeded_lanes = kWarpSize;
        } else if (recorded <= layout.chunks) {
            layout.seeded_lanes = 1;
        }
        layout.seeded_chunks = static_cast<uint32_t>(recorded * layout.seeded_lanes);
    }
    layout.names_shared_memory = sites.names_shared_memory(level);
    place_tables(layout, recorded, event_bytes, has_calls);
    return layout;
}

Layout plan_open_layout(const LaunchShape& shape) {
    constexpr uint64_t kSampledThreads = 8192;
    Layout layout{
        .shape = shape,
        .thread_sample = BlockSample::of_at_most(kSampledThreads / shape.threads_per_block(), shape.blocks()),
        .is_open = true};
    place_tables(layout, 0, 0, false);
    return layout;
}

}  // namespace ww::probe
