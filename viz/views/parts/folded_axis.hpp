#pragma once

#include "analysis/program_schedule.hpp"
#include "scene/scene.hpp"

namespace ww::viz {

/// A program's time, with the few idle gaps that would dwarf its work drawn short.
class FoldedAxis {
public:
    explicit FoldedAxis(const ProgramSchedule& program);

    double length() const { return place_of(end_); }
    /// In nanoseconds of the parts that are not folded.
    double place_of(Nanoseconds time) const;
    /// Whether that part of it is to scale.
    bool is_straight(Span places) const;
    /// Ticks and a caption under `plot`.
    void draw(Scene& scene, const Rect& plot, Span places, const std::string& caption) const;
    /// Over what has been drawn in it.
    void mark_folds(Scene& scene, const Rect& plot, Span places) const;

private:
    Nanoseconds end_;
    std::vector<Overlap::Period> folds_;  ///< in time order
    double fold_length_ = 0;
};

}  // namespace ww::viz
