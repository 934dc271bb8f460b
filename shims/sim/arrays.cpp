// The arrays that textures and surfaces are made from.
#include "arrays.hpp"

#include <algorithm>

#include "memory.hpp"

using namespace ww::shim;

namespace {

cudaArray& array_of(cudaArray_const_t handle) {
    return known(const_cast<cudaArray*>(handle), cudaErrorInvalidResourceHandle);
}

/// For the copies that count bytes, where cudaMemcpy3D counts texels.
cudaError_t copy_rows_of(cudaMemcpy3DParms copy, const cudaStream_t* stream = nullptr) {
    const cudaError_t status = answer([&] {
        const size_t texel = texel_bytes(array_of(copy.dstArray != nullptr ? copy.dstArray : copy.srcArray).format);
        for (size_t* bytes : {&copy.srcPos.x, &copy.dstPos.x, &copy.extent.width}) {
            require(*bytes % texel == 0);
            *bytes /= texel;
        }
    });
    if (status != cudaSuccess) return status;
    return stream != nullptr ? cudaMemcpy3DAsync(&copy, *stream) : cudaMemcpy3D(&copy);
}

cudaMemcpy3DParms rows_into(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                            size_t height, cudaMemcpyKind kind) {
    return {nullptr, {}, {const_cast<void*>(from), pitch, width, height}, to, {x, y, 0}, {}, {width, height, 1},
            kind};
}

cudaMemcpy3DParms rows_out_of(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                              size_t height, cudaMemcpyKind kind) {
    return {const_cast<cudaArray_t>(from), {x, y, 0},          {},  nullptr, {},
            {to, pitch, width, height},    {width, height, 1}, kind};
}

/// For the old copies, which run on from row to row.
cudaError_t find_place(cudaArray_const_t handle, size_t x, size_t y, char*& place) {
    return answer([&] {
        const cudaArray& array = array_of(handle);
        place = static_cast<char*>(array.start) + y * array.extent.width * texel_bytes(array.format) + x;
    });
}

}  // namespace

size_t ww::shim::texel_bytes(const cudaChannelFormatDesc& format) {
    const int bits = format.x;
    const bool is_float = format.f == cudaChannelFormatKindFloat;
    const int channels = format.w != 0 ? 4 : (format.y != 0 ? 2 : 1);
    require((is_float || format.f == cudaChannelFormatKindSigned || format.f == cudaChannelFormatKindUnsigned) &&
                (bits == 32 || bits == 16 || (bits == 8 && !is_float)) && format.y == (channels > 1 ? bits : 0) &&
                format.z == (channels > 2 ? bits : 0) && format.w == format.z,
            cudaErrorInvalidChannelDescriptor);
    return static_cast<size_t>(bits / 8) * static_cast<size_t>(channels);
}

cudaMemcpy3DParms ww::shim::without_arrays(cudaMemcpy3DParms copy) {
    size_t texel = 1;
    const auto replace = [&](cudaArray_t& handle, cudaPitchedPtr& box, cudaPos& corner) {
        if (handle == nullptr) return;
        const cudaArray& array = array_of(handle);
        require(box.ptr == nullptr);
        texel = texel_bytes(array.format);
        box = {array.start, array.extent.width * texel, array.extent.width,
               std::max<size_t>(array.extent.height, 1)};
        corner.x *= texel;
        require(corner.x + copy.extent.width * texel <= box.pitch);
        handle = nullptr;
    };
    replace(copy.srcArray, copy.srcPtr, copy.srcPos);
    replace(copy.dstArray, copy.dstPtr, copy.dstPos);
    copy.extent.width *= texel;
    return copy;
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* handle, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
    return in_context([&] {
        constexpr size_t kLongestSide = 1 << 17;
        at(handle) = nullptr;
        const size_t texel = texel_bytes(at(format));
        require_flags(flags,
                      cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather);
        require(extent.width > 0 && std::max({extent.width, extent.height, extent.depth}) <= kLongestSide);
        void* const start =
            allocate(texel * extent.width * std::max<size_t>(extent.height, 1) * std::max<size_t>(extent.depth, 1),
                     MemoryKind::device);
        cudaArray& array = *(*handle = create<cudaArray>());
        array.start = start;
        array.format = *format;
        array.extent = extent;
        array.flags = flags;
    });
}

cudaError_t cudaMallocArray(cudaArray_t* handle, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
    return cudaMalloc3DArray(handle, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
    return in_context([&] {
        if (handle == nullptr) return;
        synchronize();
        release(array_of(handle).start);
        destroy(*handle);
    });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t handle) {
    return in_context([&] {
        offer(format, array_of(handle).format);
        offer(extent, handle->extent);
        offer(flags, handle->flags);
    });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t handle) {
    return in_context([&] { at(format) = array_of(handle).format; });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
    return copy_rows_of(rows_into(to, x, y, from, pitch, width, height, kind));
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                     size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_rows_of(rows_into(to, x, y, from, pitch, width, height, kind), &stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
    return copy_rows_of(rows_out_of(to, pitch, from, x, y, width, height, kind));
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                       size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_rows_of(rows_out_of(to, pitch, from, x, y, width, height, kind), &stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t x,
                                     size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_rows_of(
        {const_cast<cudaArray_t>(from), {x, y, 0}, {}, to, {to_x, to_y, 0}, {}, {width, height, 1}, kind});
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
    char* place = nullptr;
    const cudaError_t status = find_place(to, x, y, place);
    return status != cudaSuccess ? status : cudaMemcpy(place, from, bytes, kind);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
    char* place = nullptr;
    const cudaError_t status = find_place(from, x, y, place);
    return status != cudaSuccess ? status : cudaMemcpy(to, place, bytes, kind);
}
