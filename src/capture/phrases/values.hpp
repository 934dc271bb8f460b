#pragma once

#include "capture/phrases/storable.hpp"

namespace ww {

/// How values were recorded, or why they were not.
inline constexpr auto kValuePhrases = std::to_array<Phrase>({
    // Why there are none.
    storable("values.off", "--values off left them out"),
    storable("values.no-such-blocks", "--values names none of this launch's blocks, of which the last is {last}"),
    storable("values.library-kernel", "the kernel is a library's. --values 0 insists"),
    storable("values.spent",
             "earlier launches used up the room and the time for them. Choose a kernel with --kernel"),
    storable("values.cannot-replay", "the second run could not be made ({cause})"),
    storable("values.unsupported", "they come from the simulator, which cannot run “{instruction}”"),
    storable("values.blocks-not-recorded", "the blocks that have them were not recorded. Try --whole"),
    storable("values.no-room", "this machine has no room for a copy of the kernel's memory"),

    // Why there are no variables.
    storable("values.no-variables", "only memory has values, because {cause}"),
    storable("values.plain-ptx", "the PTX has no debug information, which nvcc -G adds"),
    storable("values.no-debug-build", "the unoptimized build failed ({cause})"),
    storable("values.not-in-debug-build", "the unoptimized build lacks this kernel"),
    storable("values.bad-debug-information", "the debug information cannot be read ({cause})"),

    // What may mislead.
    storable("values.in-registers",
             "the compiler keeps {variables} in registers, where an assignment may be missing"),
    storable("values.clocks", "the kernel reads a clock or its SM's number, and those are not the launch's"),
    storable("values.others-not-run", "the kernel's blocks meet in memory, and only those with values ran"),
    storable_n("values.blocks-left-out", "{count} block that --values names was left out, to bound memory",
               "{count} blocks that --values names were left out, to bound memory"),

    // Why a block did not finish.
    storable("values.too-long", "it was stopped after {instructions} instructions. --values {block} allows more"),
    storable("values.far-too-long", "it was stopped after {instructions} instructions"),
    storable("values.waiting", "it kept waiting, perhaps for a block that has no values, and so did not run"),
    storable("values.interrupted", "it was interrupted"),
    storable("values.timed-out", "it was stopped after {seconds} s. Raise --timeout"),
    storable("values.faulted", "the second run failed: {cause}"),

    storable(
        "values.differ",
        "{differing} of the {written} values that the second run wrote are not what the launch left: {cell} is "
        "{replayed}, and not {actual}. The result depends on the order of threads, on memory that nothing "
        "wrote, or on rounding."),
});

}  // namespace ww
