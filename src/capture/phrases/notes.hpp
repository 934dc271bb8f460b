#pragma once

#include "capture/phrases/storable.hpp"

namespace ww {

/// How a launch was recorded, or why it was not.
inline constexpr auto kNotePhrases = std::to_array<Phrase>({
    // How it was recorded.
    storable("note.as-written",
             "compiled as written, without optimization: its times are not those of a normal build"),
    storable("note.registers-assumed", "without ptxas to count them, {registers} registers per thread are assumed"),
    storable("note.run-once", "run once, cold and with probes, because {reason}"),
    storable("once.prints", "it prints"),
    storable("once.allocates", "the program's kernels allocate memory"),
    storable("once.host-threads", "the program has several host threads"),
    storable("once.much-memory", "the program has too much memory to save and restore"),
    storable("once.unsaved-memory",
             "it may write to memory that warpwatch did not see allocated, or that another process could see"),
    storable("once.unknown-address", "warpwatch cannot tell which memory it writes to"),
    storable("once.stored-pointers",
             "it writes through pointers that it reads, and some may lead to memory that warpwatch cannot restore"),
    storable(
        "once.unsearched",
        "it writes through pointers that it reads, and the program has over {size} of memory to look for them in"),
    storable("once.handles", "it writes to a surface or through a tensor map"),
    storable("once.unknown-effect", "warpwatch does not know all that {name} can change"),
    storable("once.other-gpus", "the program uses several GPUs"),
    storable("note.timed-by-others",
             "its time without probes is that of later launches like it, since it could not be repeated"),
    storable("note.overlapped", "run once, with probes and beside the program's other work, as --overlap asks"),
    storable("note.shared-gpu",
             "it shares the GPU with other launches, which moves its blocks; its time is what it would take alone"),
    storable("note.no-lines",
             "{kernel} was built without line information, so nothing can point at its source. nvcc adds it with "
             "-lineinfo"),
    storable("note.no-source",
             "{kernel} was built from {file}, which is not there. -I can name the folder that has it"),
    storable("note.newer-source",
             "{file} has changed since {kernel} was built, so its lines may be wrong. Build it again"),
    storable("workload.overlapped", "--overlap leaves no time for the model"),
    storable("values.overlapped", "--overlap leaves no time for a second run"),
    storable("values.attached", "warpwatch did not compile the kernel, so it has no debug build to take them from"),
    storable("gap.overlapped", "--overlap leaves no time for checks"),
    storable("gap.attached", "the host's code is followed only in a program that warpwatch builds"),
    storable("gap.pooled", "only whole allocations are known, and an allocator may put many arrays in one"),

    storable("guess.block", "the block is {block} (--block changes it)"),
    storable("guess.lengths", "{names} have {length} elements (--arg '{name}=[LENGTH]' changes one)"),
    storable("guess.length", "{name} has {length} elements (--arg '{name}=[LENGTH]' changes it)"),

    // What the probes gave up.
    storable(
        "probes.held",
        "probes wanted {wanted} registers per thread (the plain kernel has {plain}) and were held to {held} to "
        "keep {blocks} on an SM"),
    storable(
        "probes.held-and-spilled",
        "probes wanted {wanted} registers per thread (the plain kernel has {plain}) and were held to {held} to "
        "keep {blocks} on an SM; {bytes} bytes per thread spill to memory"),
    storable("probes.occupancy", "with probes an SM holds {blocks}, and without them {plain}"),
    storable(
        "probes.spared-slow",
        "stepped down from {level} probes: the kernel takes {time} even without them. --probes {level} insists"),
    storable("probes.spared-large",
             "stepped down from {level} probes: compiling probes for {places} places would take long. --probes "
             "{level} insists"),
    storable("probes.stepped-down", "stepped down from {level} probes: {cause}"),
    storable("probes.watchdog",
             "the kernel takes {time} without probes, and with them the watchdog of this GPU, which drives a "
             "display, could stop it after {limit}. Try a smaller launch, or another GPU with --gpu"),
    storable("probes.watchdog-untimed",
             "the kernel's time is not known, and the watchdog of this GPU, which drives a display, stops a long "
             "one. --probes {level} insists"),
    storable("probes.too-many-registers", "the probes need more registers than a block this large can have"),

    // Why it ran without being recorded.
    storable("skipped.full", "the capture was full. Choose launches with --kernel and --skip"),
    storable("skipped.other-scalars",
             "its scalar arguments differ from those of every recorded launch. Raise --keep"),
    storable("skipped.filtered", "--kernel left it out"),
    storable("skipped.early", "--skip passed over it"),
    storable("skipped.no-ptx", "it has no PTX for this GPU, so it was not probed"),
    storable("skipped.other-shapes", "it has no PTX for this GPU, and too many shapes to list"),
    storable("skipped.unreadable", "its code cannot be read, so it was not probed: {cause}"),
    storable("skipped.unread", "the program ended or faulted before its probes were read"),
    storable("skipped.no-room", "the probes' memory was used up. Choose a kernel with --kernel"),
    storable("skipped.exit-in-call",
             "it exits inside a function that is not inlined, which --overlap cannot follow"),
    storable("skipped.graph-changed",
             "its CUDA graph was changed after it was instantiated, in a way that is not followed"),
    storable("skipped.graph-nodes",
             "its CUDA graph has nodes that cannot be copied, such as allocations or conditions"),
    storable("skipped.graph-constants", "its CUDA graph may copy to the constants that it reads"),
    storable("skipped.too-many-warps", "a capture holds at most {most} warps"),
    storable("skipped.function-pointers",
             "it uses function pointers or virtual functions. --backend sim can record it"),
    storable("skipped.module-data",
             "it keeps the address of a constant or a string, or writes to a variable that the driver does not "
             "name. --backend sim can record it"),
    storable("skipped.waiting",
             "it was still running after {seconds} s and may have been waiting for the program, so it was left to "
             "run. If it is only slow, raise --timeout"),
    storable("skipped.busy", "earlier work on the GPU did not end while the program was held up"),
    storable("skipped.capturing", "a CUDA graph was being captured"),
    storable("skipped.own-context", "it runs in a context that the program made with the driver API"),
    storable("skipped.graph", "it is part of a CUDA graph"),
    storable("skipped.clusters", "it is launched in clusters"),

    // Why it was refused.
    storable("refused.empty-block", "block size {block} has no threads. Try {legal}."),
    storable("refused.large-block",
             "block size {block} makes {threads} threads; this device allows {most}. Try {legal}."),
    storable("refused.long-block",
             "block size {block} has {threads} threads along {axis}; this device allows {most}. Try {legal}."),
    storable("refused.empty-grid", "grid {grid} has no blocks. Try {legal}."),
    storable("refused.long-grid",
             "grid {grid} has {blocks} blocks along {axis}; this device allows {most}. Try {legal}."),
    storable("refused.no-clusters", "clusters need sm_90 or later, and this device is sm_{architecture}."),
    storable("refused.large-cluster",
             "cluster {cluster} has {blocks} blocks, and may have from 1 to 8, or up to 16 with "
             "cudaFuncAttributeNonPortableClusterSizeAllowed."),
    storable("refused.partial-cluster",
             "grid {grid} is not made of whole clusters of {cluster} blocks. Try {legal}."),
    storable("refused.portable-cluster",
             "a cluster of more than 8 blocks needs cudaFuncAttributeNonPortableClusterSizeAllowed"),
    storable("refused.fixed-cluster",
             "the launch has clusters of {cluster}, and this kernel's __cluster_dims__ is {needed}."),
    storable("refused.fixed-block",
             "block size {block} does not suit this kernel, which was compiled for one size. Try {legal}."),
    storable(
        "refused.launch-bounds",
        "block size {block} makes {threads} threads; this kernel's __launch_bounds__ allows {most}. Try {legal}."),
    storable("refused.static-shared", "this kernel's __shared__ arrays do not fit in a block's {most} bytes."),
    storable("refused.dynamic-shared",
             "{dynamic} bytes of dynamic and {static} of static shared memory do not fit in a block's {most}. Try "
             "at most {legal} dynamic bytes."),
    storable(
        "refused.not-opted-in",
        "{dynamic} bytes of dynamic and {static} of static shared memory are more than the {most} that a block "
        "has unless its kernel asks for more. It can ask for up to {limit}."),
    storable(
        "refused.rounded-registers",
        "block size {block} at {registers} registers per thread needs more than an SM's {most}. Registers are "
        "given "
        "out in eights, which makes {rounded} per thread, and to warps in groups of four, which makes room for "
        "{threads} threads: {needed} in all. Try {legal}."),
    storable("refused.registers",
             "block size {block} at {registers} registers per thread needs more than an SM's {most}. Try {legal}."),
    storable("refused.cooperative",
             "a cooperative launch of {blocks} must be resident all at once; this device holds {most}."),
    storable("refused.too-many-warps",
             "{shape} has {warps} warps; a capture holds at most {most}. Try a grid of {legal} blocks or fewer."),
    storable("refused.by-runtime", "the runtime gave {error}."),

    // How it ended on a GPU.
    storable("gpu.fault", "the kernel faulted: {cause}."),
    storable("gpu.bad-address", "the kernel faulted: {cause}. It used memory outside its buffers."),
    storable("gpu.misaligned",
             "the kernel faulted: {cause}. An address is not a multiple of the size of what it points to."),
    storable("gpu.earlier-fault", "an earlier launch had faulted: {cause}."),
    storable("gpu.watchdog",
             "the GPU's watchdog stopped the kernel: {cause}. A GPU that drives a display allows a kernel only a "
             "few seconds. Try a smaller launch, --probes schedule, or another GPU with --gpu."),
    storable("gpu.earlier-watchdog",
             "the GPU's watchdog had stopped an earlier launch: {cause}. A GPU that drives a display allows a "
             "kernel only a few seconds."),
    storable("gpu.timeout",
             "the kernel was still running after {seconds} s, and was stopped. If it is slow and not stuck, raise "
             "--timeout."),

    // What memory is for.
    storable("room.buffer", "buffer {name}"),
    storable("room.allocation", "an allocation"),
    storable("room.pinned", "pinned memory"),
    storable("room.checkpoint", "a copy of the kernel's inputs"),
    storable("room.probes", "the probes' buffer"),
    storable("room.timing", "timing"),

    // What the driver would not do.
    storable("gpu.unknown-status", "CUDA error {number}"),
    storable(
        "gpu.out-of-memory",
        "the GPU is out of memory: no room for {purpose} ({size}; {free} of {total} is free). Try a smaller --n."),
    storable("gpu.cannot-compile", "the driver cannot compile the kernel: {cause}\n{log}"),
    storable("gpu.cannot-read-version", "cannot read the driver's version: {cause}"),
    storable("gpu.cannot-open", "cannot open the GPU: {cause}"),
    storable("gpu.cannot-inspect", "cannot inspect the GPU: {cause}"),
    storable("gpu.cannot-read-name", "cannot read the GPU's name: {cause}"),
    storable("gpu.cannot-read-memory-size", "cannot read the GPU's memory size: {cause}"),
    storable("gpu.cannot-count", "cannot count the GPUs: {cause}"),
    storable("gpu.cannot-read-free-memory", "cannot read the GPU's free memory: {cause}"),
    storable("gpu.cannot-read-clocks", "cannot read the GPU's clocks: {cause}"),
    storable("gpu.cannot-create-timer", "cannot create a timer: {cause}"),
    storable("gpu.cannot-start-timer", "cannot start a timer: {cause}"),
    storable("gpu.cannot-allocate", "cannot allocate GPU memory: {cause}"),
    storable("gpu.cannot-clear", "cannot clear GPU memory: {cause}"),
    storable("gpu.cannot-upload", "cannot copy to the GPU: {cause}"),
    storable("gpu.cannot-download", "cannot copy from the GPU: {cause}"),
    storable("gpu.cannot-copy", "cannot copy on the GPU: {cause}"),
    storable("gpu.cannot-inspect-kernel", "cannot inspect the kernel: {cause}"),
    storable("gpu.cannot-find-occupancy", "cannot work out the kernel's occupancy: {cause}"),
    storable("gpu.cannot-find-module", "cannot find the kernel's module: {cause}"),
    storable("gpu.cannot-set-attribute", "cannot set an attribute of the kernel: {cause}"),
    storable("gpu.cannot-find-kernel", "cannot find the kernel: {cause}"),
    storable("gpu.cannot-find-variable", "cannot find a variable on the GPU: {cause}"),
    storable("gpu.cannot-set-up-probes", "cannot set up the probes: {cause}"),
    storable("gpu.cannot-deepen-stack", "cannot make room on the stack for the probes: {cause}"),
    storable("gpu.cannot-make-stream", "cannot make a stream: {cause}"),
    storable("gpu.cannot-use-graph", "cannot use a copy of the CUDA graph: {cause}"),
    storable("gpu.cannot-launch", "cannot launch the kernel: {cause}"),
});

}  // namespace ww
