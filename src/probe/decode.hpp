#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "probe/clock_fit.hpp"
#include "probe/layout.hpp"

namespace ww::probe {

/// A device buffer after its launch, without the chunks that were never used.
struct Readback {
    std::vector<std::byte> tables;         ///< the bytes before Layout::cursors
    std::vector<EventRecord> events;       ///< the rows that hold any, each of Layout::used_chunks() columns
    std::vector<AddressRecord> addresses;  ///< at the memory level, one for each of `events`
    std::vector<Addresses> address_lists;
};

/// Fetches a buffer through `read`, which copies from a byte offset in it.
Readback read_back(const Layout& layout, const std::function<void(uint64_t, std::span<std::byte>)>& read);

/// The count of claimed chunks at the start of `tables`.
uint64_t claims_in(const std::vector<std::byte>& tables);

/// Where the kernel's first `count` shared variables lay; nothing for one that block 0 never came to.
std::vector<std::optional<uint32_t>> shared_addresses_in(const Layout& layout, const Readback& readback,
                                                         size_t count);

/// Fills in the shape, level, samples, clocks and records of a launch whose `sites` are already set.
/// Returns %globaltimer at its first warp's start. Throws Error if the kernel overwrote the buffer.
uint64_t decode(const Layout& layout, const Readback& readback, const ClockHint& hint, Launch& launch,
                const std::map<uint32_t, SiteTable::Tile>& tiles = {});

}  // namespace ww::probe
