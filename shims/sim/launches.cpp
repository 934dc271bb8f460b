// Launches, by every route.

#include <cstring>

#include "device.hpp"
#include "streams.hpp"

using namespace ww::shim;
using ww::bridge::LaunchCall;
using ww::bridge::Outcome;

namespace {

struct Configuration {
    dim3 grid;
    dim3 block;
    size_t shared;
    cudaStream_t stream;
};

/// A stack, because a launch's arguments may themselves launch. Never destroyed, so static destructors can launch.
std::vector<Configuration>& configurations() {
    thread_local auto* const stack = new std::vector<Configuration>;
    return *stack;
}

cudaError_t status_of(Outcome outcome) {
    switch (outcome) {
        case Outcome::success: return cudaSuccess;
        case Outcome::invalid_shape:
            return CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
        case Outcome::too_many_registers: return cudaErrorLaunchOutOfResources;
        case Outcome::too_many_blocks: return cudaErrorCooperativeLaunchTooLarge;
        case Outcome::invalid_cluster: return cudaErrorInvalidClusterSize;
        case Outcome::bad_address: return cudaErrorIllegalAddress;
        case Outcome::misaligned: return cudaErrorMisalignedAddress;
        case Outcome::assertion: return cudaErrorAssert;
        case Outcome::fault: return cudaErrorLaunchFailure;
        default: return cudaErrorInvalidValue;
    }
}

void launch(const LaunchCall& call) {
    auto* const stream = static_cast<cudaStream_t>(call.stream);
    const SharedWork run = work<KernelRun>(call);
    if (const auto& capture = use_stream(stream).capture) {
        const cudaError_t status = static_cast<const KernelRun&>(*run).verdict();
        capture->demand(status == cudaSuccess, status);
    }
    submit(stream, run);
}

/// Attributes that are not named here are hints, or allow an overlap that need not happen.
void launch(const cudaLaunchConfig_t& config, const void* function, void** arguments) {
    constexpr unsigned kLastAttribute = 31;  // with room for those of later toolkits
    require(config.numAttrs == 0 || config.attrs != nullptr);
    for (unsigned i = 0; i < config.numAttrs; ++i) require(unsigned{config.attrs[i].id} <= kLastAttribute);
    launch(call_of(config, function, arguments));
}

}  // namespace

KernelRun::KernelRun(const LaunchCall& asked) : Work(cudaGraphNodeTypeKernel), call(asked) {
    const ww::bridge::KernelFacts kernel = kernel_of(asked.function);
    apply_cluster_settings(call);
    if (kernel.parameter_count == 0) return;
    require(asked.arguments != nullptr);
    const ww::bridge::Place& last = kernel.parameters[kernel.parameter_count - 1];
    bytes_.resize(last.offset + last.bytes);
    for (size_t i = 0; i < kernel.parameter_count; ++i) {
        const auto [offset, bytes] = kernel.parameters[i];
        arguments_.push_back(std::memcpy(bytes_.data() + offset, asked.arguments[i], bytes));
    }
    call.arguments = arguments_.data();
}

cudaError_t KernelRun::verdict() const { return status_of(gpu().check(call)); }

void KernelRun::perform() const {
    const ww::bridge::KernelFacts kernel = kernel_of(call.function);
    apply_limits(kernel);
    const Outcome outcome = gpu().launch(call);
    if (outcome >= Outcome::bad_address) return break_device(status_of(outcome));
    require(outcome == Outcome::success, status_of(outcome));
}

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
    configurations().push_back({grid, block, shared, stream});
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared, void* stream) {
    return answer([&] {
        require(!configurations().empty(), cudaErrorMissingConfiguration);
        const Configuration& latest = configurations().back();
        *grid = latest.grid;
        *block = latest.block;
        *shared = latest.shared;
        *static_cast<cudaStream_t*>(stream) = latest.stream;
        configurations().pop_back();
    });
}

cudaError_t __cudaGetKernel(const void** handle, const void* function) {
    *handle = function;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments, size_t shared,
                               cudaStream_t stream) {
    return cudaLaunchKernel(handle, grid, block, arguments, shared, stream);
}

/// What a call of a function that nothing here provides is linked to.
void ww_lacks(const char* name) { gpu().lacks(name); }

}  // extern "C"

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments, size_t shared,
                             cudaStream_t stream) {
    return in_context([&] { launch(call_of(function, grid, block, arguments, shared, stream)); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                        size_t shared, cudaStream_t stream) {
    return in_context([&] { launch(call_of(function, grid, block, arguments, shared, stream, true)); });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function, void** arguments) {
    return in_context([&] { launch(at(config), function, arguments); });
}
