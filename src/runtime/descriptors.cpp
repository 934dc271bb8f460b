#include "runtime/descriptors.hpp"

#include <cstring>

#include "kernel/tensor_map.hpp"

namespace ww::runtime {

Texture texture_from(const bridge::TextureFacts& facts) {
    Texture texture{.base = reinterpret_cast<uint64_t>(facts.start),
                    .size = facts.size,
                    .pitch = facts.pitch,
                    .kind = static_cast<Texture::Channels>(facts.kind),
                    .channels = facts.channels,
                    .channel_bytes = facts.channel_bytes,
                    .is_array = facts.is_array,
                    .border = facts.border,
                    .filters = facts.filters,
                    .has_normalized_coordinates = facts.has_normalized_coordinates,
                    .normalizes_values = facts.normalizes_values};
    std::ranges::transform(facts.edges, texture.edges.begin(),
                           [](uint8_t edge) { return static_cast<Texture::Edge>(edge); });
    return texture;
}

bool encode_tensor_map(void* bytes, const bridge::TensorFacts& facts) {
    constexpr uint32_t kUnit = 16;
    constexpr uint32_t kLongestBox = 256;
    constexpr uint32_t kLongestStep = 8;
    constexpr size_t kMapBytes = 128;
    TensorMap map{.address = reinterpret_cast<uint64_t>(facts.address),
                  .rank = facts.rank,
                  .fills_with_nan = facts.fill != 0,
                  .interleave = facts.interleave,
                  .swizzle = facts.swizzle,
                  .l2_promotion = facts.promotion};
    if (bytes == nullptr || facts.sizes == nullptr || facts.box == nullptr || facts.steps == nullptr ||
        (facts.strides == nullptr && facts.rank > 1) || facts.rank - 1 >= TensorMap::kMostRank ||
        !map.set_data_type(facts.type) || map.address % kUnit != 0 || facts.interleave > 2 || facts.swizzle > 3 ||
        facts.promotion > 3 || facts.fill > (map.type().is_float() ? 1 : 0))
        return false;
    for (uint32_t axis = 0; axis < facts.rank; ++axis) {
        map.sizes[axis] = facts.sizes[axis];
        map.box[axis] = facts.box[axis];
        map.steps[axis] = facts.steps[axis];
        if (map.sizes[axis] - 1 > UINT32_MAX || map.box[axis] - 1 >= kLongestBox ||
            map.steps[axis] - 1 >= kLongestStep)
            return false;
        if (axis == 0) continue;
        map.strides[axis - 1] = facts.strides[axis - 1];
        if (map.strides[axis - 1] % kUnit != 0 || map.strides[axis - 1] >> 40 != 0) return false;
    }
    const uint32_t row = map.box[0] * map.type().bytes();
    if (row % kUnit != 0 || (map.swizzle != 0 && row > map.swizzle_bytes()) ||
        map.box_bytes() > TensorMap::kMostBoxBytes)
        return false;
    const TensorMap::Words words = map.words();
    std::memset(bytes, 0, kMapBytes);
    std::memcpy(bytes, words.data(), sizeof words);
    return true;
}

}  // namespace ww::runtime
