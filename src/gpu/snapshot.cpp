#include "gpu/snapshot.hpp"

#include "base/numbers.hpp"

namespace ww::gpu {
namespace {

uint64_t room_for(const Allocation& allocation) { return round_up<uint64_t>(allocation.bytes, 256); }

}  // namespace

uint64_t Snapshot::bytes_for(const std::vector<Allocation>& allocations) {
    uint64_t bytes = 0;
    for (const Allocation& allocation : allocations) bytes += room_for(allocation);
    return bytes;
}

Snapshot::Snapshot(std::vector<Allocation> allocations)
    : allocations_(std::move(allocations)), copies_(bytes_for(allocations_), "a copy of the program's memory") {
    DeviceAddress copy = copies_.address();
    for (const Allocation& allocation : allocations_) {
        check(driver().copy(copy, allocation.base, allocation.bytes), "copy the program's memory");
        copy += room_for(allocation);
    }
}

void Snapshot::restore() const {
    DeviceAddress copy = copies_.address();
    for (const Allocation& allocation : allocations_) {
        check(driver().copy(allocation.base, copy, allocation.bytes), "restore the program's memory");
        copy += room_for(allocation);
    }
}

}  // namespace ww::gpu
