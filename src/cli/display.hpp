#pragma once

#include <string>
#include <vector>

#include "analysis/analysis.hpp"
#include "base/files.hpp"
#include "cli/options.hpp"

// The command line's one way into the drawing half. A build without it has these functions say so.
namespace ww::cli {

using Runs = std::vector<const Analysis*>;

bool can_draw();
bool can_open_window();

/// Throws InputError for options that no figure could meet, so that nothing is recorded in vain.
void check_figure_options(const FigureOptions& options, const std::string& file);

void write_figure(const Runs& runs, const FigureOptions& options, const Path& file);

/// Each page is one figure's runs.
void open_window(const std::vector<Runs>& pages, size_t first_page, const FigureOptions& options);

/// The packages of the fonts that are not installed.
std::vector<std::string> fonts_to_install();

}  // namespace ww::cli
