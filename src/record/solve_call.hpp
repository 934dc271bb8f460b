#pragma once

#include "base/files.hpp"
#include "plan/outputs.hpp"
#include "plan/plan.hpp"
#include "target/target.hpp"

namespace ww {

/// The arguments of a LeetGPU solution's solve(), in a folder from which shims/call_solve.hpp takes them.
class SolveCall {
public:
    /// Throws InputError if an argument is unclear.
    SolveCall(const Request& request, const Target& target, const Capture& outline);

    /// Writes the arguments, and returns their folder.
    const Path& hand_over() const;
    /// After the program has ended: reports a call that failed, or saves and compares the outputs.
    void conclude(Capture& capture) const;

private:
    Path path_of(size_t argument) const { return folder_ / std::to_string(argument); }

    Plan plan_;
    OutputFiles files_;
    ScratchDirectory folder_;
};

}  // namespace ww
