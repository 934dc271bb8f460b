#pragma once

#include "capture/checks.hpp"
#include "kernel/job.hpp"
#include "sim/exec/observer.hpp"

// A witness that these give has the whole address for its offset, until Atlas::place() finds its array.
namespace ww::check {

/// The linear index, in its block, of a lane's thread.
uint32_t thread_of(const sim::Group& group, uint32_t lane);

/// The address of an instruction in `space`, as a capture holds it. A local one is an offset in the thread's stack.
uint64_t captured_address(ptx::Space space, uint64_t address);

Operation operation_of(const sim::Op& op);

/// Only Site::where and Site::called_from. It searches, so it is for what is reported.
Site site_of(const Job& job, const ptx::Statement& statement);

/// What a lane is about to store, or else what it is about to find there; of a vector, the first 8 bytes.
uint64_t value_of(const sim::Group& group, const sim::Op& op, uint32_t lane);

/// From Observer::accessing, with value_of(). The phase is left to the caller.
checks::Witness witness_of(const Job& job, const sim::Group& group, const sim::Op& op, uint32_t lane);

/// From a recorded event of the warp at that position in Launch::warps, at its own site or a follower. It has no
/// value, and the phase is left to the caller.
checks::Witness witness_of(const Launch& launch, size_t warp, const Event& event, uint32_t site, uint32_t lane);

}  // namespace ww::check
