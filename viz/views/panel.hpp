#pragma once

#include <optional>

#include "analysis/analysis.hpp"
#include "scene/scene.hpp"
#include "views/view_state.hpp"

namespace ww::viz {

struct Subject;

/// Zooming along a time axis stops here, where single cycles are already far apart.
inline constexpr double kFewestVisibleCycles = 20;

/// What a view shows until the user chooses.
struct Opening {
    size_t block = 0;              ///< position in Launch::blocks
    std::optional<uint32_t> warp;  ///< within it
};

/// How a view plays that has no times: through numbered positions, such as steps. They count from 0.
struct Positions {
    std::optional<uint32_t> ViewState::* chosen = nullptr;  ///< it may be past the end, in compared runs
    Phrase name;                                            ///< with the position from 1, and then their count
    uint32_t (*count)(const Subject&) = nullptr;
    /// Which is on show. Without this, the view shows them all until one is chosen.
    uint32_t (*shown)(const Subject&) = nullptr;
    /// The one in another block or warp that is most like that on show. Without this, the number is kept.
    uint32_t (*carried)(const Subject& from, const Subject& to) = nullptr;
};

/// What a view does. Each file in views/panels defines one, and views/table.cpp has a row for it.
struct Panel {
    /// The finding, from the data.
    Message (*title)(const Subject&) = nullptr;
    void (*draw)(Scene&, Rect room, const Subject&) = nullptr;
    /// The length of the axis that compared runs share, if there is one.
    double (*extent)(const Subject&) = nullptr;
    /// Without one, or with no answer, the view opens on the last block in which most threads work.
    std::optional<Opening> (*opening)(const Analysis&, const ViewState&) = nullptr;
    /// For a view of one block or warp: whether playback steps to this event.
    bool (*shows)(const Site&, const Event&) = nullptr;
    const Positions* positions = nullptr;  ///< in place of `shows` and of the playhead
    /// The part of its axis that has what the title speaks of, if that is much less than all.
    std::optional<Span> (*focus)(const Subject&) = nullptr;
};

}  // namespace ww::viz
