#include "sim/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "capture/note.hpp"

namespace ww::sim {
namespace {

[[noreturn]] void host_is_full(uint64_t size, const Value& name) {
    fail(say("sim.host-full", "this machine is out of memory: no room for {name} ({size}). Try a smaller --n.",
             name, ByteSize{size}));
}

}  // namespace

// calloc's pages cost nothing until they are used.
GlobalMemory::GlobalMemory(uint64_t capacity)
    : by_number_(static_cast<const Region**>(std::calloc(kNumbers, sizeof(void*))), std::free),
      capacity_(capacity) {
    if (!by_number_) throw std::bad_alloc();
}

void GlobalMemory::check_room(uint64_t size, const Value& name) const {
    const uint64_t free = capacity_ - std::min(used_, capacity_);
    if (size <= free && size >> kOffsetBits == 0) return;
    fail(say("sim.device-full",
             "the simulated GPU is out of memory: no room for {name} ({size}; {free} of {capacity} is free). Try a "
             "smaller --n.",
             name, ByteSize{size}, ByteSize{free}, ByteSize{capacity_}));
}

GlobalMemory::Region& GlobalMemory::add_region(uint64_t size, Value name) {
    check_room(size, name);
    if (device_regions_.size() == kNumbers - kFirstNumber)
        fail(say("sim.many-allocations", "the simulator holds at most {most} allocations at once",
                 Count{kNumbers - kFirstNumber}));
    const std::shared_ptr<void> storage(std::calloc(size + 1, 1), std::free);
    if (!storage) host_is_full(size, name);

    // Numbers are reused as late as possible, so that a stale pointer is likely to be caught.
    do {
        latest_ = latest_ + 1 < kNumbers ? latest_ + 1 : kFirstNumber;
    } while (by_number_.get()[latest_] != nullptr);
    const uint64_t base = latest_ << kOffsetBits;
    Region& region = device_regions_[base];
    region = {base, {static_cast<std::byte*>(storage.get()), size}, std::move(name), storage};
    by_number_.get()[latest_] = &region;
    used_ += size;
    return region;
}

uint64_t GlobalMemory::allocate(uint64_t size, Value name) {
    const std::scoped_lock lock(mutex_);
    return add_region(size, std::move(name)).base;
}

uint64_t GlobalMemory::allocate_in_heap(uint64_t size, uint64_t heap_size) {
    // As on an H100, which also loses some of its heap to tables, and so runs out a little sooner.
    constexpr uint64_t kHeaderBytes = 16;
    constexpr uint64_t kCellBytes = 80;
    const std::scoped_lock lock(mutex_);
    const uint64_t taken = round_up(size + kHeaderBytes, kCellBytes);
    if (size > heap_size || heap_used_ + taken > heap_size) return 0;
    try {
        Region& region = add_region(size, note("memory.heap"));
        region.heap_bytes = taken;
        heap_used_ += taken;
        return region.base;
    } catch (const Error&) {
        return 0;
    }
}

uint64_t GlobalMemory::allocate_on_host(uint64_t size, Value name) {
    check_room(size, name);
    const uint64_t mapped = round_up<uint64_t>(size + 1, 4096);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): only a hint
    void* const pages = mmap(reinterpret_cast<void*>(next_on_host_), mapped, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) host_is_full(size, name);
    next_on_host_ += mapped;
    adopt({static_cast<std::byte*>(pages), size}, std::move(name));
    const auto base = reinterpret_cast<uint64_t>(pages);
    host_regions_.at(base).storage.reset(pages, [mapped](void* start) { munmap(start, mapped); });
    return base;
}

void GlobalMemory::adopt(std::span<std::byte> bytes, Value name) {
    adopt_at(reinterpret_cast<uint64_t>(bytes.data()), bytes, std::move(name));
}

void GlobalMemory::adopt_at(uint64_t base, std::span<std::byte> bytes, Value name) {
    Region& region = (on_host(base) ? host_regions_ : device_regions_)[base];
    region = {base, bytes, std::move(name), nullptr};
    if (!on_host(base)) by_number_.get()[base >> kOffsetBits] = &region;
    used_ += bytes.size();
}

void GlobalMemory::release(uint64_t address) {
    const std::scoped_lock lock(mutex_);
    const Region& region = region_of(address);
    if (&region == &nowhere_ || region.base != address) return;
    used_ -= region.bytes.size();
    heap_used_ -= region.heap_bytes;
    if (on_host(address)) {
        host_regions_.erase(address);
    } else {
        by_number_.get()[address >> kOffsetBits] = nullptr;
        device_regions_.erase(address);
    }
}

void GlobalMemory::rename(uint64_t address, Value name) {
    if (find(address, 1) != nullptr) const_cast<Region&>(region_of(address)).name = std::move(name);
}

const GlobalMemory::Region& GlobalMemory::host_region_of(uint64_t address) const {
    const auto after = host_regions_.upper_bound(address);
    return after == host_regions_.begin() ? nowhere_ : std::prev(after)->second;
}

bool GlobalMemory::is_near(uint64_t address) const {
    constexpr uint64_t kReach = 64 << 10;
    return std::ranges::any_of(std::array{address, address + kReach}, [&](uint64_t within) {
        const Region& region = region_of(within);
        return &region != &nowhere_ && address + kReach - region.base < region.bytes.size() + 2 * kReach;
    });
}

std::vector<const GlobalMemory::Region*> GlobalMemory::regions() const {
    std::vector<const Region*> all;
    all.reserve(host_regions_.size() + device_regions_.size());
    for (const auto& [base, region] : host_regions_) all.push_back(&region);
    for (const auto& [base, region] : device_regions_) all.push_back(&region);
    return all;
}

const GlobalMemory::Region* GlobalMemory::meant_by(uint64_t address) const {
    // Device regions lie so far apart that any 32-bit index stays nearest its own. The host's lie close together.
    constexpr uint64_t kDeviceReach = uint64_t{1} << 36;
    constexpr uint64_t kHostReach = 1 << 24;
    const bool is_hosts = on_host(address + kDeviceReach);
    const Region& region = region_of(is_hosts ? address : address + kDeviceReach);
    if (const auto next = host_regions_.upper_bound(address); is_hosts && next != host_regions_.end()) {
        const uint64_t past = &region == &nowhere_ ? UINT64_MAX : address - region.base - region.bytes.size();
        if (next->first - address < std::min(past, kHostReach)) return &next->second;
    }
    const auto end = static_cast<int64_t>(region.bytes.size() + (is_hosts ? kHostReach : kDeviceReach));
    return &region == &nowhere_ || static_cast<int64_t>(address - region.base) > end ? nullptr : &region;
}

}  // namespace ww::sim
