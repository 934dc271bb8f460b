#pragma once

#include "check/examination.hpp"

// Turns what an examination saw into what a capture holds.
namespace ww::check {

using Incidents = std::vector<checks::Incident>;

/// Races, aliased arrays, overruns and stale reads. What only follows from another of them is left out.
Incidents incidents_in(const Examination::Evidence& evidence, const Atlas& atlas);

/// Whether there may be any, which is quicker to tell.
bool has_incidents(const Examination::Evidence& evidence);

}  // namespace ww::check
