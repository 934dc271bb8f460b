#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/message.hpp"
#include "ptx/modifiers.hpp"

namespace ww::sim {

// Generic addresses of shared and local memory, and of functions, lie in windows above all of global memory.
inline constexpr uint64_t kSharedWindow = uint64_t{0x71} << 56;
inline constexpr uint64_t kLocalWindow = uint64_t{0x72} << 56;
inline constexpr uint64_t kFunctionWindow = uint64_t{0x73} << 56;

constexpr bool in_window(uint64_t address, uint64_t window) { return address >> 56 == window >> 56; }

/// The space that an address of an instruction in `space` lies in. A function's stays generic.
constexpr ptx::Space space_at(ptx::Space space, uint64_t address) {
    if (space != ptx::Space::generic) return space;
    if (address < kSharedWindow) return ptx::Space::global;
    if (in_window(address, kSharedWindow)) return ptx::Space::shared;
    return in_window(address, kLocalWindow) ? ptx::Space::local : space;
}

/// The simulated GPU's global memory. Every address is looked up among the regions, so none that a kernel makes up
/// can reach the rest of the host's memory.
///
/// A device address is a region's number and an offset. It lies above all of the host's, so a program that follows
/// one crashes as it would with a GPU. Managed and pinned regions go by their host addresses.
class GlobalMemory {
public:
    struct Region {
        uint64_t base = 0;
        std::span<std::byte> bytes;
        Value name;                     ///< a variable's own, or a note such as "buffer out"
        std::shared_ptr<void> storage;  ///< null for memory that the program owns
        uint64_t heap_bytes = 0;        ///< what it takes of the heap, if a kernel allocated it
    };

    explicit GlobalMemory(uint64_t capacity);

    /// Zeroed. Throws Error if the device or this machine has no room. Safe while other threads use other regions.
    uint64_t allocate(uint64_t size, Value name);
    /// A kernel's malloc, from a heap of `heap_size` bytes. 0 if there is no room.
    uint64_t allocate_in_heap(uint64_t size, uint64_t heap_size);
    /// The same as allocate() for memory that the host can use too, and only between launches.
    uint64_t allocate_on_host(uint64_t size, Value name);
    /// Lets kernels use memory that the program already has.
    void adopt(std::span<std::byte> bytes, Value name);
    /// The same, at an address that another device gave it. A simulated device's must come before any allocation.
    void adopt_at(uint64_t base, std::span<std::byte> bytes, Value name);
    void release(uint64_t address);
    /// Changes what messages call the region that holds `address`, if one does.
    void rename(uint64_t address, Value name);
    uint64_t used() const { return used_; }
    void set_capacity(uint64_t bytes) { capacity_ = bytes; }

    static bool on_host(uint64_t address) { return address >> kOffsetBits < kFirstNumber; }

    /// The region that `address` falls in or past; an empty one if there is none.
    const Region& region_of(uint64_t address) const {
        const uint64_t number = address >> kOffsetBits;
        if (number < kFirstNumber) return host_region_of(address);
        const Region* region = number < kNumbers ? by_number_.get()[number] : nullptr;
        return region != nullptr ? *region : nowhere_;
    }

    /// Null unless all `size` bytes lie in one region.
    std::byte* find(uint64_t address, uint64_t size) const {
        const Region& region = region_of(address);
        const uint64_t offset = address - region.base;
        return size <= region.bytes.size() && offset <= region.bytes.size() - size ? region.bytes.data() + offset
                                                                                   : nullptr;
    }

    std::span<std::byte> contents(uint64_t address) const { return region_of(address).bytes; }

    /// Whether an address that missed is so close to a region that a GPU would have it mapped too.
    bool is_near(uint64_t address) const;
    /// The regions, in order.
    std::vector<const Region*> regions() const;

    /// The region that an address that missed was most likely computed from; null if there is none.
    const Region* meant_by(uint64_t address) const;

private:
    static constexpr int kOffsetBits = 40;
    static constexpr uint64_t kFirstNumber = 256;
    static constexpr uint64_t kNumbers = kSharedWindow >> kOffsetBits;

    const Region& host_region_of(uint64_t address) const;
    void check_room(uint64_t size, const Value& name) const;
    /// Needs the lock.
    Region& add_region(uint64_t size, Value name);

    std::map<uint64_t, Region> device_regions_;
    /// The same, for kernels to look up while others allocate.
    std::unique_ptr<const Region*, void (*)(void*)> by_number_;
    std::map<uint64_t, Region> host_regions_;
    Region nowhere_;
    uint64_t capacity_;
    uint64_t used_ = 0;
    uint64_t heap_used_ = 0;
    uint64_t latest_ = kNumbers;
    uint64_t next_on_host_ = uint64_t{0x20} << kOffsetBits;  ///< asked for, so that runs repeat exactly
    std::mutex mutex_;
};

}  // namespace ww::sim
