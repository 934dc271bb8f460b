#pragma once

#include <vector>

#include "kernel/sites.hpp"

namespace ww {

/// The source lines whose condition chooses between values, with no branch on that line: what is left of an `if`
/// once the compiler has turned it into a select.
std::vector<SourceLine> select_lines(const ptx::Module& module, const ptx::Function& kernel, const FileMap& files);

}  // namespace ww
