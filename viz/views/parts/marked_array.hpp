#pragma once

#include <vector>

#include "capture/checks.hpp"
#include "scene/scene.hpp"

namespace ww::viz {

/// Elements from `first` up to `end`.
struct ElementRange {
    int64_t first = 0;
    int64_t end = 0;

    int64_t size() const { return end - first; }
};

/// An incident's memory, element by element. The incident must outlive it.
class MarkedArray {
public:
    /// A sample of a map shows the last of these that it has.
    enum class Look : uint8_t { plain, not_kept, marked, outside };

    /// With `columns` of 0, it has no rows.
    MarkedArray(const checks::Incident& about, int64_t columns);

    const checks::Incident& incident;

    int64_t size() const { return static_cast<int64_t>(incident.memory.elements()); }
    int64_t columns() const { return columns_; }
    const std::vector<ElementRange>& marked() const { return marked_; }
    int64_t element_at(uint64_t offset) const;
    Look look_of(ElementRange elements) const;
    /// How many of them are marked.
    int64_t marked_among(ElementRange elements) const;
    /// "out[9]" or "tile[2][1]".
    std::string name_of(int64_t element) const;

    /// The parts to magnify, of `cells` elements together: around the witnesses, and where the marks begin.
    std::vector<ElementRange> windows(int64_t cells) const;

    BoxStyle style_of(const Theme& theme, Look look) const;
    /// For the looks that it has.
    std::vector<LegendEntry> legend(const Theme& theme) const;

private:
    int64_t columns_;
    std::vector<ElementRange> marked_;
    std::vector<int64_t> marked_before_;  ///< each of those
    int64_t kept_;                        ///< the element from which the incident does not say what is marked
};

/// The whole array as a bar, or as a matrix, with a frame round each window. Returns where the windows went.
std::vector<Rect> draw_array_map(Scene& scene, Rect room, const MarkedArray& array,
                                 const std::vector<ElementRange>& windows);

}  // namespace ww::viz
