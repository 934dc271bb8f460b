#pragma once

#include <algorithm>

#include "views/table.hpp"

namespace ww::viz {

/// From a position in Launch::warps.
Opening opening_at(const Launch& launch, size_t warp);

/// What a view draws: one launch, with the user's open choices settled.
struct Subject {
    /// A choice that the launch does not have is ignored.
    Subject(const Analysis& run, const ViewState& chosen, const View& shown);

    const Analysis& analysis;
    const Capture& capture;
    const Launch& launch;
    const ViewState& state;
    const View& view;  ///< the one being drawn, which within an overview is not the state's
    size_t block = 0;  ///< position in Launch::blocks
    uint32_t warp = 0;
    uint32_t thread = 0;
    const Finding* hazard = nullptr;  ///< a mistake in the kernel that this view and this block show
    bool compact = false;             ///< it shares its figure with others, or is a slide, and so has no extras
    bool is_compared = false;         ///< the figure's title is a verdict, and not its own
    double shared_extent = 0;         ///< if not 0, the length of the axis that compared launches share

    size_t warp_position() const { return block * launch.shape.warps_per_block() + warp; }
    /// Null if the block has none.
    const values::Block* block_values() const { return launch.values.find_block(launch.blocks[block].index); }
    bool lacks_values() const { return view.needs_values && block_values() == nullptr; }
    /// Whether events of any warp of the block were dropped.
    bool is_cut_short() const { return std::ranges::any_of(launch.warps_of(block), &Warp::truncated); }
    /// "block 2" or "block (2, 1)".
    Message block_name(size_t position) const;
    /// The view's own, unless there is a hazard to name.
    Message title() const;
    /// The view's picture, or why there is none.
    void draw(Scene& scene, const Rect& room) const;
    /// The visible part of an axis whose own length is `extent`.
    Span visible(double extent) const { return Span{0, std::max({extent, shared_extent, 1.0})}.part(state.across); }
};

}  // namespace ww::viz
