#pragma once

#include "views/parts/thread_cells.hpp"

namespace ww::viz {

/// The grid's blocks in their real arrangement, with as much of each block as there is room for.
class BlockMap {
public:
    BlockMap(const Subject& subject, const Rect& room);

    /// The side of one thread's cell before zooming.
    double thread_size() const { return thread_size_; }
    /// The height that the map takes.
    double height() const { return blocks_.bounds().bottom() - room_.y; }
    bool shows_threads() const;
    void draw(Scene& scene, const ThreadCells& cells) const;

private:
    Tiling zoomed() const;
    Tiling threads_in(const Rect& block) const;
    void draw_as_image(Scene& scene, const ThreadCells& cells, const Tiling& blocks) const;
    void draw_block(Scene& scene, const ThreadCells& cells, size_t block, const Rect& rect) const;

    const Subject& subject_;
    Rect room_;
    Tiling blocks_;
    double thread_size_;
    /// Room is left for this, so that all cards agree on showing their SM.
    std::string widest_sm_ = tr("SM {sm}", "000");
};

/// "z = 0" over each of the layers, with `prefix` if that fits, where there is a gap for it and it is `visible`.
void name_layers(Scene& scene, const Tiling& cells, uint32_t layers, std::string_view prefix, const Rect& visible);

}  // namespace ww::viz
