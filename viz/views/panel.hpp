#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "analysis/stretches.hpp"
#include "scene/guides.hpp"
#include "views/view_state.hpp"

namespace ww::viz {

/// What a view draws: one launch, with the user's open choices settled.
struct Subject {
    /// A choice that the launch does not have is ignored.
    Subject(const Analysis& run, const ViewState& chosen, View view);

    const Analysis& analysis;
    const Capture& capture;
    const Launch& launch;
    const ViewState& state;
    size_t block = 0;  ///< position in Launch::blocks
    uint32_t warp = 0;
    uint32_t thread = 0;
    const Finding* hazard = nullptr;  ///< a mistake in the kernel that this view and this block show
    bool compact = false;             ///< the view shares its figure with others
    double shared_extent = 0;         ///< if not 0, the length of the axis that compared launches share

    size_t warp_position() const { return block * launch.shape.warps_per_block() + warp; }
    /// "block 2" or "block (2, 1)".
    std::string block_name(size_t position) const;
    /// Where and when a block, or one of its warps, ran.
    Pick pick_block(size_t position) const;
    static Pick pick_sm(const SmSchedule& sm);
    Pick pick_warp(size_t position, uint32_t number) const;
    /// The visible part of an axis whose own length is `extent`.
    Span visible(double extent) const { return Span{0, std::max({extent, shared_extent, 1.0})}.part(state.across); }
};

/// What each view provides.
struct Panel {
    std::string (*title)(const Subject&);  ///< the finding, from the data
    double (*extent)(const Subject&);      ///< the length of its time axis; null without one
    void (*draw)(Scene&, Rect room, const Subject&);
};

const Panel& panel_for(View view);

/// The panel's own, unless the subject has a hazard to name.
std::string title_of(const Panel& panel, const Subject& subject);

extern const Panel kOverviewPanel;
extern const Panel kGridPanel;
extern const Panel kTimelinePanel;
extern const Panel kLanesPanel;
extern const Panel kBarriersPanel;
extern const Panel kOccupancyPanel;
extern const Panel kIndexPanel;
extern const Panel kMemoryPanel;
extern const Panel kBanksPanel;
extern const Panel kChipPanel;

/// The view that an overview of one launch draws, and its subject.
View most_telling(const Analysis& analysis);
Subject inner_subject(const Subject& overview);

BoxStyle style_of(const Theme& theme, LaneState state);
std::string name_of(LaneState state);
LegendEntry legend_for(const Theme& theme, LaneState state);

/// Why the subject's block has no events at `needed` level, as advice; empty if it has them.
std::string why_no_events(const Subject& subject, ProbeLevel needed);

}  // namespace ww::viz
