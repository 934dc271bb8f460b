// The arithmetic of an H100's tensor cores, on whole matrices.
#pragma once

#include <vector>

#include "sim/program/op.hpp"

namespace ww::sim {

/// Row by row. Each element has its own bits, and no others.
struct Matrix {
    uint32_t rows = 0;
    uint32_t columns = 0;
    Type type;
    std::vector<uint64_t> elements;

    void reset(uint32_t new_rows, uint32_t new_columns, Type new_type) {
        rows = new_rows;
        columns = new_columns;
        type = new_type;
        elements.resize(size_t{rows} * columns);
    }
    uint64_t& at(uint32_t row, uint32_t column) { return elements[size_t{row} * columns + column]; }
    uint64_t at(uint32_t row, uint32_t column) const { return elements[size_t{row} * columns + column]; }
};

/// Makes `c` into a × b + c, of the type `result`, as `op` would. Its columns are a multiple of 8.
void multiply_add(const Op& op, const Matrix& a, const Matrix& b, Matrix& c, Type result);

}  // namespace ww::sim
