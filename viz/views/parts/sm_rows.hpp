#pragma once

#include "views/parts/clusters.hpp"
#include "views/subject.hpp"

namespace ww::viz {

/// SMs as rows against time, each with its resident blocks stacked. Blocks open into warps where there is room.
class SmRows {
public:
    /// Shows `rows` of Schedule::sms, which may start and end part-way through a row, over `time` in nanoseconds.
    SmRows(Scene& scene, const Subject& subject, const Rect& plot, Span rows, Span time);

    /// Draws the blocks, and the SMs' names to the left of the plot.
    void draw() const;
    /// Whether there are too many blocks for each to have a bar.
    bool is_dense() const;
    /// What the colours mean.
    std::vector<LegendEntry> legend() const;
    double track_height() const { return row_height() * kFill / tracks_; }
    Rect row_rect(size_t row) const { return {plot_.x, y_(static_cast<double>(row)), plot_.width, row_height()}; }

private:
    static constexpr double kFill = 0.92;  ///< the rest of a row parts it from the next

    double row_height() const { return y_(1) - y_(0); }
    Color color_of(const Stay& stay) const {
        if (subject_.launch.shape.has_clusters() && !schedule_.in_tail(stay))
            return cluster_color(scene_.theme(), subject_.launch, stay.block);
        if (schedule_.in_tail(stay)) return scene_.theme().emphasis;
        return stay.wave % 2 == 0 ? odd_wave_ : even_wave_;
    }
    std::span<const Stay> visible(const Track& track) const {
        return stays_between(track, {x_.values.from}, {x_.values.to});
    }
    void draw_names() const;
    /// Whether an image has a line for each track, and not one for each SM.
    bool is_striped() const;
    /// Whether it sets apart the times at which an SM holds few blocks.
    bool marks_few() const { return !is_striped() && tracks_ > 2; }
    void draw_image() const;
    /// The same without looking at each block, if the schedule's sums are fine enough. Says whether they were.
    bool draw_from_sums(const Rect& rect) const;
    void draw_stay(const Stay& stay, const Rect& track) const;
    void mark_selection() const;
    void add_picking() const;

    Scene& scene_;
    const Subject& subject_;
    const Schedule& schedule_;
    Rect plot_;
    Scale x_;
    Scale y_;
    size_t first_row_;
    size_t end_row_;
    uint32_t tracks_;
    Color odd_wave_;  ///< counting from 1
    Color even_wave_;
};

/// How many waves a figure can still mark one by one.
inline constexpr size_t kMostMarkedWaves = 40;

/// Beyond this, the colours of waves blur into one.
inline constexpr size_t kMostColoredWaves = 400;

/// Whether the schedule has waves that are distinct and few enough to colour.
inline bool shows_waves(const Schedule& schedule) {
    return !schedule.starved && schedule.wave_starts.size() > 1 && schedule.wave_starts.size() <= kMostColoredWaves;
}

}  // namespace ww::viz
