#pragma once

#include <span>
#include <string>
#include <vector>

#include "views/panel.hpp"

namespace ww::viz {

/// What a view is of, and so whose life its playback runs through.
enum class Scope { launch, block, warp };

/// What its width measures. With either time, Panel::extent is that axis's length.
enum class Clock { none, nanoseconds, cycles };

/// A row of the table of views.
struct View {
    ViewId id;
    Phrase label;          ///< in the window
    std::string_view key;  ///< that turns to it there, as SDL names it
    const Panel* panel = nullptr;
    Scope scope = Scope::launch;
    Clock clock = Clock::none;
    bool needs_events = false;    ///< it has nothing to show of a block whose events were not sampled
    bool needs_values = false;    ///< or of one that has no values, when only its `opening` is ever called
    bool adds_values = false;     ///< it shows values, where there are any, beside what the launch recorded
    bool has_own_legend = false;  ///< its legend holds numbers of one run, so compared runs cannot share one
    bool has_sm_rows = false;     ///< ViewState::down selects among SMs
    bool has_listing = false;     ///< of its own, so --code adds none
};

/// In the order of the window's tabs and of `--view all`.
std::span<const View> all_views();
std::vector<std::string> view_names();

/// Null if there is none.
const View* find_view(ViewId id);
const View* view_for_key(std::string_view key);
/// For an id that is known to be in the table. Throws std::out_of_range for another.
const View& view_of(ViewId id);
/// After the last comes the first.
const View& view_after(ViewId id);

}  // namespace ww::viz
