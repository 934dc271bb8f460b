// Allocations, copies and memsets. A CUdeviceptr is passed as a pointer is.
#include "stand_in/api.hpp"

namespace ww::stand_in {
namespace {

using bridge::MemoryKind;

Result allocate(void** start, size_t bytes, MemoryKind kind) {
    return in_context([&] {
        require(bytes > 0);
        require((at(start) = gpu().allocate(bytes, kind)) != nullptr, Result::out_of_memory);
    });
}

Result release(void* start) {
    return in_context([&] {
        wait(bridge::Timeline::Awaited::device);
        require(start == nullptr || gpu().release(start));
    });
}

/// Fails unless it is all in one allocation, or else in the host's own memory where that will do.
bridge::Pitched place_of(void* start, size_t bytes, bool may_be_pageable) {
    const bridge::Region region = gpu().region_of(start);
    const size_t offset = reinterpret_cast<uintptr_t>(start) - reinterpret_cast<uintptr_t>(region.start);
    require(region.kind == MemoryKind::pageable
                ? may_be_pageable
                : region.kind != MemoryKind::none && offset <= region.bytes && bytes <= region.bytes - offset);
    return {start, bytes, bytes};
}

Result copy(void* to, void* from, size_t bytes, Handle stream, bool waits) {
    return in_context([&] {
        turn_to(stream);
        if (bytes > 0 && !is_broken()) gpu().copy(place_of(to, bytes, true), place_of(from, bytes, true), {bytes});
        if (waits) wait(bridge::Timeline::Awaited::copy);
    });
}

Result fill(void* to, uint32_t value, size_t value_bytes, size_t count, Handle stream) {
    return in_context([&] {
        turn_to(stream);
        require(count <= SIZE_MAX / value_bytes);
        if (count > 0)
            gpu().fill(place_of(to, count * value_bytes, false), {count * value_bytes}, value, value_bytes);
    });
}

bridge::Region allocation_at(const void* pointer) {
    const bridge::Region region = gpu().region_of(pointer);
    require(region.kind != MemoryKind::none && region.kind != MemoryKind::pageable);
    return region;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter)
WW_DRIVER cuMemAlloc_v2(void** start, size_t bytes) { return allocate(start, bytes, MemoryKind::device); }
WW_DRIVER cuMemAllocManaged(void** start, size_t bytes, unsigned) {
    return allocate(start, bytes, MemoryKind::managed);
}
WW_DRIVER cuMemAllocHost_v2(void** start, size_t bytes) { return allocate(start, bytes, MemoryKind::pinned); }
WW_DRIVER cuMemHostAlloc(void** start, size_t bytes, unsigned) {
    return allocate(start, bytes, MemoryKind::pinned);
}
WW_DRIVER cuMemHostRegister_v2(void* start, size_t bytes, unsigned) {
    return in_context([&] {
        require(start != nullptr && bytes > 0);
        require(gpu().register_memory({start, bytes}), Result::already_registered);
    });
}
WW_DRIVER cuMemFree_v2(void* start) { return release(start); }
WW_DRIVER cuMemFreeHost(void* start) { return release(start); }
WW_DRIVER cuMemHostUnregister(void* start) {
    return answer([&] { require(gpu().release(start)); });
}

WW_DRIVER cuMemGetInfo_v2(size_t* free, size_t* total) {
    return in_context([&] {
        at(free) = gpu().device().free_memory;
        at(total) = gpu().device().memory;
    });
}
WW_DRIVER cuMemHostGetDevicePointer_v2(void** on_device, void* on_host, unsigned) {
    return in_context([&] {
        allocation_at(on_host);
        at(on_device) = on_host;
    });
}
WW_DRIVER cuMemGetAddressRange_v2(void** start, size_t* bytes, void* pointer) {
    return in_context([&] {
        const bridge::Region region = allocation_at(pointer);
        if (start != nullptr) *start = region.start;
        if (bytes != nullptr) *bytes = region.bytes;
    });
}
WW_DRIVER cuPointerGetAttribute(void* value, int which, void* pointer) {
    constexpr int kMemoryType = 2;
    constexpr int kDevicePointer = 3;
    constexpr int kOrdinal = 9;
    return in_context([&] {
        const MemoryKind kind = allocation_at(pointer).kind;
        switch (which) {
            case kMemoryType:
                at(static_cast<int*>(value)) = kind == MemoryKind::device || kind == MemoryKind::managed ? 2 : 1;
                break;
            case kDevicePointer: at(static_cast<void**>(value)) = pointer; break;
            case kOrdinal: at(static_cast<int*>(value)) = 0; break;
            default: require(false, Result::not_supported);
        }
    });
}

WW_DRIVER cuTensorMapEncodeTiled(void* map, unsigned type, unsigned rank, void* address, const uint64_t* sizes,
                                 const uint64_t* strides, const uint32_t* box, const uint32_t* steps,
                                 unsigned interleave, unsigned swizzle, unsigned promotion, unsigned fill_with) {
    return in_context([&] {
        require(gpu().encode_tensor_map(
            map, {type, rank, address, sizes, strides, box, steps, interleave, swizzle, promotion, fill_with}));
    });
}

WW_DRIVER cuMemcpy(void* to, void* from, size_t bytes) { return copy(to, from, bytes, nullptr, true); }
WW_DRIVER cuMemcpyAsync(void* to, void* from, size_t bytes, Handle stream) {
    return copy(to, from, bytes, stream, false);
}
WW_DRIVER cuMemcpyHtoD_v2(void* to, void* from, size_t bytes) { return copy(to, from, bytes, nullptr, true); }
WW_DRIVER cuMemcpyHtoDAsync_v2(void* to, void* from, size_t bytes, Handle stream) {
    return copy(to, from, bytes, stream, false);
}
WW_DRIVER cuMemcpyDtoH_v2(void* to, void* from, size_t bytes) { return copy(to, from, bytes, nullptr, true); }
WW_DRIVER cuMemcpyDtoHAsync_v2(void* to, void* from, size_t bytes, Handle stream) {
    return copy(to, from, bytes, stream, false);
}
WW_DRIVER cuMemcpyDtoD_v2(void* to, void* from, size_t bytes) { return copy(to, from, bytes, nullptr, true); }
WW_DRIVER cuMemcpyDtoDAsync_v2(void* to, void* from, size_t bytes, Handle stream) {
    return copy(to, from, bytes, stream, false);
}
WW_DRIVER cuMemsetD8_v2(void* to, uint8_t value, size_t count) {
    return fill(to, value, sizeof value, count, nullptr);
}
WW_DRIVER cuMemsetD8Async(void* to, uint8_t value, size_t count, Handle stream) {
    return fill(to, value, sizeof value, count, stream);
}
WW_DRIVER cuMemsetD32_v2(void* to, uint32_t value, size_t count) {
    return fill(to, value, sizeof value, count, nullptr);
}
WW_DRIVER cuMemsetD32Async(void* to, uint32_t value, size_t count, Handle stream) {
    return fill(to, value, sizeof value, count, stream);
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter)

}  // namespace ww::stand_in
