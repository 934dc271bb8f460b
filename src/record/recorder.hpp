#pragma once

#include "capture/capture.hpp"
#include "request/request.hpp"
#include "session/simulator_options.hpp"

namespace ww {

/// A lone kernel was stopped. The capture has why, and no launch.
class StoppedKernel : public KernelFault {
public:
    StoppedKernel(const KernelFault& fault, Capture left)
        : KernelFault(fault), capture(std::make_shared<Capture>(std::move(left))) {}

    std::shared_ptr<const Capture> capture;
};

/// Chooses the backend, and returns a capture that has only its origin and its device.
Capture outline_for(const Request& request, bool is_built = false);

/// Runs what `request` asks for and returns its capture. `settings` serve if the simulator is chosen.
Capture record(const Request& request, const sim::Settings& settings = {});

}  // namespace ww
