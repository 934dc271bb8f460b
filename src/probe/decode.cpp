#include "probe/decode.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"
#include "capture/limits.hpp"
#include "capture/note.hpp"
#include "capture/validate.hpp"

namespace ww::probe {
namespace {

constexpr uint32_t kLostPattern = UINT32_MAX;

constexpr uint64_t low_bits(uint64_t value, int count) { return value & ((uint64_t{1} << count) - 1); }

/// `stamp - origin` for stamps that keep only `bits` bits, and so may have wrapped.
Cycles difference(uint64_t stamp, uint64_t origin, int bits) {
    return {static_cast<int64_t>((stamp - origin) << (64 - bits)) >> (64 - bits)};
}

[[noreturn]] void overwritten() { fail(note("probe.overwritten")); }

/// Fills in the length or the count, and the object.
void unpack_synchronization(const Site& site, uint64_t detail, Event& event) {
    const bool waits = site.kind == SiteKind::wait;
    const auto object = static_cast<uint32_t>(waits ? detail >> kWaitBits : low_bits(detail, 32) >> kLowCountBits);
    event.pattern = site.sync.mechanism != Mechanism::mbarrier
                        ? object
                        : (object >> kObjectBits << kRankShift |
                           static_cast<uint32_t>(low_bits(object, kObjectBits)) << kObjectShift);
    if (waits) {
        event.detail = (detail & (kLongWait - 1)) << ((detail & kLongWait) != 0 ? kLongWaitShift : 0);
        event.time = event.time - event.wait();
    } else {
        event.detail = (detail >> 32 << kLowCountBits | low_bits(detail, kLowCountBits)) *
                       (site.sync.signal == Signal::init ? 1 : lane_count(event.active));
    }
}

BulkCopy copy_in(const Addresses& list) {
    CopyRecord record;
    std::memcpy(static_cast<void*>(&record), list.data(), sizeof record);
    if (record.has_map == 0) return {{record.far, record.bytes}, record.shared, record.bytes};
    const std::optional<TensorMap> map = TensorMap::from(record.map);
    if (!map) fail(note("probe.tensor-map"));
    return map->copy_at(record.corner, record.shared);
}

class Decoder {
public:
    Decoder(const Layout& layout, const Readback& readback, Launch& launch,
            const std::map<uint32_t, SiteTable::Tile>& tiles)
        : layout_(layout),
          readback_(readback),
          launch_(launch),
          tiles_(tiles),
          per_block_(layout.shape.warps_per_block()) {}

    uint64_t decode(const ClockHint& hint) {
        decode_warps();
        const uint64_t start = align_clocks(hint);
        decode_threads();
        if (layout_.level != ProbeLevel::schedule) decode_events();
        return start;
    }

private:
    template <class Record>
    Record read(uint64_t table, uint64_t index) const {
        Record record;
        std::memcpy(&record, &readback_.tables[table + index * sizeof record], sizeof record);
        return record;
    }

    Cycles on_sm(uint16_t sm, uint64_t stamp) const { return difference(stamp, origins_[sm], kWarpClockBits); }

    void decode_warps() {
        launch_.blocks.resize(layout_.shape.blocks());
        launch_.warps.resize(layout_.shape.warps());
        std::vector<bool> seen(limits::kSms);
        for (uint64_t w = 0; w < launch_.warps.size(); ++w) {
            const auto record = read<WarpRecord>(layout_.warps, w);
            if (record.end == 0) overwritten();
            Block& block = launch_.blocks[w / per_block_];
            if (w % per_block_ == 0)
                block = {.index = w / per_block_, .sm = static_cast<uint16_t>(record.start >> 54)};
            if (!seen[block.sm]) origins_[block.sm] = record.start;
            seen[block.sm] = true;
            launch_.warps[w] = {.start = on_sm(block.sm, record.start),
                                .end = on_sm(block.sm, record.end),
                                .slot = static_cast<uint16_t>(low_bits(record.start >> kWarpClockBits, 8))};
        }
    }

    /// Moves each SM's origin to the moment the first warp started anywhere, and returns that.
    uint64_t align_clocks(const ClockHint& hint) {
        std::vector<ClockReading> readings(2 * launch_.blocks.size());
        const uint64_t epoch = read<ClockPair>(layout_.clock_pairs, 0).nanoseconds;
        for (size_t i = 0; i < readings.size(); ++i) {
            const auto pair = read<ClockPair>(layout_.clock_pairs, i);
            const uint16_t sm = launch_.blocks[i / 2].sm;
            readings[i] = {
                sm, on_sm(sm, pair.cycles), {static_cast<double>(static_cast<int64_t>(pair.nanoseconds - epoch))}};
        }
        const ClockFit fit = fit_clocks(readings, hint);
        Nanoseconds first{INFINITY};
        for (size_t b = 0; b < launch_.blocks.size(); ++b) {
            first = std::min(first, fit.lines[launch_.blocks[b].sm].time_of(launch_.start_of(b)));
        }
        launch_.clocks = {.tick = hint.tick, .error = fit.error};
        std::vector<Cycles> shifts;
        for (const ClockLine& line : fit.lines) {
            shifts.push_back({std::llround((line.at_zero - first).count * line.ghz)});
            origins_[launch_.clocks.ghz.size()] -= static_cast<uint64_t>(shifts.back().count);
            launch_.clocks.ghz.push_back(line.ghz);
        }
        for (size_t w = 0; w < launch_.warps.size(); ++w) {
            const Cycles shift = shifts[launch_.blocks[w / per_block_].sm];
            launch_.warps[w].start += shift;
            launch_.warps[w].end += shift;
        }
        return epoch + static_cast<uint64_t>(std::llround(first.count));
    }

    void decode_threads() {
        const uint64_t blocks = launch_.blocks.size();
        launch_.threads.reserve(layout_.thread_sample.size(blocks) * layout_.shape.threads_per_block());
        for (uint64_t group = 0; group < layout_.thread_sample.size(blocks); ++group) {
            Block& block = launch_.blocks[layout_.thread_sample.pick(group, blocks)];
            block.first_thread = static_cast<uint32_t>(launch_.threads.size());
            for (uint32_t t = 0; t < layout_.shape.threads_per_block(); ++t) {
                const auto record = read<ThreadRecord>(layout_.threads, launch_.threads.size());
                launch_.threads.push_back({
                    .block_idx = {record.block_x, record.block_yz & 0xFFFF, record.block_yz >> 16},
                    .thread_idx = {record.thread & 1023, record.thread >> 10 & 1023, record.thread >> 20 & 63},
                    .linear = static_cast<uint16_t>(record.place & 1023),
                    .sm = static_cast<uint16_t>(record.place >> 22),
                    .slot = static_cast<uint16_t>(record.place >> 15 & 127),
                    .lane = static_cast<uint8_t>(record.thread >> 26),
                    .warp = static_cast<uint8_t>(record.place >> 10 & 31),
                    .start = on_sm(block.sm, record.start),
                    .end = on_sm(block.sm, record.end),
                });
            }
        }
    }

    /// The position in Launch::warps of the `owner`th warp that has events.
    size_t warp_of(uint64_t owner) const {
        if (owner >= layout_.recorded_warps()) overwritten();
        return layout_.event_sample.pick(owner / per_block_, launch_.blocks.size()) * per_block_ +
               owner % per_block_;
    }

    template <class Visit>
    void for_each_record(Visit&& visit) const {
        const size_t columns = layout_.used_chunks(claims_in(readback_.tables));
        for (size_t chunk = 0; chunk < columns; ++chunk) {
            const size_t warp = warp_of(chunk < layout_.seeded_chunks ? chunk / layout_.seeded_lanes
                                                                      : read<uint32_t>(layout_.owners, chunk));
            for (size_t at = chunk; at < readback_.events.size() && readback_.events[at].site != 0; at += columns) {
                visit(warp, at);
            }
        }
    }

    /// Nothing if they were to be listed, and there was no room.
    std::optional<Addresses> addresses_at(size_t at) const {
        const EventRecord& event = readback_.events[at];
        const AddressRecord& record = readback_.addresses.at(at);
        auto lower = static_cast<uint32_t>(record.first);
        if (record.jumpers == AddressRecord::kListed) {
            return lower < readback_.address_lists.size() ? std::optional(readback_.address_lists[lower])
                                                          : std::nullopt;
        }
        Addresses addresses{};
        for_each_lane(event.active, [&](uint32_t lane) {
            if (lane != first_lane(event.active))
                lower += has_lane(record.jumpers, lane) ? record.jump : event.detail;
            addresses[lane] = record.first >> 32 << 32 | lower;
        });
        return addresses;
    }

    Event to_event(size_t w, size_t at) {
        const EventRecord& record = readback_.events[at];
        if (record.site > launch_.sites.size()) overwritten();
        const uint64_t start = read<WarpRecord>(layout_.warps, w).start;
        const uint64_t time = uint64_t{record.time_high} << 32 | record.time;
        Event event{
            .time = launch_.warps[w].start + Cycles{static_cast<int64_t>(low_bits(time - start, kEventClockBits))},
            .site = record.site - 1U,
            .active = record.active};
        const Site& site = launch_.site_of(event);
        if (site.is_branch()) event.detail = record.detail;
        if (site.has_addresses() && !tiles_.contains(event.site)) {
            if (event.active == 0) overwritten();
            const std::optional<Addresses> addresses = addresses_at(at);
            const bool is_kept =
                addresses && (site.kind == SiteKind::copy ? copy_in(*addresses).describe(event, patterns_)
                                                          : patterns_.describe(event, *addresses));
            if (!is_kept) event.pattern = kLostPattern;
        }
        const uint64_t detail = uint64_t{record.detail_high} << 32 | record.detail;
        if (site.kind == SiteKind::barrier) event.detail = low_bits(detail - time, kEventClockBits);
        if (site.has_object()) unpack_synchronization(site, detail, event);
        return event;
    }

    /// Null unless the record is of a wmma load or store, which makes an event of each piece.
    const SiteTable::Tile* tile_at(size_t at) const {
        const auto found = tiles_.find(readback_.events[at].site - 1U);
        return found == tiles_.end() ? nullptr : &found->second;
    }

    void add_events(size_t w, size_t at) {
        Warp& warp = launch_.warps[w];
        const auto add = [&](const Event& event) { launch_.events[warp.first_event + warp.event_count++] = event; };
        const Event whole = to_event(w, at);
        const SiteTable::Tile* tile = tile_at(at);
        if (tile == nullptr) return add(whole);
        const uint64_t stride = uint64_t{readback_.events[at].detail} * tile->element_bits / 8;
        for (uint32_t i = 0; i < tile->pieces.size(); ++i) {
            const ptx::Piece& piece = tile->pieces[i];
            Event event{whole.time, whole.site + i, whole.active & lowest_lanes(piece.lanes)};
            Addresses addresses;
            for (uint32_t lane = 0; lane < kWarpSize; ++lane)
                addresses[lane] = readback_.addresses.at(at).first + piece.line[lane] * stride + piece.byte[lane];
            if (event.active == 0) overwritten();
            if (!patterns_.describe(event, addresses)) event.pattern = kLostPattern;
            add(event);
        }
    }

    void decode_events() {
        launch_.dropped_events = layout_.dropped_events(claims_in(readback_.tables));
        for_each_record([&](size_t w, size_t at) {
            launch_.warps[w].event_count +=
                tile_at(at) != nullptr ? static_cast<uint32_t>(tile_at(at)->pieces.size()) : 1;
        });
        uint32_t total = 0;
        for (Warp& warp : launch_.warps) {
            warp.first_event = total;
            total += std::exchange(warp.event_count, 0);
        }
        launch_.events.resize(total);
        for_each_record([&](size_t w, size_t at) { add_events(w, at); });
        for (uint64_t owner = 0; owner < layout_.recorded_warps(); ++owner) order_events(owner);
        total = 0;
        for (Warp& warp : launch_.warps) {
            std::ranges::copy(launch_.events_of(warp), launch_.events.begin() + total);
            warp.first_event = std::exchange(total, total + warp.event_count);
        }
        launch_.events.resize(total);
        launch_.patterns = patterns_.take();
    }

    /// Sorts one warp's events, and cuts them off at its first loss: a trace with holes would draw a false picture.
    void order_events(uint64_t owner) {
        const size_t w = warp_of(owner);
        Block& block = launch_.blocks[w / per_block_];
        block.has_events = true;
        Warp& warp = launch_.warps[w];
        const auto events = std::span(launch_.events).subspan(warp.first_event, warp.event_count);
        if (!std::ranges::is_sorted(events, {}, &Event::time)) std::ranges::stable_sort(events, {}, &Event::time);
        const auto loss = read<uint64_t>(layout_.losses, owner);
        auto end = std::ranges::find(events, kLostPattern, &Event::pattern);
        if (loss == 0 && end == events.end()) return;
        if (loss != 0)
            end = std::min(end, std::ranges::lower_bound(events, on_sm(block.sm, ~loss), {}, &Event::time));
        const auto kept = static_cast<uint32_t>(end - events.begin());
        launch_.dropped_events += warp.event_count - kept;
        warp.event_count = kept;
        warp.truncated = true;
    }

    const Layout& layout_;
    const Readback& readback_;
    Launch& launch_;
    const std::map<uint32_t, SiteTable::Tile>& tiles_;
    uint32_t per_block_;
    PatternTable patterns_;
    std::vector<uint64_t> origins_ = std::vector<uint64_t>(limits::kSms);
};

}  // namespace

Readback read_back(const Layout& layout, const std::function<void(uint64_t, std::span<std::byte>)>& read) {
    Readback readback{.tables = std::vector<std::byte>(layout.cursors)};
    read(0, readback.tables);
    const size_t columns = layout.used_chunks(claims_in(readback.tables));
    std::vector<EventRecord> row(columns);
    for (size_t number = 0; number < kChunkEvents; ++number) {
        read(layout.row_offset(number), std::as_writable_bytes(std::span(row)));
        if (std::ranges::none_of(row, &EventRecord::site)) break;
        readback.events.insert(readback.events.end(), row.begin(), row.end());
        if (layout.level < ProbeLevel::memory) continue;
        readback.addresses.resize(readback.events.size());
        read(layout.row_offset(number) - layout.events + layout.addresses,
             std::as_writable_bytes(std::span(readback.addresses).last(columns)));
    }
    uint32_t lists = 0;
    std::memcpy(&lists, &readback.tables[sizeof(uint64_t)], sizeof lists);
    readback.address_lists.resize(std::min(lists, layout.lists));
    read(layout.address_lists, std::as_writable_bytes(std::span(readback.address_lists)));
    return readback;
}

uint64_t claims_in(const std::vector<std::byte>& tables) {
    uint64_t claims = 0;
    std::memcpy(&claims, tables.data(), sizeof claims);
    return claims;
}

std::vector<std::optional<uint32_t>> shared_addresses_in(const Layout& layout, const Readback& readback,
                                                         size_t count) {
    std::vector<std::optional<uint32_t>> addresses(count);
    for (size_t i = 0; layout.names_shared_memory && i < std::min(count, kMaxSharedVariables); ++i) {
        uint32_t stored = 0;
        std::memcpy(&stored, &readback.tables[layout.shared_addresses + i * sizeof stored], sizeof stored);
        if (stored != 0) addresses[i] = stored - 1;
    }
    return addresses;
}

uint64_t decode(const Layout& layout, const Readback& readback, const ClockHint& hint, Launch& launch,
                const std::map<uint32_t, SiteTable::Tile>& tiles) {
    launch.shape = layout.shape;
    launch.level = layout.level;
    launch.thread_sample = layout.thread_sample;
    launch.event_sample = layout.event_sample;
    const uint64_t start = Decoder(layout, readback, launch, tiles).decode(hint);
    try {
        validate_trace(launch);
    } catch (const InputError& error) {
        log::debug("{}", error.what());
        overwritten();
    }
    return start;
}

}  // namespace ww::probe
