#pragma once

#include "plan/plan.hpp"
#include "session/call.hpp"

namespace ww {

/// Like make_plan(), but what is left to a guess is tried first, on a few simulated blocks: the block must suit the
/// kernel's shared arrays, and each buffer is as long as the kernel means it to be. A length is never stretched
/// just to cover an overrun.
Plan fit_plan(const Request& request, const Header& header, const session::Kernel& kernel,
              const std::vector<SourceFile>& sources, const Device& device);

}  // namespace ww
