#pragma once

#include "views/panel.hpp"

// What the memory and banks views share.
namespace ww::viz {

/// The request to show: the one that the user's choices or a finding point at, and otherwise the most wasteful.
/// With `prefer_stores`, a store comes before any load. Nothing if no recorded access fits.
std::optional<AccessAt> choose_access(const Subject& subject, MemorySpace space, bool prefer_stores = false);

/// The same over the whole launch, whatever block or time is chosen.
std::optional<AccessAt> costliest_access(const Analysis& analysis, const ViewState& state, MemorySpace space);

/// Says why choose_access found nothing.
void draw_no_access(Scene& scene, const Rect& room, const Subject& subject, MemorySpace space);
std::string no_access_title(const Subject& subject, MemorySpace space);

/// One request, with what there is to say about it.
struct ShownRequest {
    ShownRequest(const Subject& shown, const AccessAt& where, MemorySpace space);

    const Subject& subject;
    AccessAt at;
    const Site& site;
    MemoryRequest request;
    RequestCost cost;
    const Region* region;

    /// Its warp and its source line, off the top of `room`.
    void draw_heading(Scene& scene, Rect& room) const;
    /// The 32 lanes across `row`. Returns the middle of each one's lower edge.
    std::array<Point, kWarpSize> draw_lanes(Scene& scene, const Rect& row) const;
};

/// A curve from a lane down to where it reads or writes.
void draw_link(Scene& scene, Point from, Point to, Color color);

/// Bytes or passes that are needed, and those that are not.
BoxStyle needed_style(const Theme& theme);
BoxStyle wasted_style(const Theme& theme);

/// A bar for each source line's accesses, in sectors or passes a request, off the bottom of `room`.
void draw_traffic_table(Scene& scene, Rect& room, const ShownRequest& shown);

}  // namespace ww::viz
