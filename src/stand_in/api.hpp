#pragma once

#include <functional>

#include "../../shims/sim/bridge.hpp"

// The files of this folder are the libcuda.so.1 of a script that runs in the simulator: the driver's public
// functions, as far as Python's frameworks need them. There is one device, with one context.
namespace ww::stand_in {

/// A CUresult.
enum class Result : int {
    success = 0,
    invalid_value = 1,
    out_of_memory = 2,
    invalid_device = 101,
    invalid_handle = 400,
    not_found = 500,
    illegal_address = 700,
    out_of_resources = 701,
    assertion = 710,
    already_registered = 712,
    misaligned = 716,
    launch_failed = 719,
    cooperative_too_large = 720,
    not_supported = 801,
    invalid_cluster = 912,
};

using Handle = void*;

bridge::SimulatedGpu& gpu();

/// Ends the call, which then returns `otherwise`.
inline void require(bool holds, Result otherwise = Result::invalid_value) {
    if (!holds) throw Result{otherwise};
}

/// What one of the program's pointers points to.
template <class T>
T& at(T* pointer) {
    require(pointer != nullptr);
    return *pointer;
}

/// Runs one call, while no other thread does.
Result answer(const std::function<void()>& body);
/// The same for a call that fails once the program has learnt of a kernel's fault.
Result in_context(const std::function<void()>& body);

/// For a function that the simulator lacks.
Result refuse_call(const char* name);

/// The program learns of it when it next waits.
void break_device(Result fault);
bool is_broken();
void wait(bridge::Timeline::Awaited awaited, double event_time = 0);
/// The work that follows is that stream's.
void turn_to(Handle stream);

}  // namespace ww::stand_in

#define WW_DRIVER extern "C" [[gnu::visibility("default")]] ww::stand_in::Result
