#pragma once

#include <memory>
#include <set>

#include "analysis/tiles.hpp"
#include "views/subject.hpp"

// What the index view's pictures have in common.
namespace ww::viz {

/// Where several elements share a pixel, a later one wins.
enum class Mark : uint8_t { nothing, unknown, turned_away, owned, unused, shared, overrun };

struct MarkedElement {
    Mark mark = Mark::nothing;
    std::optional<Touch> by;  ///< the first thread that came to it
};

struct IndexPicture {
    Subject subject;  ///< whose block and thread are the ones to show
    std::shared_ptr<const IndexMap> map;
    /// Those that have been drawn, for the legend. Copies share it.
    std::shared_ptr<std::set<Mark>> marks = std::make_shared<std::set<Mark>>();

    uint32_t block() const { return static_cast<uint32_t>(subject.block); }
    std::span<const Touch> of_block() const { return map->touches_of(block()); }
    std::span<const Touch> of_warp() const;
    std::span<const Touch> of_thread() const {
        return map->touches_of(block(), subject.thread, subject.thread + 1);
    }
    /// Whether every thread that uses an element is among the map's touches.
    bool knows_every_thread() const;
    /// Whether each thread has several elements of a flat buffer to itself, as in Triton. The block's cells then go
    /// by warps and lanes.
    bool is_by_warp() const;

    MarkedElement at(IndexMap::Place place) const;
    /// `shade` is for an element that has one owner.
    BoxStyle style_of(const Theme& theme, Mark mark, Color shade) const;
    /// Its block's shade, faint before the playhead comes to it or while another is selected.
    Color shade_of(const Theme& theme, const Touch& touch) const;
    Pick pick(IndexMap::Place place) const;
    /// "written by several threads".
    std::string meaning_of(Mark mark) const;
    /// The buffer's size, and how its shape is known: at length, and then more briefly.
    std::vector<std::string> size_remarks() const;
    /// The same for an array that is no matrix.
    std::vector<std::string> length_remarks() const;
};

/// An index in as little room as may be: "5" or "5,2".
std::string compact_index(Dim3 extent, uint64_t linear);

/// The outline of the thread, the warp or the block that the figure follows.
void draw_focus(Scene& scene, const Rect& rect);

}  // namespace ww::viz
