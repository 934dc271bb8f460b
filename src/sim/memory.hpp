#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace ww::sim {

// Generic addresses of shared and local memory, and of functions, lie in windows above all of global memory.
inline constexpr uint64_t kSharedWindow = uint64_t{0x71} << 56;
inline constexpr uint64_t kLocalWindow = uint64_t{0x72} << 56;
inline constexpr uint64_t kFunctionWindow = uint64_t{0x73} << 56;

constexpr bool in_window(uint64_t address, uint64_t window) { return address >> 56 == window >> 56; }

/// The simulated GPU's global memory. An address is a region's number and an offset, never a host pointer, so no
/// address that a kernel makes up can reach the host's memory.
class GlobalMemory {
public:
    static constexpr int kOffsetBits = 40;

    struct Region {
        std::unique_ptr<std::byte, decltype(&std::free)> bytes{
            nullptr, std::free};  ///< from calloc, whose pages cost nothing until used
        uint64_t size = 0;
        std::string name;
    };

    explicit GlobalMemory(uint64_t capacity) : capacity_(capacity) {}

    /// Zeroed. Throws Error if the device or this machine has no room. Safe while other threads use other regions.
    uint64_t allocate(uint64_t size, std::string name);
    void release(uint64_t address);
    uint64_t used() const { return used_; }

    /// The region that `address` falls in or past; an empty one if there is none.
    const Region& region_of(uint64_t address) const {
        const uint64_t number = address >> kOffsetBits;
        const Region* region = number < regions_.size() ? regions_[number].get() : nullptr;
        return region != nullptr ? *region : nowhere_;
    }
    static uint64_t offset_of(uint64_t address) { return address & ((uint64_t{1} << kOffsetBits) - 1); }
    /// Null unless all `size` bytes lie in one region.
    std::byte* find(uint64_t address, uint64_t size) const {
        const Region& region = region_of(address);
        return size <= region.size && offset_of(address) <= region.size - size
                   ? region.bytes.get() + offset_of(address)
                   : nullptr;
    }
    std::span<std::byte> contents(uint64_t address) const {
        return {region_of(address).bytes.get(), region_of(address).size};
    }
    /// "byte 4,000 of c, which has 4,000", for an address that missed.
    std::string describe(uint64_t address) const;

private:
    std::vector<std::unique_ptr<Region>> regions_ = std::vector<std::unique_ptr<Region>>(size_t{1} << 16);
    Region nowhere_;
    uint64_t capacity_;
    uint64_t used_ = 0;
    size_t latest_ = 0;
    std::mutex mutex_;
};

}  // namespace ww::sim
