#pragma once

#include <optional>

#include "kernel/job.hpp"

namespace ww {

/// Where things lay in one launch.
struct MemoryMap {
    const std::vector<Bytes>& parameters;
    const std::vector<Allocation>& allocations;
    const std::vector<std::optional<uint32_t>>& shared_addresses;  ///< of SiteTable::shared_variables()
    /// Nothing for a handle that is no texture's.
    std::function<std::optional<Texture>(uint64_t handle)> texture;
};

/// What a texture's event has for a lane, until describe_memory() makes an address of it.
constexpr uint64_t texel_of(uint64_t handle, uint32_t index) { return handle << 32 | index; }

/// "values" for "_ZZ3mixPiiE6values".
std::string source_name(const std::string& symbol);

/// The bytes of the allocations that a launch's parameters point into, and of its module's variables; of them
/// all, if it takes addresses from memory or from tensor maps.
uint64_t footprint_of(const SiteTable& sites, const std::vector<Bytes>& parameters,
                      const std::vector<Allocation>& memory);

/// At the memory level, names the launch's regions, ties each access to the one its address was computed from, and
/// notes what the kernel does to memory that events do not show. A lighter level has only the regions that its
/// mbarriers lie in.
void describe_memory(Launch& launch, const Job& job, const SiteTable& sites, const MemoryMap& map);

}  // namespace ww
