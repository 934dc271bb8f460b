#pragma once

#include <functional>
#include <string>

namespace ww::compile {

/// What `make` returned when it was last called with this `key` and this toolkit; else calls it now.
std::string cached(const std::string& key, const std::function<std::string()>& make);

}  // namespace ww::compile
