#pragma once

namespace ww::cli {

/// The whole program. Returns its exit status: 0 done, 1 could not do it, 2 bad usage or input, 3 --fail-on;
/// or that of the user's program.
int run_command_line(int argc, const char* const* argv);

}  // namespace ww::cli
