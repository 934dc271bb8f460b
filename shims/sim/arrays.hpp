#pragma once

#include "objects.hpp"

/// Its texels lie in plain rows, where a GPU has a layout of its own.
struct cudaArray final : ww::shim::Object {
    void* start = nullptr;
    cudaChannelFormatDesc format{};
    cudaExtent extent{};  ///< as it was asked for, with 0 for an axis that it lacks
    unsigned flags = 0;
};

namespace ww::shim {

/// Fails for a format that no texture can have.
size_t texel_bytes(const cudaChannelFormatDesc& format);

/// The same copy with pointers in place of its arrays.
cudaMemcpy3DParms without_arrays(cudaMemcpy3DParms copy);

}  // namespace ww::shim
