#include "capture/columns.hpp"

#include <algorithm>

#include "capture/column_io.hpp"
#include "capture/limits.hpp"

namespace ww {
namespace {

template <class Io, class L>
void transfer_blocks(Io& io, L& launch) {
    uint64_t count = launch.blocks.size();
    io.value(count);
    io.size(launch.blocks, count, std::min(launch.shape.blocks(), limits::kWarps / launch.shape.warps_per_block()));
    uint64_t next = 0;
    for (auto& block : launch.blocks) {
        io.value(block.index, next);
        next = block.index + 1;
    }
    for (auto& block : launch.blocks) io.value(block.sm);
    for (auto& block : launch.blocks) io.value(block.has_events);
    uint64_t threads = 0;
    for (auto& block : launch.blocks) {
        bool has_threads = block.has_threads();
        io.value(has_threads);
        io.derived(block.first_thread, has_threads ? threads : Block::kNoThreads);
        if (has_threads) threads += launch.shape.threads_per_block();
    }
    io.size(launch.warps, count * launch.shape.warps_per_block(), limits::kWarps);
    io.size(launch.threads, threads, limits::kThreadRecords);
}

template <class Io, class L>
void transfer_warps(Io& io, L& launch) {
    const uint32_t per_block = launch.shape.warps_per_block();
    std::vector<int64_t> latest_start(size_t{UINT16_MAX} + 1);
    for (size_t w = 0; w < launch.warps.size(); ++w) {
        int64_t& latest = latest_start[launch.blocks[w / per_block].sm];
        io.value(launch.warps[w].start.count, latest);
        latest = launch.warps[w].start.count;
    }
    uint64_t lifetime = 0;
    for (auto& warp : launch.warps) {
        const auto start = static_cast<uint64_t>(warp.start.count);
        io.value(warp.end.count, start + lifetime);
        lifetime = static_cast<uint64_t>(warp.end.count) - start;
    }
    for (auto& warp : launch.warps) io.value(warp.slot);
    for (auto& warp : launch.warps) io.value(warp.truncated);
    uint64_t events = 0;
    for (auto& warp : launch.warps) {
        io.value(warp.event_count);
        io.derived(warp.first_event, events);
        events += warp.event_count;
    }
    io.size(launch.events, events, limits::kEvents);
}

template <class Io, class L>
void transfer_threads(Io& io, L& launch) {
    const LaunchShape& shape = launch.shape;
    std::vector<Dim3> thread_indices(shape.threads_per_block());
    for (uint32_t t = 0; t < thread_indices.size(); ++t) thread_indices[t] = shape.block.index_of(t);
    for (size_t b = 0; b < launch.blocks.size(); ++b) {
        const Block& block = launch.blocks[b];
        if (!block.has_threads()) continue;
        const Dim3 block_idx = shape.grid.index_of(block.index);
        for (uint32_t t = 0; t < thread_indices.size(); ++t) {
            auto& thread = launch.threads[block.first_thread + t];
            const Warp& warp = launch.warps_of(b)[t / kWarpSize];
            io.value(thread.block_idx.x, block_idx.x);
            io.value(thread.block_idx.y, block_idx.y);
            io.value(thread.block_idx.z, block_idx.z);
            io.value(thread.thread_idx.x, thread_indices[t].x);
            io.value(thread.thread_idx.y, thread_indices[t].y);
            io.value(thread.thread_idx.z, thread_indices[t].z);
            io.value(thread.linear, t);
            io.value(thread.lane, t % kWarpSize);
            io.value(thread.warp, t / kWarpSize);
            io.value(thread.slot, warp.slot);
            io.value(thread.sm, block.sm);
            io.value(thread.start.count, warp.start.count);
            io.value(thread.end.count, warp.end.count);
        }
    }
}

template <class Io, class L>
void transfer_events(Io& io, L& launch) {
    for (auto& event : launch.events) io.value(event.site);
    for (auto& event : launch.events) io.value(event.active, kAllLanes);
    // An address is predicted by the latest one at its site.
    std::vector<uint64_t> latest(launch.sites.size());
    for (auto& event : launch.events) {
        const bool is_address = event.site < latest.size() && launch.site_of(event).has_addresses();
        io.value(event.detail, is_address ? latest[event.site] : 0);
        if (is_address) latest[event.site] = event.detail;
    }
    for (const Warp& warp : launch.warps) {
        int64_t previous = warp.start.count;
        for (uint32_t e = 0; e < warp.event_count; ++e) {
            auto& time = launch.events[warp.first_event + e].time.count;
            io.value(time, previous);
            previous = time;
        }
    }
}

template <class Io, class L>
void transfer_patterns(Io& io, L& launch) {
    uint64_t count = launch.patterns.size();
    io.value(count);
    io.size(launch.patterns, count, limits::kPatterns, kWarpSize);
    for (auto& pattern : launch.patterns) {
        for (uint32_t lane = 0; lane < kWarpSize; ++lane)
            io.value(pattern[lane], lane == 0 ? 0 : pattern[lane - 1]);
    }
    for (auto& event : launch.events) io.value(event.pattern);
}

/// The one routine that both writes (L is const) and reads the columns.
template <class Io, class L>
void transfer(Io& io, L& launch) {
    transfer_blocks(io, launch);
    transfer_warps(io, launch);
    transfer_threads(io, launch);
    transfer_events(io, launch);
    if (launch.level >= ProbeLevel::memory || std::ranges::any_of(launch.sites, &Site::has_object))
        transfer_patterns(io, launch);
}

}  // namespace

std::string write_columns(const Launch& launch) {
    ColumnWriter writer;
    transfer(writer, launch);
    return writer.take();
}

void read_columns(std::string_view bytes, Launch& launch, uint64_t& room) {
    ColumnReader reader(bytes, room);
    transfer(reader, launch);
    reader.expect_end();
}

}  // namespace ww
