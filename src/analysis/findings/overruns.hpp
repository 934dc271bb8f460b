#pragma once

#include "capture/capture.hpp"

namespace ww {

/// For the cause that `reason` gives of a bad address, whether or not that stopped the kernel.
Message address_advice(const Capture& capture, const Message& reason);

}  // namespace ww
