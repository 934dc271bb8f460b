#pragma once

#include <string>
#include <vector>

#include "spool/spool.hpp"

namespace ww {

/// Gets `folder` ready for a program, and returns what that needs in its environment, as NAME=VALUE.
std::vector<std::string> open_spool(const Path& folder, const Request& request, Briefing briefing,
                                    const DebugBuild& debug);

/// Runs a program to its end, with our stdin and stdout, and collects what it has recorded. `arguments` start with
/// the executable, and `briefing` has its outline and lesson. Meanwhile, a request to stop goes to the program.
Capture run_program(const Request& request, std::vector<std::string> arguments, Briefing briefing,
                    const DebugBuild& debug);

}  // namespace ww
