#pragma once

#include <string>
#include <vector>

#include "capture/capture.hpp"

// The words with which every figure and report says how far it can be trusted.
namespace ww {

/// "add<<<4, 256>>>  n = 1000".
std::string launch_text(const Launch& launch);

/// "Measured on NVIDIA H200" or "Simulated, not measured: a model of NVIDIA H200".
std::string origin_text(const Capture& capture);

/// "branches probes, 1.24× the plain kernel's time".
std::string probes_text(const Capture& capture, const Launch& launch);

/// What was sampled, dropped or cut short; empty for a complete launch.
std::vector<std::string> gaps_in(const Launch& launch);

/// All three on one line.
std::string provenance(const Capture& capture, const Launch& launch);

/// "78.2 µs ± 0.3%", or "not timed".
std::string timing_text(const Timing& timing);

}  // namespace ww
