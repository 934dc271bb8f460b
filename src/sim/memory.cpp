#include "sim/memory.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace ww::sim {

uint64_t GlobalMemory::allocate(uint64_t size, std::string name) {
    const std::scoped_lock lock(mutex_);
    if (size > capacity_ - used_ || size >> kOffsetBits != 0) {
        fail("the simulated GPU is out of memory: no room for {} ({}; {} of {} is free). Try a smaller --n.", name,
             byte_size(size), byte_size(capacity_ - used_), byte_size(capacity_));
    }
    auto region = std::make_unique<Region>();
    region->bytes.reset(static_cast<std::byte*>(std::calloc(size + 1, 1)));
    if (!region->bytes)
        fail("this machine is out of memory: no room for {} ({}). Try a smaller --n.", name, byte_size(size));
    region->size = size;
    region->name = std::move(name);
    // Numbers are reused as late as possible, so that a stale pointer is likely to be caught. 0 is for null.
    for (size_t tries = 1; tries < regions_.size(); ++tries) {
        latest_ = latest_ % (regions_.size() - 1) + 1;
        if (regions_[latest_]) continue;
        regions_[latest_] = std::move(region);
        used_ += size;
        return uint64_t{latest_} << kOffsetBits;
    }
    fail("the simulator holds at most {} allocations at once", grouped(regions_.size() - 1));
}

void GlobalMemory::release(uint64_t address) {
    const std::scoped_lock lock(mutex_);
    if (&region_of(address) == &nowhere_) return;
    used_ -= region_of(address).size;
    regions_[address >> kOffsetBits].reset();
}

std::string GlobalMemory::describe(uint64_t address) const {
    constexpr uint64_t kNear = uint64_t{1} << 36;
    const Region& region = region_of(address + kNear);
    const auto offset = static_cast<int64_t>(offset_of(address + kNear) - kNear);
    if (&region == &nowhere_ || offset > static_cast<int64_t>(kNear + region.size))
        return fmt::format("address {:#x}, which is in no buffer", address);
    return fmt::format("byte {}{} of {}, which has {}", offset < 0 ? "−" : "",
                       grouped(static_cast<uint64_t>(std::abs(offset))), region.name, counted(region.size, "byte"));
}

}  // namespace ww::sim
