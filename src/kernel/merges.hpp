#pragma once

#include <map>
#include <string>

#include "capture/trace.hpp"
#include "ptx/module.hpp"

namespace ww {

/// What ptxas makes of one load or store of shared memory.
struct MergedAccess {
    Merge merge;
    float requests = 1;  ///< for each time that it is executed: 0 if it always goes with another
};

/// ptxas turns neighbouring accesses to shared memory into one of up to 16 bytes, where it can prove that to be
/// aligned. These are the ones, by position in the body. `alignments` has those of the shared variables.
std::map<size_t, MergedAccess> merged_accesses(const ptx::Function& function,
                                               const std::map<std::string, uint64_t>& alignments);

}  // namespace ww
