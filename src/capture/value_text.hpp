#pragma once

#include <optional>
#include <string>

#include "capture/values.hpp"

// Values and places in memory, written as the user's code would write them.
namespace ww::values {

/// Added to a pointer to a struct's first Part, which then stands for all of that variable.
inline constexpr uint32_t kWholeVariable = 1U << 31;

/// One scalar of an array.
struct Cell {
    uint32_t array = 0;
    int64_t element = 0;  ///< may be below 0 or past the end
    uint32_t field = 0;

    auto operator<=>(const Cell&) const = default;
};

/// The cell that holds the byte at `address`.
std::optional<Cell> cell_at(const Trace& trace, uint64_t address);
uint64_t address_of(const Trace& trace, const Cell& cell);
Scalar type_of(const Trace& trace, const Cell& cell);
bool is_inside(const Trace& trace, const Cell& cell);

/// The part of its size by which a float may differ between two correct runs, which fuse and order their operations
/// differently. It allows for a sum of a million terms, and for a few roundings of the 16-bit formats.
double rounding_of(Scalar type);

/// Its own name, or else its number in brackets.
std::string name_of(const Array& array);
/// "out[9]", "tile[2][1]", "points[3].x" or "counter".
std::string name_of(const Trace& trace, const Cell& cell);

/// With the fewest digits that give the same bits back, or else rounded to `digits` significant ones. Integers are
/// always whole. A pointer is "out + 9" or "&sum", and a reference is what it refers to.
std::string text_of(const Trace& trace, Scalar type, uint64_t bits, std::optional<int> digits = std::nullopt);

}  // namespace ww::values
