#pragma once

#include <string>
#include <string_view>

namespace ww::viz {

/// A line of source as a listing shows it.
std::string with_tabs_expanded(std::string_view line);

}  // namespace ww::viz
