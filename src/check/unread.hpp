#pragma once

#include "check/gaps.hpp"

namespace ww::check {

/// The end of an input that the threads never came to, though a bound or their number says that they were meant
/// to. A sum has no gap in its output to show that. For a launch whose blocks have all been seen.
std::optional<Gap> input_left_unread(const Examination& examination, const Job& job, const Atlas& atlas);

}  // namespace ww::check
