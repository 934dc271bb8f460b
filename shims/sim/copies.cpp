// Copying and filling. Every form is a case of the three-dimensional one.

#include "arrays.hpp"
#include "memory.hpp"
#include "streams.hpp"

using namespace ww::shim;
using ww::bridge::Extent;
using ww::bridge::Pitched;

namespace {

bool is_empty(const Extent& extent) { return extent.width == 0 || extent.height == 0 || extent.depth == 0; }

Extent extent_of(const cudaExtent& extent) { return {extent.width, extent.height, extent.depth}; }

/// Fails unless all of the extent is in one allocation, or else in the host's own memory where that will do.
void require_room(const Pitched& place, const Extent& extent, bool may_be_pageable) {
    const ww::bridge::Region region = gpu().region_of(place.start);
    if (region.kind == MemoryKind::pageable) return require(may_be_pageable);
    const auto reach = __uint128_t{extent.depth - 1} * place.slice_pitch +
                       __uint128_t{extent.height - 1} * place.row_pitch + extent.width;
    require(region.kind != MemoryKind::none && reach <= SIZE_MAX &&
            holds(region, place.start, static_cast<size_t>(reach)));
}

/// One side of a copy.
Pitched place_of(const cudaPitchedPtr& box, const cudaPos& corner, const Extent& extent, bool may_be_pageable) {
    require(extent.width <= box.pitch || (extent.height == 1 && extent.depth == 1), cudaErrorInvalidPitchValue);
    const size_t rows = box.ysize == 0 && extent.depth == 1 ? corner.y + extent.height : box.ysize;
    require(box.ptr != nullptr && corner.x + extent.width <= box.pitch && corner.y + extent.height <= rows);
    const Pitched place{static_cast<char*>(box.ptr) + (corner.z * rows + corner.y) * box.pitch + corner.x,
                        box.pitch, rows * box.pitch};
    require_room(place, extent, may_be_pageable);
    return place;
}

// The runtime knows where each pointer points, so a copy's kind matters only where it promises device memory.
Pitched target_of(const cudaMemcpy3DParms& copy) {
    return place_of(copy.dstPtr, copy.dstPos, extent_of(copy.extent),
                    copy.kind != cudaMemcpyHostToDevice && copy.kind != cudaMemcpyDeviceToDevice);
}

Pitched source_of(const cudaMemcpy3DParms& copy) {
    return place_of(copy.srcPtr, copy.srcPos, extent_of(copy.extent),
                    copy.kind != cudaMemcpyDeviceToHost && copy.kind != cudaMemcpyDeviceToDevice);
}

cudaMemcpy3DParms copy_of_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                               size_t height, cudaMemcpyKind kind) {
    return {nullptr,
            {},
            {const_cast<void*>(from), from_pitch, width, height},
            nullptr,
            {},
            {to, to_pitch, width, height},
            {width, height, 1},
            kind};
}

cudaMemcpy3DParms between_peers(const cudaMemcpy3DPeerParms& copy) {
    require_device(copy.srcDevice);
    require_device(copy.dstDevice);
    return {copy.srcArray, copy.srcPos, copy.srcPtr, copy.dstArray,
            copy.dstPos,   copy.dstPtr, copy.extent, cudaMemcpyDeviceToDevice};
}

cudaMemcpy3DParms between_peers(void* to, int to_device, const void* from, int from_device, size_t bytes) {
    require(bytes == 0 || (to_device == 0 && from_device == 0), cudaErrorInvalidDevice);
    return linear_copy(to, from, bytes, cudaMemcpyDeviceToDevice);
}

ww::bridge::Span variable_of(const void* symbol) {
    require_context();
    const ww::bridge::Span variable = gpu().variable(symbol);
    require(variable.start != nullptr, cudaErrorInvalidSymbol);
    return variable;
}

/// `with_host` is the one kind that the copy may have besides those for the device.
void* place_in(const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind, cudaMemcpyKind with_host) {
    if (bytes == 0) return nullptr;
    const ww::bridge::Span variable = variable_of(symbol);
    require(offset <= variable.bytes && bytes <= variable.bytes - offset);
    require(kind == with_host || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
            cudaErrorInvalidMemcpyDirection);
    return static_cast<char*>(variable.start) + offset;
}

void copy_in(cudaStream_t stream, const cudaMemcpy3DParms& copy) {
    if (is_empty(extent_of(copy.extent))) return;
    require_context();
    submit(stream, work<Copy>(copy));
}

void copy_and_wait(const cudaMemcpy3DParms& copy) {
    if (is_empty(extent_of(copy.extent))) return;
    require_not_capturing(nullptr);
    synchronize(Awaited::copy);
    Copy(copy).run();
    gpu().timeline().wait(Awaited::copy);
}

}  // namespace

namespace ww::shim {

cudaMemcpy3DParms linear_copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return copy_of_rows(to, bytes, from, bytes, bytes, 1, kind);
}

cudaMemcpy3DParms copy_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
    return linear_copy(place_in(symbol, bytes, offset, kind, cudaMemcpyHostToDevice), from, bytes, kind);
}

cudaMemcpy3DParms copy_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return linear_copy(to, place_in(symbol, bytes, offset, kind, cudaMemcpyDeviceToHost), bytes, kind);
}

Copy::Copy(const cudaMemcpy3DParms& asked) : Work(cudaGraphNodeTypeMemcpy), parameters(asked) {
    require(unsigned{asked.kind} <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    require(!is_empty(extent_of(asked.extent)));
    source_of(without_arrays(asked));
    target_of(without_arrays(asked));
}

// Both look at the memory again, which may have been freed since a graph was made.
void Copy::perform() const {
    const cudaMemcpy3DParms plain = without_arrays(parameters);
    gpu().copy(target_of(plain), source_of(plain), extent_of(plain.extent));
}

void Fill::perform() const {
    require_room(place_, extent_, false);
    gpu().fill(place_, extent_, parameters.value, parameters.elementSize);
}

Fill::Fill(const cudaMemsetParams& slice, size_t depth, size_t slice_pitch)
    : Work(cudaGraphNodeTypeMemset),
      parameters(slice),
      place_{slice.dst, slice.pitch, slice_pitch},
      extent_{slice.width * slice.elementSize, slice.height, depth} {
    require(slice.elementSize == 1 || slice.elementSize == 2 || slice.elementSize == 4);
    require(reinterpret_cast<uintptr_t>(slice.dst) % slice.elementSize == 0);
    require(!is_empty(extent_) && (extent_.width <= slice.pitch || slice.height == 1));
    require_room(place_, extent_, false);
}

}  // namespace ww::shim

// Each copy has a form that waits, and one that takes a stream as well.
#define COPY(name, copy, ...)                                   \
    cudaError_t name(__VA_ARGS__) {                             \
        return answer([&] { copy_and_wait(copy); });            \
    }                                                           \
    cudaError_t name##Async(__VA_ARGS__, cudaStream_t stream) { \
        return answer([&] { copy_in(stream, copy); });          \
    }

COPY(cudaMemcpy, linear_copy(to, from, bytes, kind), void* to, const void* from, size_t bytes, cudaMemcpyKind kind)
COPY(cudaMemcpy2D, copy_of_rows(to, to_pitch, from, from_pitch, width, height, kind), void* to, size_t to_pitch,
     const void* from, size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind)
COPY(cudaMemcpy3D, at(asked), const cudaMemcpy3DParms* asked)
COPY(cudaMemcpyPeer, between_peers(to, to_device, from, from_device, bytes), void* to, int to_device,
     const void* from, int from_device, size_t bytes)
COPY(cudaMemcpy3DPeer, between_peers(at(asked)), const cudaMemcpy3DPeerParms* asked)
COPY(cudaMemcpyToSymbol, copy_to_symbol(symbol, from, bytes, offset, kind), const void* symbol, const void* from,
     size_t bytes, size_t offset, cudaMemcpyKind kind)
COPY(cudaMemcpyFromSymbol, copy_from_symbol(to, symbol, bytes, offset, kind), void* to, const void* symbol,
     size_t bytes, size_t offset, cudaMemcpyKind kind)

cudaError_t cudaGetSymbolAddress(void** start, const void* symbol) {
    return answer([&] { at(start) = variable_of(symbol).start; });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return answer([&] { at(bytes) = variable_of(symbol).bytes; });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr box, int value, cudaExtent extent, cudaStream_t stream) {
    return answer([&] {
        if (is_empty(extent_of(extent))) return;
        require_context();
        require(extent.height <= box.ysize);
        const cudaMemsetParams slice{box.ptr, box.pitch,    static_cast<uint8_t>(value),
                                     1,       extent.width, extent.height};
        submit(stream, work<Fill>(slice, extent.depth, box.pitch * box.ysize));
    });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
    return cudaMemset3DAsync({to, pitch, width, height}, value, {width, height, 1}, stream);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
    return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr box, int value, cudaExtent extent) {
    if (const cudaError_t status = answer([] { require_not_capturing(nullptr); })) return status;
    return cudaMemset3DAsync(box, value, extent, nullptr);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    return cudaMemset3D({to, pitch, width, height}, value, {width, height, 1});
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) { return cudaMemset2D(to, bytes, value, bytes, 1); }
