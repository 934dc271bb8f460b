#pragma once

#include <set>

#include "sim/program/program.hpp"

namespace ww::sim {

/// How long the values in a routine's registers matter.
struct Lifetimes {
    explicit Lifetimes(const Routine& routine);

    /// Whether only the run that writes it reads it, so that what other lanes have there can be overwritten.
    bool is_fleeting(Slot slot) const { return !lasting.contains(slot.offset); }

    // Offsets in the frame.
    std::set<uint32_t> lasting;
    std::set<uint32_t> changing;  ///< all but the constants
    /// Those that may be read before they are written. In a frame that is used again, no others need be set back.
    std::vector<Slot> inherited;
};

}  // namespace ww::sim
