#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

// The kernels that ship with warpwatch. Each comes with its PTX, so that running it needs no toolkit.
namespace ww::gallery {

/// In alphabetical order.
std::vector<std::string> names();
/// Those that are whole programs, and so need the toolkit.
std::vector<std::string> programs();
Path program_path(const std::string& name);

Path source_path(const std::string& name);

/// The shipped PTX; nothing if the source has been edited since it was made.
std::optional<std::string> shipped_ptx(const std::string& name);

/// Likewise for what debug_build() gives, whose file has kDebugEnding in place of ".ptx".
std::optional<std::string> shipped_debug_ptx(const std::string& name);
inline constexpr const char* kDebugEnding = ".debug.ptx";

/// The registers that ptxas gave the kernel in `ptx` on that architecture, if they were noted there.
std::optional<uint32_t> noted_registers(std::string_view ptx, uint32_t architecture);

/// Compiles one kernel into the text to ship. Needs the toolkit.
std::string make_shipped_ptx(const Path& source);
std::string make_shipped_debug_ptx(const Path& source);

}  // namespace ww::gallery
