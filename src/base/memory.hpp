#pragma once

#include <cstdint>

namespace ww {

/// The most that this process can hope to hold, in bytes: the machine's memory, or its container's or its own
/// limit.
uint64_t usable_memory();

}  // namespace ww
