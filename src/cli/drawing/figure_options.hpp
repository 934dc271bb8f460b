#pragma once

#include "cli/display.hpp"
#include "views/figure.hpp"

// What the figure options mean. Everything here throws InputError, naming the option.
namespace ww::cli {

/// The size, the theme and whether its background is left out.
viz::Canvas canvas_from(const FigureOptions& options);

/// One view, or those of a list or of "all".
std::vector<ViewId> views_from(const FigureOptions& options);

/// With no runs, only what can be checked without them.
viz::ViewState state_for(const Runs& runs, const FigureOptions& options, ViewId view);

/// The same for a figure that does not play, which closes in on its event unless a time was chosen.
viz::ViewState still_for(const Runs& runs, const FigureOptions& options, ViewId view);

/// Each frame of an animation. `usual` is how many there are unless --frames says.
std::vector<viz::ViewState> frames_for(const Runs& runs, const FigureOptions& options, viz::ViewState state,
                                       size_t usual);

/// How long a GIF plays.
double seconds_from(const FigureOptions& options);

/// Applies --time to the program view, whose axis may be folded.
void choose_program_time(const Capture& capture, const FigureOptions& options, viz::ViewState& state);

}  // namespace ww::cli
