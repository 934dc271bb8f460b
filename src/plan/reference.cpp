#include "plan/reference.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "capture/value_text.hpp"

namespace ww {
namespace {

/// A long double holds every 64-bit integer.
long double number_at(ElementType type, const std::byte* from) {
    if (!type.is_integer()) return type.real(from);
    uint64_t bits = 0;
    std::memcpy(&bits, from, type.bytes);
    if (type.kind == ElementType::Kind::unsigned_integer) return bits;
    return values::Scalar{values::Scalar::Kind::signed_integer, static_cast<uint8_t>(type.bytes)}.integer(bits);
}

/// With enough digits to tell it from its neighbours.
std::string exact_text(ElementType type, const std::byte* from) {
    if (type.is_integer()) return type.text(from);
    return type.bytes == 8 ? fmt::format("{}", type.real(from))
                           : fmt::format("{}", static_cast<float>(type.real(from)));
}

}  // namespace

Reference::Reference(NpyArray array, ElementType type, std::optional<Tolerance> tolerance)
    : array_(std::move(array)), type_(type) {
    // NumPy has no bfloat16, so --save writes its bits.
    if (type.kind == ElementType::Kind::brain_float &&
        array_.type == ElementType{ElementType::Kind::unsigned_integer, 2})
        array_.type.kind = type.kind;
    tolerance_ = tolerance ? *tolerance : rounding();
    if (type.is_integer()) tolerance_.relative = 0;
}

std::vector<uint64_t> Reference::extents() const {
    std::vector<uint64_t> extents = array_.shape;
    if (type_.components > 1) {
        if (extents.empty() || extents.back() != type_.components) return {};
        extents.pop_back();
    }
    return extents.size() > 1 ? extents : std::vector<uint64_t>{};
}

const std::byte* Reference::scalar(uint64_t index) const {
    return reinterpret_cast<const std::byte*>(array_.bytes.data()) + index * array_.type.bytes;
}

/// A sum that cancels is only as exact as its terms were, so the array's mean size counts too. A fixed allowance
/// would pass zeros for probabilities of 10^-6.
Tolerance Reference::rounding() const {
    if (type_.is_integer()) return {};
    const auto part_for = [](ElementType type) {
        return type.is_integer() ? 0
                                 : values::rounding_of({type.kind == ElementType::Kind::brain_float
                                                            ? values::Scalar::Kind::brain_float
                                                            : values::Scalar::Kind::floating,
                                                        static_cast<uint8_t>(type.bytes)});
    };
    const double part = std::max(part_for(type_), part_for(array_.type));
    long double mean = 0;
    for (uint64_t i = 0; i < scalars(); ++i) {
        if (const long double number = number_at(array_.type, scalar(i)); std::isfinite(number))
            mean += std::abs(number) / scalars();
    }
    return {.relative = part, .absolute = part * static_cast<double>(mean)};
}

std::optional<Mismatch> Reference::compare(std::span<const std::byte> output) const {
    Mismatch mismatch{.is_wrong = std::vector<bool>(scalars() / type_.components)};
    for (uint64_t i = 0; i < scalars(); ++i) {
        const std::byte* place = &output[i * type_.bytes];
        const long double value = number_at(type_, place);
        const long double expected = number_at(array_.type, scalar(i));
        const long double difference = std::abs(value - expected);
        if (value == expected || (std::isnan(value) && std::isnan(expected))) continue;
        if (std::isfinite(difference)) {
            if (difference <= tolerance_.absolute + tolerance_.relative * std::abs(expected)) continue;
            mismatch.largest = std::max(mismatch.largest, difference);
        }
        if (mismatch.elements == 0) {
            mismatch.first_offset = i * type_.bytes;
            mismatch.value = exact_text(type_, place);
            mismatch.expected = exact_text(array_.type, scalar(i));
        }
        mismatch.elements += mismatch.is_wrong[i / type_.components] ? 0 : 1;
        mismatch.is_wrong[i / type_.components] = true;
    }
    return mismatch.elements == 0 ? std::nullopt : std::optional(std::move(mismatch));
}

}  // namespace ww
