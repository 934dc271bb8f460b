#pragma once

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace ww::ptx {

/// Parses from just after a function's opening brace through its closing one, and resolves its labels.
void parse_body(Lexer& lexer, Function& function);

}  // namespace ww::ptx
