#pragma once

#include "request/request.hpp"
#include "session/session.hpp"
#include "session/simulated_backend.hpp"

namespace ww::runtime::attach {

/// A simulated device for an interpreter that has a real one. It runs a launch on a copy of the arguments' memory,
/// before the GPU runs it for its results.
class Understudy {
public:
    explicit Understudy(const Request& request);

    session::Backend& backend() { return backend_; }
    const session::Function& function_for(const session::Kernel& kernel);
    /// False if the kernel was stopped, and so would break the GPU's context.
    bool run(session::Session& session, const session::Call& call, session::Backend& gpu);

private:
    session::SimulatedBackend backend_;
    std::map<const session::Kernel*, std::unique_ptr<session::Function>> functions_;
};

}  // namespace ww::runtime::attach
