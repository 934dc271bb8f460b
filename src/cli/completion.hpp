#pragma once

#include <map>
#include <string>
#include <vector>

namespace ww::cli {

/// By command and option, what help calls the option's value; empty for a flag. "" is the command before any.
using Grammar = std::map<std::string, std::map<std::string, std::string>>;

Grammar command_grammar();

/// What the last of `words`, which follow the program's name, may become. With none, a shell offers file names.
std::vector<std::string> completions(const Grammar& grammar, const std::vector<std::string>& words);

}  // namespace ww::cli
