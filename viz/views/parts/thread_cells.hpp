#pragma once

#include "views/parts/thread_facts.hpp"
#include "views/parts/tiling.hpp"
#include "views/subject.hpp"

namespace ww::viz {

/// What ThreadCells::draw_warps takes above its rows, and below them if some lanes have no thread.
inline constexpr double kLaneNumbersHeight = 26;
inline constexpr double kIdleNoteHeight = 40;

/// Draws the threads of a launch as coloured, numbered cells: in their block's shape, or by warp and lane.
class ThreadCells {
public:
    ThreadCells(Scene& scene, const Subject& subject, ColorBy color);

    /// How a block's threads are arranged in `room`. A 1D block wraps where its warps do.
    static Tiling tile_block(const LaunchShape& shape, const Rect& room, double tallest);

    /// It shows the playhead and a selected SM too.
    Color color_of(size_t block, uint32_t warp) const;
    /// color_of a block's first warp, quickly enough for half a million of them in a frame.
    uint32_t pixel_of(size_t block) const {
        return subject_.state.playhead || subject_.state.sm ? color_of(block, 0).pixel()
                                                            : pixels_[shade_of(block, 0)];
    }

    /// Only the cells that lie in `visible` are drawn.
    void draw_block(size_t block, const Tiling& cells, const Rect& visible) const;
    /// The subject's block as rows of 32 lanes, off the top of `room`. Rows are at most `tallest` high.
    /// With `every_block`, which is for blocks of one warp, there is a row for each block instead.
    void draw_warps(Rect& room, double tallest, bool every_block = false) const;
    /// Without `has_warps`, it speaks of none.
    void draw_key(Rect room, bool has_warps = true) const;

private:
    /// A place in `shades_`.
    size_t shade_of(size_t block, uint32_t warp) const {
        if (color_ == ColorBy::warp) return warp % shades_.size();
        const double place =
            color_ == ColorBy::sm ? 1 : subject_.launch.warps[block * warps_per_block_ + warp].start.real();
        return std::min(static_cast<size_t>(place * scale_by_sm_[subject_.launch.blocks[block].sm]),
                        shades_.size() - 1);
    }
    void label_thread(size_t block, uint32_t thread, const Rect& cell, const std::string& text, Color ink) const;
    void draw_thread(size_t block, uint32_t thread, const Rect& cell, const std::string& text,
                     const Rect& visible) const;

    Scene& scene_;
    const Subject& subject_;
    ColorBy color_;
    size_t warps_per_block_;
    mutable ThreadLabels labels_;
    std::vector<Color> shades_;
    std::vector<uint32_t> pixels_;
    std::vector<double> scale_by_sm_;  ///< that SM's shade, or the shades in one of its cycles
};

}  // namespace ww::viz
