#pragma once

#include <string>

#include "analysis/comparison.hpp"
#include "cli/display.hpp"

namespace ww::cli {

std::string report_text(const Runs& launches);
std::string report_json(const Runs& launches);

std::string comparison_text(const Runs& runs);
std::string comparison_json(const Runs& runs);

}  // namespace ww::cli
