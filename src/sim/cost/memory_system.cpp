#include "sim/cost/memory_system.hpp"

#include <bit>
#include <cmath>

#include "base/numbers.hpp"

namespace ww::sim {
namespace {

constexpr double kCacheLineBytes = 128;
constexpr double kCacheSectorBytes = 32;
/// By then L2 has been filled many times over, and later requests are taken to fare as those did. A part of
/// the kernel that comes later still has a few of its own.
constexpr uint64_t kMostLookups = 6'000'000;
constexpr uint64_t kFewestLookupsOfPlace = kMostLookups / 8;
/// A slice of L2 gives this many sectors a cycle, and has two neighbouring lines at a time.
constexpr double kSliceSectors = 1.56;
/// Sets do not fill evenly, so buffers that are swept again and again leave L2 by degrees: between these shares of
/// its usable size.
constexpr double kAllKept = 0.88;
constexpr double kNoneKept = 1.3;
constexpr double kEraCycles = 1024;
constexpr uint32_t kEras = 1 << 12;
/// Beyond any global address, and with room for each warp's 512 KiB a thread.
constexpr uint64_t kFirstLocalLine = uint64_t{1} << 58;
constexpr uint64_t kLocalLinesApart = (kMostLocalBytes / 4) + 48;

/// DRAM gives L2 two sectors at a time.
uint32_t with_partners(uint32_t sectors) { return sectors | (sectors & 0b0101) << 1 | (sectors & 0b1010) >> 1; }

int sectors_in(uint32_t sectors) { return static_cast<int>(0x4332322132212110 >> (4 * sectors) & 15); }

}  // namespace

MemorySystem::MemorySystem(const Profile& profile, const Conditions& conditions, const History& history)
    : speeds_(profile.speeds),
      dram_bytes_per_cycle_(profile.device.bandwidth_gbs * speeds_.dram_efficiency / profile.device.clock_ghz),
      resident_share_((kNoneKept - conditions.footprint / std::max(speeds_.l2_bytes * speeds_.l2_usable, 1.0)) /
                      (kNoneKept - kAllKept)),
      l1_(profile.device.sm_count, Cache<InL1>(conditions.l1_bytes / kCacheLineBytes)),
      l2_(std::min(speeds_.l2_bytes * speeds_.l2_usable, 1e9) / kCacheLineBytes),
      slices_(static_cast<size_t>(std::clamp(speeds_.l2_sectors_per_cycle / kSliceSectors, 16.0, 1024.0))),
      history_(history) {}

/// Exponentially distributed, so that the last of many requests comes much later than the mean one.
double MemorySystem::luck() {
    constexpr size_t kSteps = 256;
    static const std::array<double, kSteps> kDelays = [] {
        std::array<double, kSteps> delays{};
        for (size_t i = 0; i < kSteps; ++i) delays[i] = -std::log((static_cast<double>(i) + 0.5) / kSteps) - 1;
        return delays;
    }();
    return kDelays[mix_bits(++draws_) % kSteps];
}

double MemorySystem::latency_from(bool is_from_dram) {
    if (is_from_dram) return dram_latency() + std::min(speeds_.dram_spread, speeds_.dram_latency / 2) * luck();
    return speeds_.l2_latency + std::min(speeds_.l2_spread, speeds_.l2_latency / 2) * luck();
}

void MemorySystem::move_in_dram(Toll way, bool is_lone, uint32_t before, uint32_t after, Tolls& tolls) const {
    const double least = is_lone ? speeds_.dram_line_bytes : 0;
    const auto worth = [&](uint32_t sectors) {
        return sectors == 0 ? 0 : std::max(sectors_in(sectors) * kCacheSectorBytes, least);
    };
    // The efficiency is that of a copy, which reads and writes as much.
    const double cost =
        (way == Toll::dram_write_bytes ? speeds_.dram_write_cost : 1) * 2 / (1 + speeds_.dram_write_cost);
    tolls[way] += (sectors_in(after) - sectors_in(before)) * kCacheSectorBytes;
    tolls[Toll::dram_cycles] += (worth(after) - worth(before)) * cost / dram_bytes_per_cycle_;
}

bool MemorySystem::moves_along(InL2& held) const {
    const uint32_t since = (era_ - held.moved) % kEras;
    held.moved = era_ % kEras;
    return since <= 2;
}

bool MemorySystem::is_resident(uint64_t line) const {
    constexpr uint64_t kLinesTogether = 32;
    constexpr uint64_t kSteps = 1024;
    return is_warm_ ||
           (resident_share_ > 0 && share(mix_bits(line / kLinesTogether) % kSteps, kSteps) < resident_share_);
}

bool MemorySystem::fetch(const Touch& touch, uint64_t line, uint8_t sectors, Tolls& tolls) {
    if (is_resident(line)) return false;
    InL2& held = l2_.at(line);
    if ((sectors & ~held.sectors) == 0) return false;
    const uint32_t charged = held.sectors | held.partial;
    const uint32_t beside = moves_along(held) ? charged : 0;
    move_in_dram(Toll::dram_read_bytes, touch.stride != 1, beside, beside | (with_partners(sectors) & ~charged),
                 tolls);
    held.sectors = (held.sectors | with_partners(sectors)) & 15U;
    held.partial = held.partial & ~held.sectors & 15U;
    return true;
}

/// A sector is charged as written back when it is first written, since one that was dirty before makes way for it.
void MemorySystem::dirty(const Touch& touch, uint64_t line, uint32_t bytes, Tolls& tolls) {
    if (is_resident(line)) return;
    InL2& held = l2_.at(line);
    const uint32_t beside = moves_along(held) ? held.dirty : 0;
    move_in_dram(Toll::dram_write_bytes, true, beside, beside | (touch.sectors & ~held.dirty), tolls);
    held.dirty = (held.dirty | touch.sectors) & 15U;
    if ((touch.sectors & ~held.sectors) == 0) return;
    const uint32_t before = held.partial;
    held.partial = (before | (touch.sectors & ~held.sectors)) & 15U;
    held.written = std::min<uint32_t>(held.written + bytes, UINT8_MAX) & UINT8_MAX;
    if (held.written >= sectors_in(held.partial) * kCacheSectorBytes) {
        held.sectors = (held.sectors | held.partial) & 15U;
        held.partial = 0;
        held.written = 0;
    }
    move_in_dram(Toll::dram_read_bytes, touch.stride != 1, with_partners(before), with_partners(held.partial),
                 tolls);
}

double MemorySystem::load(const Touch& touch, uint64_t line, uint32_t sm, double now, Tolls& tolls) {
    InL1 passing;
    InL1& held = touch.skips_l1 ? passing : l1_[sm].at(line);
    const uint8_t missing = touch.sectors & ~held.sectors;
    // Another warp may have asked for it only just now.
    if (missing == 0)
        return std::max(speeds_.l1_latency,
                        std::min(held.ready - now, is_warm_ ? speeds_.l2_latency : dram_latency()));
    const int count = sectors_in(missing);
    const double latency = latency_from(fetch(touch, line, missing, tolls));
    held = {static_cast<uint8_t>(held.sectors | missing), static_cast<float>(now + latency)};
    tolls[Toll::port_cycles] +=
        std::max({count * speeds_.port_read_cycles, 1.0, latency / speeds_.lines_in_flight});
    tolls[Toll::l2_cycles] += std::max<double>(count, speeds_.l2_line_cost) / speeds_.l2_sectors_per_cycle;
    tolls[Toll::l2_read_bytes] += count * kCacheSectorBytes;
    return latency;
}

/// Every store goes through to L2.
void MemorySystem::store(const Touch& touch, uint64_t line, uint32_t sm, Tolls& tolls) {
    const int count = sectors_in(touch.sectors);
    const int packets = count + (touch.trip_or_bytes < count * kCacheSectorBytes ? 1 : 0);
    if (touch.is_local) l1_[sm].at(line).sectors |= touch.sectors;
    dirty(touch, line, touch.trip_or_bytes, tolls);
    tolls[Toll::port_cycles] += packets * speeds_.port_write_cycles;
    tolls[Toll::l2_cycles] +=
        std::max<double>(packets, speeds_.l2_line_cost) * speeds_.l2_write_cost / speeds_.l2_sectors_per_cycle;
    tolls[Toll::l2_write_bytes] += count * kCacheSectorBytes;
}

double MemorySystem::update(const Touch& touch, uint64_t line, double start, Service& service, Tolls& tolls) {
    const int count = sectors_in(touch.sectors);
    const bool has_missed = fetch(touch, line, touch.sectors, tolls);
    dirty(touch, line, 0, tolls);
    const int packets = std::max(count, int{touch.turns});
    tolls[Toll::port_cycles] += packets * speeds_.port_write_cycles;
    tolls[Toll::l2_cycles] +=
        std::max(packets * speeds_.l2_write_cost, speeds_.l2_atomic_cost) / speeds_.l2_sectors_per_cycle;
    tolls[Toll::l2_write_bytes] += count * kCacheSectorBytes;

    // Only lanes at one address wait for each other's results.
    const double turn = touch.is_float ? speeds_.float_atomic_cycles : speeds_.integer_atomic_cycles;
    const double in_slice = (count + touch.turns - 1) * speeds_.atomic_sector_cycles;
    Slice& slice = slices_[mix_bits(line / 2) % slices_.size()];
    const double cycles = touch.turns > 1 || slice.latest == (line << 4 | touch.sectors)
                              ? std::max(touch.turns * turn, in_slice)
                              : in_slice;
    slice = {std::max(slice.free, start) + cycles, slice.busy + cycles, line << 4 | touch.sectors};
    busiest_ = std::max(busiest_, {slice.busy, touch.spot});
    service.atomics_end = std::max(service.atomics_end, slice.free);
    return latency_from(has_missed);
}

MemorySystem::Service MemorySystem::follow(std::span<const Touch> touches, const Visitor& visitor, double start) {
    Service service;
    std::array<Tolls, kErrands> tolls{};
    constexpr size_t kMostTrips = 16;
    std::array<double, kMostTrips> slowest{};
    for (const Touch& touch : touches) {
        Tolls& own = tolls[static_cast<size_t>(touch.errand)];
        const size_t trip = touch.errand == Errand::store ? 0 : touch.trip_or_bytes % kMostTrips;
        double now = start;
        for (size_t earlier = 0; earlier < trip; ++earlier) now += slowest[earlier];
        uint64_t line = touch.line + (touch.is_local ? kFirstLocalLine + visitor.slot * kLocalLinesApart : 0);
        for (uint32_t i = 0; i < touch.count; ++i, line += static_cast<uint64_t>(int64_t{touch.stride})) {
            if (touch.errand == Errand::store) {
                store(touch, line, visitor.sm, own);
            } else {
                slowest[trip] = std::max(slowest[trip], touch.errand == Errand::load
                                                            ? load(touch, line, visitor.sm, now, own)
                                                            : update(touch, line, start, service, own));
            }
        }
        lookups_ += touch.count;
        const int sectors = touch.count * sectors_in(touch.sectors);
        history_.sectors[touch.errand] += sectors;
        history_.scattered_sectors += touch.is_scattered ? sectors : 0;
    }
    for (size_t errand = 0; errand < kErrands; ++errand) {
        service.tolls.add(tolls[errand]);
        history_.tolls[errand].add(tolls[errand]);
    }
    double trips = 0;
    for (const double latency : slowest) {
        if (latency == 0) continue;
        ++trips;
        service.trip_latency += latency;
        const double beyond_l2 = is_warm_ ? 0 : std::max(latency - speeds_.l2_latency, 0.0);
        history_.l2_trips +=
            share(latency - beyond_l2 - speeds_.l1_latency, speeds_.l2_latency - speeds_.l1_latency);
        history_.dram_trips += share(beyond_l2, dram_latency() - speeds_.l2_latency);
    }
    history_.trips += trips;
    service.trip_latency = share(service.trip_latency, trips);
    return service;
}

MemorySystem::Service MemorySystem::expect(const Demand& demand, double start) {
    Service service;
    const History known = history();
    for (const Errand errand : {Errand::load, Errand::store, Errand::update})
        service.tolls.add(known.tolls[static_cast<size_t>(errand)],
                          share(demand.sectors[errand], known.sectors[errand]));
    if (const double cycles = service.tolls[Toll::atomic_cycles]; cycles > 0)
        service.atomics_end = expected_atomics_free_ = std::max(expected_atomics_free_, start) + cycles;
    return service;
}

void MemorySystem::note_dram(const Tolls& tolls, double now) {
    constexpr double kMemoryCycles = 2000;
    const double kept = 1 / (1 + (now - std::exchange(dram_noted_, now)) / kMemoryCycles);
    dram_load_ = std::clamp(dram_load_ * kept + tolls[Toll::dram_cycles] / kMemoryCycles, 0.0, 1.0);
    write_load_ = std::min(
        write_load_ * kept + tolls[Toll::dram_write_bytes] / dram_bytes_per_cycle_ / kMemoryCycles, dram_load_);
    dram_latency_ = speeds_.dram_latency + speeds_.dram_queue_latency * dram_load_ * dram_load_ +
                    speeds_.dram_write_latency * write_load_;
}

MemorySystem::Service MemorySystem::serve(const Segment& segment, std::span<const Touch> touches,
                                          const Visitor& visitor, double start) {
    era_ = static_cast<uint32_t>(static_cast<uint64_t>(start / kEraCycles));
    const Demand& demand = segment.demand;
    const uint64_t before = lookups_;
    const bool is_followed =
        !touches.empty() && (before < kMostLookups ||
                             (before < 2 * kMostLookups && lookups_at_[segment.place] < kFewestLookupsOfPlace));
    Service service = is_followed ? follow(touches, visitor, start) : expect(demand, start);
    if (is_followed) lookups_at_[segment.place] += lookups_ - before;
    if (service.trip_latency == 0) {
        const double from_dram = share(history_.dram_trips, history_.trips);
        service.trip_latency =
            speeds_.l1_latency +
            share(history_.l2_trips, history_.trips) * (speeds_.l2_latency - speeds_.l1_latency) +
            from_dram * (dram_latency() - speeds_.l2_latency) +
            std::min(from_dram, 1.0) * (latency_from(true) - dram_latency());
    }
    // A warp's own lines come through its SM's port one after another.
    const double loaded =
        share(demand.sectors[Errand::load], demand.sectors[Errand::load] + demand.sectors[Errand::store]);
    service.trip_latency += loaded * service.tolls[Toll::port_cycles] / std::max(demand.trips, 1.0F);
    if (!is_warm_) note_dram(service.tolls, start);
    return service;
}

History MemorySystem::history() const {
    History known = history_;
    if (busiest_.first > 0) {
        known.tolls[static_cast<size_t>(Errand::update)][Toll::atomic_cycles] = busiest_.first;
        known.busiest_spot = busiest_.second;
    }
    return known;
}

}  // namespace ww::sim
