#pragma once

#include "plan/outputs.hpp"

namespace ww {

/// Compares the outputs that --expect names with their references, and adds what that shows to the capture's
/// checks. `parameters` are the arguments as they were passed, and so have the buffers' addresses.
void check_expectations(const OutputFiles& files, const Outputs& outputs, const std::vector<Bytes>& parameters,
                        Capture& capture);

}  // namespace ww
