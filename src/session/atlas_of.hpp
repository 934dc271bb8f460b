#pragma once

#include <utility>

#include "check/atlas.hpp"
#include "session/backend.hpp"
#include "session/terms.hpp"

namespace ww::session {

/// For Checker::after. `shared` is check::shared_regions(), for a simulated launch, which may have no trace.
inline check::Atlas atlas_of(Backend& backend, const Terms& terms, const Call& call, const Launch* launch,
                             std::vector<Region> shared = {}) {
    return {{call.kernel.signature, call.parameters, terms.sources, launch},
            backend.reachable_memory(call),
            std::move(shared)};
}

}  // namespace ww::session
