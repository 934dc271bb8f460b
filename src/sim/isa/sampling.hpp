// What a texture gives at a place.
#pragma once

#include <functional>

#include "kernel/textures.hpp"

namespace ww::sim {

/// The bits of four channels: floats, unless the texture has integers that it does not normalize.
using Texel = std::array<uint32_t, 4>;

class Sampler {
public:
    /// `bytes_at` gives the texel at an address. The first `axes` coordinates are filtered, and wrap.
    /// As on a GPU, a line is a plane of one row, whose border is blended in.
    Sampler(const Texture& texture, uint32_t axes, std::function<const std::byte*(uint64_t)> bytes_at)
        : texture_(texture), axes_(std::max(axes, 2U)), bytes_at_(std::move(bytes_at)) {}

    /// Zeros outside, as tex1Dfetch gives.
    Texel at_index(std::array<int64_t, 3> index) const;
    Texel at(std::array<float, 3> place, int64_t layer) const;
    /// One channel of the four texels that filtering would take, in tld4's order.
    Texel gather(std::array<float, 3> place, int64_t layer, size_t channel) const;

private:
    /// A place along one axis, between the texel at `index` and the next.
    struct Between {
        int64_t index = 0;
        double weight = 0;
    };

    Between between(uint32_t axis, float coordinate, bool filters) const;
    /// With the texture's own edges.
    Texel at_or_beyond(std::array<int64_t, 3> index) const;
    Texel widened(const std::byte* bytes) const;

    const Texture& texture_;
    uint32_t axes_;
    std::function<const std::byte*(uint64_t)> bytes_at_;
};

/// The face of a cube that a direction points at, and the place on it, from 0 to 1.
std::pair<int64_t, std::array<float, 3>> on_cube(std::array<float, 3> direction);

uint64_t address_of_texel(const Texture& texture, std::array<int64_t, 3> index);

}  // namespace ww::sim
