#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "source/index.hpp"

namespace ww::source {

/// The lines that launch `kernel` with <<<, in order. `kernel` has no namespace or template arguments.
std::vector<uint32_t> lines_launching(const Index& index, std::string_view kernel);

/// Whether there is a kernel or a launch, which only a CUDA compiler takes.
bool uses_cuda(const Index& index);

/// Whether a call of `function` that reaches over `line` is a whole statement, so that nothing sees its result.
bool discards_result(const Index& index, uint32_t line, std::string_view function);

}  // namespace ww::source
