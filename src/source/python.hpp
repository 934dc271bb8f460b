#pragma once

#include <map>
#include <string>

#include "source/index.hpp"

// Python's statements, for the readers of C++'s.
namespace ww::source {

/// Those of the logical line that `line` is part of, with a semicolon after each. `a, b = c, d` becomes two, and
/// `m[i, j]` becomes `m[i][j]`. Of an `if` or a `while` only the condition is left, and of a `for` nothing.
std::string python_statements_on(const Index& index, uint32_t line);

/// The names that the top level of the file assigns, each with its value's text, or with none if it has two.
void add_python_constants(const Index& index, std::map<std::string, std::string>& initializers);

}  // namespace ww::source
