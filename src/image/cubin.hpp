#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace ww::image {

/// Whether a source file is the user's, and not a library's.
using IsOwnFile = std::function<bool(const std::string& path)>;

/// Whether it was built with line information, and so has its PTX inside.
bool cubin_has_ptx(std::string_view cubin);

/// That PTX, whose .file and .loc lines ptxas has blanked, with them worked out again. Inlined code is given the
/// innermost line that is the user's. Empty if there is none.
std::string ptx_in_cubin(std::string_view cubin, const IsOwnFile& is_own);

}  // namespace ww::image
