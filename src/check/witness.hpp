#pragma once

#include "capture/checks.hpp"
#include "sim/exec/observer.hpp"

namespace ww::check {

/// The linear index, in its block, of a lane's thread.
uint32_t thread_of(const sim::Group& group, uint32_t lane);

}  // namespace ww::check
