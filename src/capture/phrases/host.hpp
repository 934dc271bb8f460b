#pragma once

#include "capture/phrases/storable.hpp"

namespace ww {

/// What a program did wrong on the host.
inline constexpr auto kHostPhrases = std::to_array<Phrase>({
    storable("host.device-memory", "the host uses memory from cudaMalloc, which only the device can reach"),

    // A call that failed, and why.
    storable("call.failed", "{function} failed with {error}"),
    storable("call.hint-failed", "{function} failed harmlessly with {error}"),
    storable("call.wrong-direction", "it says {given}, and its pointers make it {fitting}"),
    storable("call.swapped-pointers", "it says {given}, but its source and its destination make it {fitting}"),
    storable("call.host-destination", "its destination must be on the device, and is a host pointer"),
    storable("call.host-source", "its source must be on the device, and is a host pointer"),
    storable("call.null-pointer", "it was given a null pointer"),
    storable("call.freed-pointer", "it was given memory that has been freed"),
    storable("call.past-destination", "it asks for {bytes} bytes, and its destination has {room}"),
    storable("call.past-source", "it asks for {bytes} bytes, and its source has {room}"),
    storable("call.no-symbol", "what it was given is not a __device__ or __constant__ variable"),
    storable("call.past-symbol", "its {bytes} bytes do not fit in the variable"),
    storable("call.negative-size", "it asks for −{bytes} bytes"),
    storable("call.no-room", "it asks for {size}"),
    storable("call.not-allocated", "it was given a pointer that CUDA did not allocate"),
    storable("call.inner-pointer", "its pointer is {offset} bytes into an allocation"),
    storable("call.other-release", "that memory is released with {function}"),

    // What the host did without waiting.
    storable("wait.read-of-kernel", "the host reads what {kernel} writes, and has not waited for it"),
    storable("wait.read-of-copy", "the host reads what {function} writes, and has not waited for it"),
    storable("wait.exit", "the program ends without waiting for {kernel}, which prints"),
    storable("wait.other-stream", "the host has waited only for other work"),

    // What could not be followed.
    storable("gap.reads-unseen", "the host's reads are not followed with clang, a sanitizer or ready-made objects"),
    storable("gap.calls-unseen", "the program reaches the GPU through a library, the driver or per-thread streams"),
});

}  // namespace ww
