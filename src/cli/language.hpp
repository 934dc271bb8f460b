#pragma once

#include <span>

#include "base/catalogue.hpp"

namespace ww::cli {

/// From now on, messages are worded from the shipped catalogue. Throws Error if that is missing.
void speak(const Language& language);

/// Speaks the language that --lang names among the words of a command line, or else the locale's. That comes before
/// parsing, whose help and errors it words. Throws InputError if there is no such language.
void use_readers_language(std::span<const char* const> words);

}  // namespace ww::cli
