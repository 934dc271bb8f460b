#pragma once

#include "check/examination.hpp"
#include "sim/exec/context.hpp"

namespace ww::check {

/// The fault's own words, and after them why it came about, where that can be seen.
Message explain(const sim::ThreadFault& fault, const Examination& examination, const Job& job, const Atlas& atlas);

}  // namespace ww::check
