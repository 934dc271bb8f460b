#pragma once

#include "capture/device.hpp"
#include "kernel/textures.hpp"
#include "sim/device_limits.hpp"
#include "sim/exec/observer.hpp"
#include "sim/exec/placement.hpp"
#include "sim/locator.hpp"
#include "sim/memory.hpp"

namespace ww::sim {

class NativeCode;

/// What all the warps of a launch share.
struct LaunchState {
    const Program& program;
    Locator locator;
    GlobalMemory& memory;
    const Device& device;
    LaunchShape shape;
    Placement placement;
    uint64_t grid_workspace = 0;  ///< of a cooperative launch
    DeviceLimits limits;
    Watchlist watchlist = Watchlist(program.op_count);
    const Textures* textures = nullptr;
    const NativeCode* native = nullptr;
    /// Told of global memory that is about to be used other than by an access, in case it has yet to be filled.
    std::function<void(uint64_t address, uint64_t bytes, bool writes)> fetch = [](uint64_t, uint64_t, bool) {};
};

}  // namespace ww::sim
