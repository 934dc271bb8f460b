#pragma once

#include <optional>
#include <span>
#include <vector>

#include "plan/npy.hpp"
#include "request/tolerance.hpp"

namespace ww {

/// How an output differs from its reference.
struct Mismatch {
    std::vector<bool> is_wrong;  ///< by element
    uint64_t elements = 0;       ///< that are
    uint64_t first_offset = 0;   ///< in bytes, of the first scalar that is
    std::string value;           ///< of that scalar
    std::string expected;
    long double largest = 0;  ///< of the differences between numbers
};

/// What a buffer should hold. Numbers are compared by value, so the two types need not be the same.
class Reference {
public:
    /// For a buffer of that type. With no tolerance, floats may differ by rounding and integers not at all.
    Reference(NpyArray array, ElementType type, std::optional<Tolerance> tolerance);

    uint64_t scalars() const { return array_.bytes.size() / array_.type.bytes; }
    /// Of the buffer's elements, outermost first, if the file has several axes.
    std::vector<uint64_t> extents() const;

    /// `output` has as many scalars. Nothing if they all agree; a NaN agrees only with a NaN.
    std::optional<Mismatch> compare(std::span<const std::byte> output) const;

private:
    const std::byte* scalar(uint64_t index) const;
    Tolerance rounding() const;

    NpyArray array_;
    ElementType type_;
    Tolerance tolerance_;
};

}  // namespace ww
