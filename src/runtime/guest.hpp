#pragma once

#include <functional>

// The Python library loads warpwatch into an interpreter that it did not start, and makes one capture after
// another there. The device, its memory and its code outlast them.
namespace ww::runtime {

bool is_guest();

/// A client lets go of all that belongs to the running Program, calls `replace`, and takes up the new one.
using Rejoin = std::function<void(const std::function<void()>& replace)>;
/// For the process's one client.
void rejoin_with(Rejoin rejoin);

}  // namespace ww::runtime
