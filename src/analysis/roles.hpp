#pragma once

#include "analysis/hand_offs.hpp"

namespace ww {

/// The warps of a block that wait at the same places.
struct Role {
    /// By what they were seen to do with shared memory. Only a block with both kinds has either.
    enum class Kind : uint8_t { other, producer, consumer };

    LaneMask warps = 0;  ///< a bit for each
    Kind kind = Kind::other;
    Cycles life;  ///< added up, as is the next
    std::array<Cycles, kAwaitedKinds> waits{};
    /// Of the waits for warps, by the position of the role that ended them.
    std::vector<Cycles> waits_for_role;
};

/// In the order of their first warps. Barriers of the whole block count for nothing here.
std::vector<Role> roles_in(const Launch& launch, size_t block, const std::vector<HandOff>& hand_offs);

/// "warp 3" or "warps 0–3, 8".
Message warps_in(LaneMask warps);

}  // namespace ww
