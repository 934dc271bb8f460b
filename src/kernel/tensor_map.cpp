#include "kernel/tensor_map.hpp"

#include <algorithm>

namespace ww {
namespace {

constexpr auto kFormats =
    std::to_array<std::string_view>({"u8", "u16", "u32", "s32", "u64", "s64", "f16", "f32", "f32", "f64", "bf16"});

/// Calls `field` with each number, its first bit, its width, and what is added to the bits to give it.
void for_each_field(auto& map, auto&& field) {
    field(map.address, 0, 64, 0);
    field(map.rank, 68, 3, 1);
    field(map.format, 71, 4, 0);
    field(map.interleave, 75, 2, 0);
    field(map.swizzle, 77, 2, 0);
    field(map.fills_with_nan, 79, 1, 0);
    field(map.rounds_to_tf32, 80, 1, 0);
    field(map.l2_promotion, 81, 2, 0);
    for (uint32_t axis = 0; axis < TensorMap::kMostRank; ++axis) {
        field(map.sizes[axis], 256 + 32 * axis, 32, 1);
        field(map.steps[axis], 416 + 3 * axis, 3, 1);
        field(map.box[axis], 440 + 8 * axis, 8, 1);
    }
}

// A stride counts in 16s. Its low 32 bits have a word, and its high 4 share one with the others'.
constexpr size_t kFirstStrideWord = 3;
constexpr size_t kHighStrideWord = 7;

}  // namespace

TensorMap TensorMap::unchecked(const Words& words) {
    TensorMap map;
    for_each_field(map, [&]<class T>(T& value, uint32_t first, uint32_t width, uint32_t added) {
        const uint64_t bits = (uint64_t{words[first / 32 + 1]} << 32 | words[first / 32]) >> first % 32;
        value = static_cast<T>((bits << (64 - width) >> (64 - width)) + added);
    });
    for (size_t axis = 0; axis < map.strides.size(); ++axis)
        map.strides[axis] =
            (uint64_t{words[kHighStrideWord] >> 4 * axis & 15} << 32 | words[kFirstStrideWord + axis]) << 4;
    return map;
}

std::optional<TensorMap> TensorMap::from(const Words& words) {
    const TensorMap map = unchecked(words);
    const bool is_im2col = (words[2] & 1) != 0;
    if (is_im2col || map.interleave != 0 || map.rank > kMostRank || map.format >= kFormats.size() ||
        map.box_bytes() > kMostBoxBytes || map.box[0] * map.type().bytes() % 16 != 0)
        return std::nullopt;
    return map;
}

TensorMap::Words TensorMap::words() const {
    Words words{};
    for_each_field(*this, [&](uint64_t value, uint32_t first, uint32_t /*width*/, uint32_t added) {
        const uint64_t bits = (value - added) << first % 32;
        words[first / 32] |= static_cast<uint32_t>(bits);
        words[first / 32 + 1] |= static_cast<uint32_t>(bits >> 32);
    });
    for (size_t axis = 0; axis < strides.size(); ++axis) {
        words[kFirstStrideWord + axis] = static_cast<uint32_t>(strides[axis] >> 4);
        words[kHighStrideWord] |= static_cast<uint32_t>(strides[axis] >> 36 & 15) << 4 * axis;
    }
    return words;
}

bool TensorMap::set_data_type(uint32_t data_type) {
    constexpr auto kNumbers = std::to_array<uint32_t>({0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 8, 11, 12});
    if (data_type < kNumbers.size()) set_element_type(kNumbers[data_type]);
    return data_type < kNumbers.size();
}

void TensorMap::set_element_type(uint32_t number) {
    rounds_to_tf32 = number >= kFormats.size();
    format = (rounds_to_tf32 ? number - 4 : number) % 16;  // a tf32 is an f32, with or without ftz
}

ptx::Type TensorMap::type() const { return ptx::type_named(kFormats[format]); }

std::pair<uint32_t, uint32_t> TensorMap::inside(uint32_t axis, const Coordinates& at) const {
    const auto reaching = [&](int64_t index) {
        const int64_t distance = std::max<int64_t>(index - at[axis], 0);
        return static_cast<uint32_t>(std::min<int64_t>(ceil_div<int64_t>(distance, steps[axis]), taken(axis)));
    };
    return {reaching(0), reaching(static_cast<int64_t>(sizes[axis]))};
}

uint64_t TensorMap::box_bytes() const {
    uint64_t bytes = type().bytes();
    for (uint32_t axis = 0; axis < kMostRank; ++axis) bytes *= taken(axis);
    return bytes;
}

BulkCopy TensorMap::copy_at(const Coordinates& at, uint64_t shared) const {
    const uint32_t element = type().bytes();
    BulkCopy copy{{address}, shared, box_bytes() / element / taken(0) * pitch(), swizzle_bytes()};
    for (uint32_t axis = 0; axis < kMostRank; ++axis) {
        const auto [first, end] = inside(axis, at);
        const uint64_t stride = axis == 0 ? element : strides[axis - 1];
        copy.far.start += static_cast<uint64_t>(int64_t{at[axis]} + int64_t{first} * steps[axis]) * stride;
        if (axis == 0) {
            copy.far.row_bytes = first == end ? 0 : (uint64_t{end - first - 1} * steps[0] + 1) * element;
        } else {
            copy.far.counts[axis - 1] = end - first;
            copy.far.strides[axis - 1] = stride * steps[axis];
        }
    }
    if (copy.far.bytes() == 0) copy.far = {.start = address, .counts = {}};
    return copy;
}

}  // namespace ww
