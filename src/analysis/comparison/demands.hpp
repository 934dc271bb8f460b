#pragma once

#include "analysis/comparison/reasons.hpp"

namespace ww {

/// The resource that holds the slower run back and that the faster one needs enough less of, if there is one. Both
/// must have limits.
std::optional<Resource> relieved_resource(const Analysis& slow, const Analysis& fast);

/// What makes one run ask more of `resource` than the other. Its sentences go from `a` to `b`.
Reason reason_from_demands(const Analysis& a, const Analysis& b, Resource resource);

/// For runs that no one resource tells apart: idle SMs, the work of each thread, or the count of instructions.
std::optional<Reason> reason_from_shapes(const Analysis& a, const Analysis& b, double ratio);

/// Sectors or passes per request, with the finding of the run that needs more if it has one.
Reason reason_from_waste(const Analysis& a, const Analysis& b, MemorySpace space);

}  // namespace ww
