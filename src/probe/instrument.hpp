#pragma once

#include <optional>

#include "kernel/sites.hpp"

namespace ww::probe {

/// A copy of `module` with probes in the functions that `sites` covers. `max_registers` caps the kernel's
/// registers. Throws Error if `level` needs more sites than an event can number.
ptx::Module instrument(const ptx::Module& module, const SiteTable& sites, ProbeLevel level,
                       std::optional<uint32_t> max_registers = std::nullopt);

}  // namespace ww::probe
