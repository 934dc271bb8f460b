#pragma once

#include "runtime/host_checks.hpp"

namespace ww::runtime {

/// Tells `host` of a segmentation fault, which then ends the program as it would have. A program with a handler of
/// its own is left alone.
void watch_for_crash(HostChecks& host);

}  // namespace ww::runtime
