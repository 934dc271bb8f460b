#pragma once

#include "capture/phrases/storable.hpp"

namespace ww {

/// Memory that nothing wrote, before a launch or after it.
inline constexpr auto kContentsPhrases = std::to_array<Phrase>({
    storable("stale.memory", "a read of memory that nothing has written"),
    storable("stale.variable", "a use of a variable that nothing has set"),
    storable("stale.never-set", "no copy, memset or kernel has written any of it since it was allocated"),
    storable("stale.size-in-elements", "{function} was given {bytes} bytes, which is its length in elements"),
    storable("stale.short-copy", "{function} wrote only {bytes} of its {size} bytes"),
    storable("stale.left-out", "earlier launches or copies wrote only a part of it"),
    storable("stale.not-cleared", "shared memory is not cleared, and holds what an earlier block left"),
    storable("stale.early-return", "some threads returned before they had stored their part"),
    storable("stale.part-stored", "the block's threads stored only a part of it"),
    storable("stale.own-array", "a thread's own array is not cleared"),

    storable("unwritten.short-grid", "the grid ends before the data does"),
    storable("unwritten.repeats", "{writers} threads write only {elements} different elements"),
    storable("unwritten.overlaps", "the blocks write each other's elements"),
    storable("unwritten.unreached", "no thread comes to the store"),
    storable("unwritten.skips", "the index skips elements"),
    storable("unwritten.late-start", "the first thread starts past the first element"),
    storable("unread.short-grid", "the grid ends before the data does"),
    storable("unread.repeats", "{readers} threads read only {elements} different elements"),
    storable("unread.overlaps", "the blocks read each other's elements"),
    storable("unwritten.copied-back", "the host then copies them back"),
    storable("unwritten.short-copy", "{function} was given {bytes} bytes, which is the length in elements"),

    // What the checks of a launch left out.
    storable("gap.too-light", "that needs --probes memory"),
    storable("gap.some-blocks", "only {blocks} of {all} blocks were run"),
    storable("gap.rehearsal-budget", "only {blocks} of {all} blocks were simulated; --probes memory takes more"),
    storable("gap.no-rehearsal", "the simulator cannot run this launch"),
    storable("gap.unseen-writers", "a call or a launch that was not followed may have written global memory"),
});

}  // namespace ww
