#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "analysis/sweep.hpp"
#include "base/files.hpp"
#include "cli/options.hpp"
#include "course/course.hpp"

// The command line's one way into the drawing half. A build without it has these functions say so.
namespace ww::cli {

using Runs = std::vector<const Analysis*>;

bool can_draw();
bool can_open_window();

/// What --view takes, in the order of `all`. Empty in a build without graphics.
std::vector<std::string> view_names();

/// Throws InputError for options that no figure could meet, so that nothing is recorded in vain.
void check_figure_options(const FigureOptions& options, const std::string& file);

/// Several views or frames make the pages of a PDF, the frames of a GIF, or otherwise a file each.
void write_figure(const Runs& runs, const FigureOptions& options, const Path& file);
/// For a capture with no recorded launch: the overview of its mistake, or else its timeline, if either view is
/// wanted. Says whether it did.
bool write_without_launch(const Capture& capture, const FigureOptions& options, const Path& file);
void write_chart(const Sweep& sweep, const FigureOptions& options, const Path& file);
/// A PDF: for each lesson its question, and then the figures of its commands.
void write_deck(const course::Course& course, const FigureOptions& options, const Path& file);

/// A capture's launches, or the one that is being compared, and what would make them again.
struct WindowRun {
    Request request;
    const Capture* capture = nullptr;
    Runs launches;
    bool is_capture = false;  ///< the target is one, whatever it is called
};

/// Opens on launch number `launch` of one run, on several runs compared, or with none on a gallery kernel.
void open_window(const std::vector<WindowRun>& runs, size_t launch, const FigureOptions& options);

/// The packages of the fonts that are not installed.
std::vector<std::string> fonts_to_install();

}  // namespace ww::cli
