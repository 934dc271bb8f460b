#pragma once

#include "target/target.hpp"

namespace ww {

/// Runs a target that is already built, on the GPU that `outline` describes, and records it and its children.
Capture record_executable(const Request& request, Capture outline);

/// The same for a Python script, which can also run in the simulator.
Capture record_script(const Request& request, Capture outline);

/// The same for an interpreter that is already running. Returns as open_spool() does.
std::vector<std::string> invite_interpreter(const Path& folder, const Request& request, Capture outline);

/// Throws Error for an executable where there is no GPU, with the command that would simulate its source.
[[noreturn]] void refuse_without_gpu(const Request& request, const Message& cause);

}  // namespace ww
