#pragma once

#include "compile/sources.hpp"

namespace ww::compile {

/// If headers are missing, leaves them out, and with them all that `kernel` does not need. Returns their names.
std::vector<std::string> cut_out_kernel(Sources& sources, const UserFlags& user, std::string_view kernel);

}  // namespace ww::compile
