#pragma once

#include <functional>
#include <map>
#include <memory>

#include "kernel/job.hpp"
#include "sim/memory.hpp"

namespace ww::replay {

/// Copies from the device that runs the launch itself.
using Download = std::function<void(uint64_t from, std::span<std::byte> bytes)>;

/// A private copy of a device's memory, at the same addresses. A page is fetched when it is first used, so the cost
/// follows what a few blocks touch, and not what the program has.
class Replica {
public:
    enum class Mark : uint8_t { none, stored, updated };  ///< the last, by an atomic

    struct Page {
        std::span<const std::byte> bytes;
        std::vector<Mark> marks;  ///< for each byte; empty if none was written
    };

    /// Throws Error if there is no room.
    Replica(std::vector<Allocation> allocations, Download download);

    sim::GlobalMemory& memory() { return memory_; }
    /// Null if `address` is in none.
    const Allocation* allocation_at(uint64_t address) const;
    /// Comes before each access. One that misses every allocation is passed over.
    void touch(uint64_t address, uint32_t size, Mark mark);
    /// The same for any number of bytes.
    void touch_all(uint64_t address, uint64_t size, Mark mark);
    /// Those that were touched, by address.
    const std::map<uint64_t, Page>& pages() const { return pages_; }

private:
    /// Null outside every allocation.
    std::pair<const uint64_t, Page>* page_at(uint64_t address);

    std::vector<Allocation> allocations_;  ///< by address
    Download download_;
    std::shared_ptr<void> storage_;
    sim::GlobalMemory memory_;
    std::map<uint64_t, Page> pages_;
    std::pair<const uint64_t, Page>* latest_ = nullptr;
};

}  // namespace ww::replay
