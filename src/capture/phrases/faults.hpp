#pragma once

#include "capture/phrases/storable.hpp"

namespace ww {

/// What a kernel did that stopped it, or that its trace cannot show.
inline constexpr auto kFaultPhrases = std::to_array<Phrase>({
    // What a trace leaves out.
    storable("note.partial-barriers",
             "races were not looked for, because the kernel has barriers for only part of a block"),
    storable("note.unseen-addresses", "the addresses of {opcodes} instructions are not recorded"),
    storable("note.unseen-tiles", "what wgmma reads from shared memory by itself is not counted"),
    storable("note.unseen-texels",
             "the addresses of {opcodes} instructions are not recorded, since a GPU keeps the layout of a texture "
             "or a surface to itself"),
    storable("note.most-events",
             "no more events fit in a capture or in this machine's memory, whatever --buffer is. Choose a lighter "
             "--probes, or a smaller launch"),
    storable("note.interrupted", "interrupted: {extent}"),
    storable("note.run-and-surveyed",
             "only the first {done} of {blocks} blocks were run, and the time is estimated from {sample} more, "
             "from all over the grid"),
    storable("workload.no-block", "no block could be simulated to its end"),
    storable("workload.cannot-simulate", "the simulator cannot run this kernel"),
    storable("note.sampled", "sampled, since the launch is large: {extent}"),
    storable("note.run-and-scaled",
             "only the first {done} of {blocks} blocks were run, and the time is scaled up from theirs"),
    storable("note.run-too-few",
             "only the first {done} of {blocks} blocks were run, too few to tell the time from"),
    storable("note.recorded-and-scaled",
             "only the first {done} of {blocks} blocks were recorded, and the time is scaled up from theirs"),
    storable(
        "note.recorded-and-estimated",
        "only the first {done} of {blocks} blocks were recorded, and the time is estimated from a sample of all"),
    storable("note.recorded-too-few",
             "only the first {done} of {blocks} blocks were recorded, too few to tell the time from"),

    storable("probe.tensor-map",
             "the kernel uses a tensor map that warpwatch cannot read, such as an interleaved one. Try --probes "
             "branches"),
    storable("probe.too-many-sites", "the kernel has {sites} places to probe, and events can tell {most} apart"),
    storable(
        "probe.overwritten",
        "the probes' buffer does not hold what they write. The kernel probably writes outside its own buffers; "
        "check its indices and the sizes given with --arg."),

    // What one thread did. Each has no full stop until it has stopped the kernel.
    storable("fault.stopped", "{fault}."),
    storable("fault.culprit", "thread {thread} of block {block}, at {place}"),
    storable("fault.ptx-line", "PTX line {line}"),
    storable("fault.reads", "{culprit}, reads {target}"),
    storable("fault.writes", "{culprit}, writes {target}"),
    storable("fault.updates", "{culprit}, updates {target}"),
    storable("fault.prints", "{culprit}, prints {target}"),
    storable("fault.no-shared", "{fault}. An extern __shared__ array needs its size in the launch (--shared)"),
    storable("fault.host-pointer", "{fault}. It may be a host pointer, where one from cudaMalloc is needed"),
    storable("fault.trap", "{culprit}, executed a trap"),
    storable("fault.assertion", "{culprit}, failed the assertion “{condition}”"),
    storable("fault.no-barrier", "{culprit}, names barrier {barrier}, and a block has {barriers}"),
    storable("fault.barrier-count",
             "{culprit}, gives a barrier a count of {threads} threads, which must be whole warps"),
    storable("fault.jump-table", "{culprit}, jumps to entry {entry} of a table of {entries}"),
    storable("fault.stack", "{culprit}, overflows its stack, {depth} calls deep"),
    storable("fault.stack-limit",
             "{culprit}, overflows its stack of {size}, {depth} calls deep. A program can raise that with "
             "cudaLimitStackSize"),
    storable("fault.function-pointer", "{culprit}, calls through a pointer that is not a function's"),
    storable("fault.part-of-warp",
             "{culprit}, comes to “{instruction}” with only {lanes} of its warp, and all 32 must come together"),
    storable("fault.no-rank", "{culprit}, asks for the block of rank {rank}, in a cluster of {blocks}"),
    storable("fault.rank-exited",
             "{culprit}, uses the shared memory of block {block}, which may have exited by then. End the kernel "
             "with cluster.sync()"),
    storable("fault.bulk-size", "{culprit}, copies {size} bytes in bulk, which is not a multiple of 16"),
    storable("fault.alignment", "{culprit}, gives “{instruction}” an address that is not a multiple of {size}"),
    storable("fault.tensor-map",
             "{culprit}, names a tensor map that cuTensorMapEncodeTiled did not make for {rank} dimensions"),
    storable("fault.no-texture", "{culprit}, uses {handle}, which is no texture or surface object"),
    storable("fault.outside-surface", "{culprit}, reaches outside its surface, whose x counts in bytes"),

    // Where an access landed.
    storable("memory.byte", "byte {offset} of {region}, which has {size}"),
    storable("memory.byte-before", "byte −{offset} of {region}, which has {size}"),
    storable("memory.nowhere", "address {address}, which is in no buffer"),
    storable("memory.misaligned", "{size} bytes at an address that is not a multiple of {size}"),
    storable("memory.shared", "its block's shared memory"),
    storable("memory.local", "its local memory"),
    storable("memory.parameters", "the parameters"),
    storable("memory.grid-barrier", "the grid's barrier"),
    storable("memory.heap", "a malloc in the kernel"),

    // An incident of bounds or faults, and why it came about.
    storable_n("overrun.seen", "{count} access is out of bounds, as far as byte {reach}",
               "{count} accesses are out of bounds, as far as byte {reach}"),
    storable("stop.because", "{fault} {Cause}."),
    storable("stop.simulated", "{fault} In a simulated run on the same inputs, {simulated}"),
    storable("stop.unrecorded", "{function} gave {error}, for a launch that was not recorded"),
    storable("cause.dynamic-shared",
             "the launch gives {given} bytes of dynamic shared memory, and the kernel uses {needed} or more"),
    storable("cause.null-pointer", "the pointer {parameter} is null"),
    storable("cause.host-pointer", "the pointer {parameter} is not from any of CUDA's allocations"),
    storable("cause.freed-pointer", "the pointer {parameter} is to memory that has been freed"),
    storable("cause.stored-pointer", "the pointer was read from memory, and is to the host's"),
    storable("cause.misaligned", "that is byte {offset} of the allocation behind {array}"),
    storable("cause.overflow", "that is {array}[{index}], so its int index has overflowed"),
    storable("cause.index", "that is {array}[{index}], of {length} elements"),

    // Kernels that do not end.
    storable(
        "hang.deadlock",
        "deadlock: every thread that is left waits for another, at a barrier or a warp-level sync, in {block}."),
    storable("hang.polling",
             "the kernel made no headway for {seconds} s, and was stopped in {block}. It seems to wait for a write "
             "that never comes; note that only {resident} blocks are resident at once. If it is only slow, raise "
             "--timeout."),
    storable(
        "hang.looping",
        "the kernel made no headway for {seconds} s, and was stopped in {block}. That loop may never end. If it "
        "is only slow, raise --timeout."),
    storable("hang.mbarrier",
             "deadlock: every thread that is left waits, in {block}. The mbarrier that is awaited at {place} still "
             "expects {arrivals} of its {expected} arrivals, and {bytes} bytes. Check its count, the bytes that it "
             "is told to expect, and the parity of the wait."),
    storable("hang.block", "block {block}: {warps}"),
    storable_n("hang.block-and-more", "block {block}: {warps}, and {count} more warp",
               "block {block}: {warps}, and {count} more warps"),
    storable("hang.warp", "warp {warp} at {place}"),
    storable("hang.lanes", "warp {warp} ({lanes}) at {place}"),

    // What the simulator refuses.
    storable("sim.parameters", "the kernel's parameters take more than the {most} bytes that CUDA allows"),
    storable("sim.huge-grid", "grid {grid} has more than 2^53 blocks, which is the most that a capture describes"),
    storable("sim.nothing-finished", "interrupted before any block had finished, so there is nothing to keep"),
    storable(
        "sim.clusters",
        "the simulator cannot run a kernel with __cluster_dims__: clusters are not modelled. On a GPU, --backend "
        "gpu can."),
    storable("sim.unsupported",
             "the simulator cannot run “{instruction}” at {place}: {reason}. On a GPU, --backend gpu can."),
    storable("unsupported.opcode", "that instruction is not modelled"),
    storable("unsupported.form", "that form is not modelled"),
    storable("unsupported.type", "its type is not modelled"),
    storable("unsupported.guard", "its guard is not a predicate"),
    storable("unsupported.few-operands", "it has too few operands"),
    storable("unsupported.operand-count", "it has the wrong number of operands"),
    storable("unsupported.operand", "one of its operands has a form that is not modelled"),
    storable("unsupported.address", "its address has a form that is not modelled"),
    storable("unsupported.result", "its result does not go to a register of up to 64 bits"),
    storable("unsupported.name", "it uses {name}, which is not modelled"),
    storable("unsupported.callee", "it calls {function}, which is not in the file"),
    storable("unsupported.comparison", "its comparison does not suit its type"),
    storable("unsupported.async", "asynchronous copies and clusters are not modelled"),
    storable("unsupported.textures", "only a program that runs in the simulator has textures and surfaces there"),
    storable("unsupported.child-launch",
             "it launches a kernel from a kernel, and dynamic parallelism is not modelled"),
    storable("unsupported.local-memory", "it needs more than {most} of local memory per thread"),
});

}  // namespace ww
