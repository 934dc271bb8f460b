#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "source/token.hpp"

namespace ww::source {

/// An `expression` is of either, and has had its comments taken out, so that // is Python's division.
enum class Language : uint8_t { cuda, python, expression };

/// Python for a .py file. The others are all lexed as C++ is.
Language language_of(std::string_view file_name);

/// Whether `byte` is part of a UTF-8 character, but not its first.
constexpr bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

/// Every token and comment, in order and in linear time. Any bytes will do: a literal that is left open ends with
/// its line, and a comment with the text.
std::vector<Token> tokenize(std::string_view text, Language language = Language::cuda);

}  // namespace ww::source
