#pragma once

#include <string>

namespace ww::cli {

/// What this machine has, and how to get what it lacks.
std::string doctor_report();

}  // namespace ww::cli
