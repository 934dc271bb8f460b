#pragma once

#include "views/panel.hpp"
#include "views/tiling.hpp"

namespace ww::viz {

/// Draws the threads of a launch as coloured, numbered cells: in their block's shape, or by warp and lane.
class ThreadCells {
public:
    ThreadCells(Scene& scene, const Subject& subject, ColorBy color)
        : scene_(scene), subject_(subject), color_(color) {}

    /// How a block's threads are arranged in `room`. A 1D block wraps where its warps do.
    static Tiling tile_block(const LaunchShape& shape, const Rect& room, double tallest);

    Color color_of(size_t block, uint32_t warp) const;
    /// Only the cells that lie in `visible` are drawn.
    void draw_block(size_t block, const Tiling& cells, const Rect& visible) const;
    /// The subject's block as rows of 32 lanes, off the top of `room`. Rows are at most `tallest` high.
    /// With `every_block`, which is for blocks of one warp, there is a row for each block instead.
    void draw_warps(Rect& room, double tallest, bool every_block = false) const;
    void draw_key(Rect room) const;

private:
    void draw_thread(size_t block, uint32_t thread, const Rect& cell, const std::string& text,
                     const Rect& visible) const;

    Scene& scene_;
    const Subject& subject_;
    ColorBy color_;
};

/// The record that a thread wrote, or if its block was not sampled, what the launch's shape implies.
Thread thread_facts(const Launch& launch, size_t block, uint32_t thread);

Pick pick_thread(const Subject& subject, size_t block, uint32_t thread);

}  // namespace ww::viz
