#pragma once

#include <optional>

#include "kernel/sites.hpp"
#include "probe/layout.hpp"

namespace ww::probe {

/// A copy of `module` with probes in the functions that `sites` covers, good for a launch with that layout alone.
/// Each of `pinned_variables` is replaced by the memory at that address.
/// `max_registers` caps the kernel's registers. Throws Error if there are more sites than an event can number.
ptx::Module instrument(const ptx::Module& module, const SiteTable& sites, const Layout& layout,
                       std::optional<uint32_t> max_registers = std::nullopt,
                       const std::map<std::string, uint64_t>& pinned_variables = {});

}  // namespace ww::probe
