// How the matrix instructions spread a matrix over a warp's registers. The manual leaves wmma's ways open, and
// these are an H100's.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "ptx/instruction.hpp"

namespace ww::ptx {

inline constexpr uint32_t kFragmentLanes = 32;

struct Cell {
    uint16_t row = 0;
    uint16_t column = 0;

    bool operator==(const Cell&) const = default;
};

/// One matrix in one warp. Each bit of a lane's number, and of an element's, moves the cell by a step of its own.
struct Fragment {
    uint16_t rows = 0;
    uint16_t columns = 0;
    Type type;
    uint32_t elements = 0;  ///< in each lane, lowest bits first. wmma holds some f16 matrices more than once
    std::array<Cell, 5> lane_steps{};
    std::vector<Cell> element_steps;

    Cell cell_of(uint32_t lane, uint32_t element) const;
    uint32_t per_register() const { return type.bits < 32 ? 32U / type.bits : 1; }
    uint32_t registers() const { return elements / per_register(); }
};

/// d = a × b + c, in one warp. Of a wgmma, that is 16 of its 64 rows, and b is never in registers.
struct Product {
    Fragment a;
    Fragment b;
    Fragment c;
    Fragment d;
    /// mma.m8n8k4 of f16 makes four products. They lie one under another, and in b side by side.
    uint32_t count = 1;
};

/// Of mma, wmma.mma and wgmma.mma_async. Nothing for a sparse or scaled form, or one that no GPU has.
std::optional<Product> product_of(const Instruction& instruction);

/// What ldmatrix, stmatrix, wmma.load or wmma.store moves. The first two have their matrices one under another.
std::optional<Fragment> fragment_of(const Instruction& instruction);

/// One access that a GPU makes for such an instruction. Memory holds the matrix as lines: rows, or columns.
struct Piece {
    uint8_t bytes = 0;
    uint32_t lanes = kFragmentLanes;  ///< the first so many take part
    bool is_rows = false;             ///< each lane names 16 bytes, which are dealt out among all
    std::array<uint16_t, kFragmentLanes> line{};
    std::array<uint16_t, kFragmentLanes> byte{};  ///< in its line
};

/// None if fragment_of() gives nothing.
std::vector<Piece> pieces_of(const Instruction& instruction);

/// The line, and the first byte in it, of the memory that holds a cell.
std::pair<uint32_t, uint32_t> place_of(const Instruction& instruction, const Fragment& fragment, Cell cell);

/// The stride of a wmma.load or wmma.store, in elements. It is a constant if the instruction gives none.
Operand stride_of(const Instruction& instruction, const Fragment& fragment);

}  // namespace ww::ptx
