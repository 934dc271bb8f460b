#pragma once

#include "../connect.hpp"
#include "bridge.hpp"

// The files of this folder are the CUDA runtime of a program that runs in the simulator. Which code a misused call
// gives is as tests/data/runtime records it.
namespace ww::shim {

inline bridge::SimulatedGpu& gpu() {
    static auto& instance = connect<bridge::SimulatedGpu>("ww_simulated_gpu");
    return instance;
}

/// Ends a call of the API, which then returns `status`.
struct Failure {
    cudaError_t status;
};

inline void require(bool holds, cudaError_t otherwise = cudaErrorInvalidValue) {
    if (!holds) throw Failure{otherwise};
}

/// There is one device.
inline void require_device(int device) { require(device == 0, cudaErrorInvalidDevice); }

inline void require_flags(unsigned long long flags, unsigned long long known) { require((flags & ~known) == 0); }

/// What one of the program's pointers points to.
template <class T>
T& at(T* pointer) {
    require(pointer != nullptr);
    return *pointer;
}

/// Stores a result that the program may not have asked for.
template <class T, class U>
void offer(T* result, U value) {
    if (result != nullptr) *result = value;
}

inline size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

/// A lambda, borrowed. It costs the compiler far less than a std::function.
class Body {
public:
    template <class Lambda>
    Body(const Lambda& lambda)
        : lambda_(&lambda), call_([](const void* borrowed) { (*static_cast<const Lambda*>(borrowed))(); }) {}

    void operator()() const { call_(lambda_); }

private:
    const void* lambda_;
    void (*call_)(const void*);
};

/// Runs one call of the API, while no other thread does. A Failure is its result, and the thread's last error.
cudaError_t answer(Body body);
/// The same for a call that begins with require_context().
cudaError_t in_context(Body body);

/// Fails once the program has learnt of a kernel's fault, and inside a callback.
void require_context();
/// Runs a function of the program's as a stream would: it may not use CUDA.
void call_back(Body body);

/// The program learns of a kernel's fault when it next waits, and from every use of the context after that.
void break_device(cudaError_t status);
/// Whether the program has learnt of it or not.
cudaError_t device_fault();
using Awaited = bridge::Timeline::Awaited;
/// For a stream or a copy, the timeline must have been turned to that stream.
void synchronize(Awaited awaited = Awaited::device, double event_time = 0);

}  // namespace ww::shim
