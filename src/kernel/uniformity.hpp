#pragma once

#include <set>
#include <string>

#include "ptx/module.hpp"

namespace ww {

/// The registers that may differ between lanes which run together. Any other has one value for them all.
std::set<std::string> varying_registers(const ptx::Function& function);

}  // namespace ww
