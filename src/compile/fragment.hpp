#pragma once

#include "base/message.hpp"
#include "compile/sources.hpp"

namespace ww::compile {

/// What a piece of code from a tutorial lacks: the kernel around a body, the code that "..." stands for, or a
/// constant. Empty if the compiler's `output` points at none of those.
Message what_is_missing(const Source& file, std::string_view output);

}  // namespace ww::compile
