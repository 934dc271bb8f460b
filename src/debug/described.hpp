#pragma once

#include "debug/info.hpp"

// What stands in for DWARF in a Python kernel's unoptimized build.
namespace ww::debug {

/// Of NumPy's "float32" and the like. It has no leaves for a type that is not a plain number.
Layout described_layout(const std::string& type, std::vector<uint64_t> extents = {});

/// Python has one for each function. None for a function that is not the user's.
std::vector<Scope> described_scopes(const Description::Twin& twin, const ptx::Function& function,
                                    const FileMap& files);

}  // namespace ww::debug
