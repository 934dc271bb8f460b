#pragma once

#include "capture/phrases/storable.hpp"

namespace ww {

/// Races, and arrays that lie over each other.
inline constexpr auto kRacePhrases = std::to_array<Phrase>({
    storable("race.plain", "nothing makes one wait for the other"),
    storable("race.next-pass", "the second comes in the next iteration, with no barrier before it"),
    storable("race.block-barrier", "__syncthreads() waits only for the threads of one block"),
    storable("race.lost-update", "each reads the old value, so one update is lost"),
    storable("race.no-fence", "a flag or a lock stands between them, but no fence"),
    storable("race.not-awaited", "the copy is asynchronous, and has not been waited for"),
    storable("race.still-multiplying", "the wgmma is asynchronous, and may still be reading"),
    storable("race.of-copy", "an asynchronous copy takes effect at any time until it is waited for"),
    storable("alias.overwritten", "{first} and {second} are both extern __shared__, so they start at one address"),
    storable("gap.race-room", "the record of accesses outgrew its room"),
});

}  // namespace ww
