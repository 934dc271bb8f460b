// What one warp's registers held at its matrix instructions. Like all values, these come from the second run.
#pragma once

#include <string>
#include <vector>

#include "capture/trace.hpp"

namespace ww::values {

/// One matrix, as a warp's lanes share it out.
struct Fragment {
    static constexpr size_t kLaneBits = 5;

    std::string name;  ///< "A", "B", "C" or "D"; empty for that of ldmatrix or stmatrix
    std::string type;  ///< as PTX spells it
    uint16_t rows = 0;
    uint16_t columns = 0;
    uint16_t elements = 0;  ///< in each lane; 0 if it is read from shared memory
    uint16_t per_register = 1;
    /// How many cells further, row by row, each bit of a lane's number takes an element; and then each bit of its
    /// own.
    std::vector<uint16_t> steps;
    std::string values;  ///< row by row, with a space between them

    bool operator==(const Fragment&) const = default;
    uint32_t cell_of(uint32_t lane, uint32_t element) const;
    bool is_sound() const;
};

/// The first time that a warp came to a line's matrix instruction.
struct MatrixUse {
    enum class Kind : uint8_t { load, store, product };

    Kind kind = Kind::load;
    std::string instruction;
    SourceLine line;
    uint64_t block = 0;  ///< linear index
    uint32_t warp = 0;
    std::vector<Fragment> fragments;  ///< A, B, C and D of a product, and otherwise one

    bool operator==(const MatrixUse&) const = default;
};

}  // namespace ww::values
