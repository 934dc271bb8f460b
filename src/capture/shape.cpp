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
    const std::string cluster =
        shape.has_clusters()
            ? fmt::format(" __cluster_dims__({})", axes_text(shape.cluster, shape.cluster.rank(), ", "))
            : "";
    return fmt::format("<<<{}, {}{}>>>{}", cuda_spelling(shape.grid), cuda_spelling(shape.block), shared, cluster);
}

uint64_t LaunchShape::cluster_of(uint64_t block_index) const {
    if (!has_clusters()) return block_index;
    const Dim3 at = grid.index_of(block_index);
    return clusters().linear({at.x / cluster.x, at.y / cluster.y, at.z / cluster.z});
}

uint32_t LaunchShape::rank_of(uint64_t block_index) const {
    if (!has_clusters()) return 0;
    const Dim3 at = grid.index_of(block_index);
    return static_cast<uint32_t>(cluster.linear({at.x % cluster.x, at.y % cluster.y, at.z % cluster.z}));
}

uint64_t LaunchShape::block_at(uint64_t cluster_index, uint32_t rank) const {
    if (!has_clusters()) return cluster_index;
    const Dim3 outer = clusters().index_of(cluster_index);
    const Dim3 inner = cluster.index_of(rank);
    return grid.linear(
        {outer.x * cluster.x + inner.x, outer.y * cluster.y + inner.y, outer.z * cluster.z + inner.z});
}

}  // namespace ww
