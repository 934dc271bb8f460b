#pragma once

#include <array>
#include <cstdint>
#include <map>

namespace ww {

/// A texture or surface object.
struct Texture {
    enum class Channels : uint8_t { signed_integer, unsigned_integer, floating };
    /// What lies beyond an edge. In cudaTextureAddressMode's order.
    enum class Edge : uint8_t { wrap, clamp, mirror, border };

    uint64_t base = 0;
    /// In texels. Layers and a cube's faces count as depth.
    std::array<uint32_t, 3> size{1, 1, 1};
    uint64_t pitch = 0;  ///< bytes from row to row
    Channels kind = Channels::floating;
    uint8_t channels = 1;
    uint8_t channel_bytes = 4;
    bool is_array = false;  ///< a GPU keeps its layout to itself

    std::array<Edge, 3> edges{};
    std::array<uint32_t, 4> border{};
    bool filters = false;
    bool has_normalized_coordinates = false;
    bool normalizes_values = false;

    uint32_t texel_bytes() const { return uint32_t{channels} * channel_bytes; }
};

/// By handle.
using Textures = std::map<uint64_t, Texture>;

}  // namespace ww
