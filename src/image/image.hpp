#pragma once

#include <vector>

#include "image/cubin.hpp"

// What a program hands to the driver as a module: a fat binary, a cubin or PTX.
namespace ww::image {

/// The image at `start`, which may be behind nvcc's wrapper. One that was linked is followed by its parts.
std::vector<std::string_view> images_at(const void* start);

/// False if it surely has no PTX, which is quick to tell.
bool may_have_ptx(std::string_view image);

/// The PTX of the very code that a GPU of that architecture runs from it; empty if there is none. PTX for an older
/// GPU will not do where there is machine code for this one, since `__CUDA_ARCH__` may have made them differ.
/// Throws Error if the image is damaged.
std::string ptx_for(std::string_view image, uint32_t architecture, const IsOwnFile& is_own);

/// The images that nvcc has put in an executable.
std::vector<std::string_view> images_in_executable(std::string_view bytes);

}  // namespace ww::image
