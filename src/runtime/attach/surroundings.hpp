#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

// What the process around a program's launch is like, as far as the system and the driver tell.
namespace ww::runtime::attach {

/// Whether the program has threads of its own, beside the calling one.
bool has_other_threads();

/// Tells whether a kernel could write at an address: in anything that the driver has handed out, by whichever
/// call, or in the host's writable memory as it is mapped now.
std::function<bool(uint64_t)> memory_test();

/// Waits for all the work in the calling thread's context. False if that outlasts `patience`, as it does when it
/// waits for something that the program has yet to do.
bool becomes_idle(std::chrono::duration<double> patience);

}  // namespace ww::runtime::attach
