#pragma once

#include <vector>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

// The parts of the grammar below a statement: operands and variable declarations.
namespace ww::ptx {

/// A non-negative integer literal of at most 32 bits.
uint32_t parse_count(Lexer& lexer);

/// One operand. A form that is not understood is skipped whole and comes back as Kind::other.
Operand parse_operand(Lexer& lexer);

bool starts_declaration(const Token& token);

/// One declared name with all that qualifies it, as in a parameter list.
Variable parse_variable(Lexer& lexer);

/// A declaration of one or more names, up to and including its semicolon.
std::vector<Variable> parse_declaration(Lexer& lexer);

}  // namespace ww::ptx
