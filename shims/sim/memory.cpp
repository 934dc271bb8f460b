// Allocating, copying and filling.

#include "state.hpp"

using namespace ww::shim;
using ww::bridge::MemoryKind;

namespace {

constexpr size_t kPitchUnit = 512;

cudaError_t allocate(void** start, size_t bytes, MemoryKind kind) {
    if (const cudaError_t fault = known_fault()) return fault;
    if (start == nullptr) return report(cudaErrorInvalidValue);
    *start = bytes == 0 ? nullptr : gpu().allocate(bytes, kind);
    return require(bytes == 0 || *start != nullptr, cudaErrorMemoryAllocation);
}

cudaError_t release(void* start, bool pinned) {
    if (const cudaError_t fault = synchronize()) return fault;
    return require(start == nullptr ||
                   ((gpu().kind_of(start) == MemoryKind::pinned) == pinned && gpu().release(start)));
}

cudaError_t copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                      cudaMemcpyKind kind) {
    if (is_broken()) return known_fault();
    if (width == 0 || height == 0) return cudaSuccess;
    if (width > to_pitch || width > from_pitch) return report(cudaErrorInvalidPitchValue);
    const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    bool done = to != nullptr && from != nullptr && !(to_device && gpu().kind_of(to) == MemoryKind::none) &&
                !(from_device && gpu().kind_of(from) == MemoryKind::none);
    for (size_t row = 0; done && row < height; ++row)
        done = gpu().copy(static_cast<char*>(to) + row * to_pitch,
                          static_cast<const char*>(from) + row * from_pitch, width);
    return require(done);
}

/// Null, with the error reported, unless the bytes lie within the variable.
char* place_in(const void* symbol, size_t offset, size_t bytes) {
    const ww::bridge::Span variable = gpu().variable(symbol);
    if (require(variable.start != nullptr, cudaErrorInvalidSymbol) != cudaSuccess ||
        require(offset <= variable.bytes && bytes <= variable.bytes - offset) != cudaSuccess)
        return nullptr;
    return static_cast<char*>(variable.start) + offset;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
cudaError_t cudaMalloc(void** start, size_t bytes) { return allocate(start, bytes, MemoryKind::device); }
cudaError_t cudaMallocAsync(void** start, size_t bytes, cudaStream_t) { return cudaMalloc(start, bytes); }
cudaError_t cudaMallocManaged(void** start, size_t bytes, unsigned) {
    return allocate(start, bytes, MemoryKind::managed);
}
cudaError_t cudaMallocHost(void** start, size_t bytes) { return allocate(start, bytes, MemoryKind::pinned); }
cudaError_t cudaHostAlloc(void** start, size_t bytes, unsigned) { return cudaMallocHost(start, bytes); }

cudaError_t cudaMallocPitch(void** start, size_t* pitch, size_t width, size_t height) {
    if (const cudaError_t status = give(pitch, (width + kPitchUnit - 1) / kPitchUnit * kPitchUnit)) return status;
    return cudaMalloc(start, *pitch * height);
}

cudaError_t cudaFree(void* start) { return release(start, false); }
cudaError_t cudaFreeAsync(void* start, cudaStream_t) { return cudaFree(start); }
cudaError_t cudaFreeHost(void* start) { return release(start, true); }
cudaError_t cudaHostUnregister(void* start) { return release(start, true); }

cudaError_t cudaHostRegister(void* start, size_t bytes, unsigned) {
    const bool is_new = start != nullptr && bytes > 0 && gpu().kind_of(start) == MemoryKind::none;
    if (is_new) gpu().pin({start, bytes});
    return require(is_new);
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned) {
    return gpu().kind_of(on_host) == MemoryKind::pinned ? give(on_device, on_host) : report(cudaErrorInvalidValue);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    constexpr std::array kTypes{cudaMemoryTypeUnregistered, cudaMemoryTypeDevice, cudaMemoryTypeManaged,
                                cudaMemoryTypeHost};
    const MemoryKind kind = gpu().kind_of(pointer);
    cudaPointerAttributes known{};
    known.type = kTypes[static_cast<size_t>(kind)];
    known.devicePointer = kind == MemoryKind::none ? nullptr : const_cast<void*>(pointer);
    known.hostPointer = kind == MemoryKind::device ? nullptr : const_cast<void*>(pointer);
    return give(attributes, known);
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    if (total != nullptr) *total = gpu().device().memory;
    return free == nullptr ? cudaSuccess : give(free, gpu().device().free_memory);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                              size_t height, cudaMemcpyKind kind, cudaStream_t) {
    return copy_rows(to, to_pitch, from, from_pitch, width, height, kind);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
    synchronize();
    return copy_rows(to, to_pitch, from, from_pitch, width, height, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t) {
    return copy_rows(to, bytes, from, bytes, bytes, 1, kind);
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    if (is_broken()) return known_fault();
    bool done = true;
    for (size_t row = 0; done && width > 0 && row < height; ++row)
        done = gpu().fill(static_cast<char*>(to) + row * pitch, value, width);
    return require(done);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) { return cudaMemset2D(to, bytes, value, bytes, 1); }
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t) {
    return cudaMemset(to, value, bytes);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
    char* place = place_in(symbol, offset, bytes);
    return place == nullptr ? cudaPeekAtLastError() : cudaMemcpy(place, from, bytes, kind);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    const char* place = place_in(symbol, offset, bytes);
    return place == nullptr ? cudaPeekAtLastError() : cudaMemcpy(to, place, bytes, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t) {
    return cudaMemcpyToSymbol(symbol, from, bytes, offset, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t) {
    return cudaMemcpyFromSymbol(to, symbol, bytes, offset, kind);
}

cudaError_t cudaGetSymbolAddress(void** start, const void* symbol) {
    char* place = place_in(symbol, 0, 0);
    return place == nullptr ? cudaPeekAtLastError() : give(start, place);
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return place_in(symbol, 0, 0) == nullptr ? cudaPeekAtLastError() : give(bytes, gpu().variable(symbol).bytes);
}

// Managed memory is in one place here, so advice on where to keep it changes nothing.
#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t) {
    return cudaSuccess;
}
cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, cudaMemLocation) { return cudaSuccess; }
#else
cudaError_t cudaMemPrefetchAsync(const void*, size_t, int, cudaStream_t) { return cudaSuccess; }
cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, int) { return cudaSuccess; }
#endif
cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void*, size_t, unsigned) { return cudaSuccess; }
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
