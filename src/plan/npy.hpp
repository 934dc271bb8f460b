#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "signature/element.hpp"

// NumPy's .npy files, read and written as flat arrays.
namespace ww {

struct NpyArray {
    ElementType type;
    std::string bytes;  ///< in C order
    std::vector<uint64_t> shape;
};

bool is_npy(std::string_view file_name);

/// Throws InputError unless the file holds little-endian numbers.
NpyArray parse_npy(std::string_view file);
NpyArray read_npy(const Path& path);

void write_npy(const Path& path, ElementType type, std::span<const std::byte> bytes);

}  // namespace ww
