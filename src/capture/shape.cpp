#include "capture/shape.hpp"

#include <fmt/core.h>

namespace ww {
namespace {

std::string axes_text(Dim3 value, int rank, std::string_view separator) {
    std::string text = std::to_string(value.x);
    for (int axis = 1; axis < rank; ++axis) text += fmt::format("{}{}", separator, value[axis]);
    return text;
}

std::string cuda_spelling(Dim3 extent) { return (extent.rank() == 1 ? "" : "dim3") + index_text(extent, extent); }

}  // namespace

std::string to_string(Dim3 extent) { return axes_text(extent, extent.rank(), "×"); }

std::string index_text(Dim3 index, Dim3 extent) {
    const std::string text = axes_text(index, extent.rank(), ", ");
    return extent.rank() == 1 ? text : "(" + text + ")";
}

std::string to_string(const LaunchShape& shape) {
    const std::string shared = shape.dynamic_shared == 0 ? "" : fmt::format(", {}", shape.dynamic_shared);
    return fmt::format("<<<{}, {}{}>>>", cuda_spelling(shape.grid), cuda_spelling(shape.block), shared);
}

}  // namespace ww
