#pragma once

#include <memory>

#include "scene/strips.hpp"
#include "views/parts/activity_colors.hpp"
#include "views/parts/folded_axis.hpp"

namespace ww::viz {

/// Draws the rows of a program's timeline, for a part of its axis. Each `row` is as wide as the plot.
class ProgramRows {
public:
    ProgramRows(Scene& scene, std::shared_ptr<const ProgramSchedule> program, const FoldedAxis& axis,
                const ActivityColors& colors, Scale x)
        : scene_(scene), program_(std::move(program)), axis_(axis), colors_(colors), x_(x) {}

    Span pixels_of(Nanoseconds start, Nanoseconds end) const {
        return {x_(axis_.place_of(start)), x_(axis_.place_of(end))};
    }

    /// With `chosen` outlined, which may be null.
    void draw_activities(const Rect& row, const ProgramSchedule::Row& activities, const Activity* chosen) const;
    /// From when each was asked for to its start. Says whether any could be seen.
    bool draw_queueing(const Rect& row, const ProgramSchedule::Row& activities) const;
    /// `part` selects among the SMs. Their names go to the left. Says whether any launch's blocks are unknown.
    bool draw_sms(const Rect& plot, Span part) const;

private:
    void draw_blocks(const Rect& row, const ProgramSchedule::Sm& sm) const;
    /// One row of pixels, for that part of the SM's height.
    void add_layer(StripImage& strip, const ProgramSchedule::Sm& sm, Span part) const;
    bool draw_unrecorded(const Rect& plot) const;

    Scene& scene_;
    std::shared_ptr<const ProgramSchedule> program_;
    const FoldedAxis& axis_;
    const ActivityColors& colors_;
    Scale x_;
};

}  // namespace ww::viz
