#include "sim/isa/sampling.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/half.hpp"

namespace ww::sim {
namespace {

constexpr double kWeightSteps = 256;         ///< a GPU keeps 8 bits of a place between two texels
constexpr double kCoordinateSteps = 0x1p21;  ///< and cuts a normalized coordinate off about here

uint32_t float_bits(double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); }

int64_t modulo(int64_t value, int64_t size) { return (value % size + size) % size; }

}  // namespace

uint64_t address_of_texel(const Texture& texture, std::array<int64_t, 3> index) {
    return texture.base + static_cast<uint64_t>(index[2] * texture.size[1] + index[1]) * texture.pitch +
           static_cast<uint64_t>(index[0]) * texture.texel_bytes();
}

Texel Sampler::widened(const std::byte* bytes) const {
    Texel texel{};
    const int bits = 8 * texture_.channel_bytes;
    for (size_t channel = 0; channel < texture_.channels; ++channel) {
        uint32_t raw = 0;
        std::memcpy(&raw, bytes + channel * texture_.channel_bytes, texture_.channel_bytes);
        const bool is_signed = texture_.kind == Texture::Channels::signed_integer;
        const int64_t value = is_signed ? static_cast<int32_t>(raw << (32 - bits)) >> (32 - bits) : int64_t{raw};
        if (texture_.kind == Texture::Channels::floating) {
            texel[channel] = bits == 16 ? float_bits(widen_float(static_cast<uint16_t>(raw), kHalf)) : raw;
        } else if (texture_.normalizes_values) {
            texel[channel] = float_bits(
                std::max(static_cast<double>(value) / (std::ldexp(1, is_signed ? bits - 1 : bits) - 1), -1.0));
        } else {
            texel[channel] = static_cast<uint32_t>(value);
        }
    }
    return texel;
}

Texel Sampler::at_index(std::array<int64_t, 3> index) const {
    for (size_t axis = 0; axis < index.size(); ++axis) {
        if (index[axis] < 0 || index[axis] >= texture_.size[axis]) return {};
    }
    return widened(bytes_at_(address_of_texel(texture_, index)));
}

Texel Sampler::at_or_beyond(std::array<int64_t, 3> index) const {
    for (size_t axis = 0; axis < index.size(); ++axis) {
        using enum Texture::Edge;
        const int64_t size = texture_.size[axis];
        Texture::Edge edge = axis < axes_ ? texture_.edges[axis] : clamp;
        if (edge != border && !texture_.has_normalized_coordinates) edge = clamp;
        if (edge == border && (index[axis] < 0 || index[axis] >= size)) return texture_.border;
        if (edge == wrap) index[axis] = modulo(index[axis], size);
        if (edge == mirror)
            index[axis] = std::min(modulo(index[axis], 2 * size), modulo(-1 - index[axis], 2 * size));
        index[axis] = std::clamp<int64_t>(index[axis], 0, size - 1);
    }
    return at_index(index);
}

Sampler::Between Sampler::between(uint32_t axis, float coordinate, bool filters) const {
    constexpr double kFarthest = 0x1p40;
    const double scale = texture_.has_normalized_coordinates ? texture_.size[axis] : 1;
    const double kept = texture_.has_normalized_coordinates
                            ? std::floor(coordinate * kCoordinateSteps) / kCoordinateSteps
                            : coordinate;
    double place = std::isnan(kept) ? 0 : std::clamp(kept * scale, -kFarthest, kFarthest);
    if (filters) place = std::floor((place - 0.5) * kWeightSteps + 0.5) / kWeightSteps;
    return {static_cast<int64_t>(std::floor(place)), filters ? place - std::floor(place) : 0};
}

Texel Sampler::at(std::array<float, 3> place, int64_t layer) const {
    std::array<Between, 3> corner{{{}, {}, {layer}}};
    for (uint32_t axis = 0; axis < axes_; ++axis) corner[axis] = between(axis, place[axis], texture_.filters);
    if (!texture_.filters) return at_or_beyond({corner[0].index, corner[1].index, corner[2].index});
    std::array<double, 4> sums{};
    for (uint32_t which = 0; which < 1U << axes_; ++which) {
        std::array<int64_t, 3> index{};
        double weight = 1;
        for (size_t axis = 0; axis < index.size(); ++axis) {
            const bool is_next = (which >> axis & 1) != 0;
            index[axis] = corner[axis].index + (is_next ? 1 : 0);
            weight *= is_next ? corner[axis].weight : 1 - corner[axis].weight;
        }
        const Texel texel = weight > 0 ? at_or_beyond(index) : Texel{};
        for (size_t channel = 0; channel < sums.size(); ++channel)
            sums[channel] += weight * std::bit_cast<float>(texel[channel]);
    }
    return {float_bits(sums[0]), float_bits(sums[1]), float_bits(sums[2]), float_bits(sums[3])};
}

Texel Sampler::gather(std::array<float, 3> place, int64_t layer, size_t channel) const {
    const int64_t x = between(0, place[0], true).index;
    const int64_t y = between(1, place[1], true).index;
    const auto of = [&](int64_t right, int64_t down) {
        return at_or_beyond({x + right, y + down, layer})[channel];
    };
    return {of(0, 1), of(1, 1), of(1, 0), of(0, 0)};
}

std::pair<int64_t, std::array<float, 3>> on_cube(std::array<float, 3> direction) {
    const auto [x, y, z] = direction;
    const size_t axis =
        std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2 : (std::abs(y) >= std::abs(x) ? 1 : 0);
    const size_t face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
    const auto scaled = [&](float value) { return (value / std::abs(direction[axis]) + 1) / 2; };
    return {static_cast<int64_t>(face),
            {scaled(std::array{-z, z, x, x, x, -x}[face]), scaled(std::array{-y, -y, z, -z, -y, -y}[face]), 0}};
}

}  // namespace ww::sim
