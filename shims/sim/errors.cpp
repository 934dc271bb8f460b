#include <atomic>

#include "state.hpp"

namespace ww::shim {
namespace {

thread_local cudaError_t last_error = cudaSuccess;
std::atomic<cudaError_t> device_fault{cudaSuccess};
std::atomic<bool> fault_is_known{false};

struct Wording {
    cudaError_t status;
    const char* name;
    const char* text;
};

#define WORDING(status, text) \
    Wording { status, #status, text }

/// Programs print these and tests compare them, so they are the real runtime's words.
Wording wording_of(cudaError_t status) {
    for (const Wording& wording : {
             WORDING(cudaSuccess, "no error"),
             WORDING(cudaErrorInvalidValue, "invalid argument"),
             WORDING(cudaErrorMemoryAllocation, "out of memory"),
             WORDING(cudaErrorInvalidConfiguration, "invalid configuration argument"),
             WORDING(cudaErrorInvalidPitchValue, "invalid pitch argument"),
             WORDING(cudaErrorInvalidSymbol, "invalid device symbol"),
             WORDING(cudaErrorInvalidDeviceFunction, "invalid device function"),
             WORDING(cudaErrorNoDevice, "no CUDA-capable device is detected"),
             WORDING(cudaErrorInvalidDevice, "invalid device ordinal"),
             WORDING(cudaErrorInvalidResourceHandle, "invalid resource handle"),
             WORDING(cudaErrorNotReady, "device not ready"),
             WORDING(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
             WORDING(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
             WORDING(cudaErrorAssert, "device-side assert triggered"),
             WORDING(cudaErrorMisalignedAddress, "misaligned address"),
             WORDING(cudaErrorLaunchFailure, "unspecified launch failure"),
             WORDING(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
             WORDING(cudaErrorNotSupported, "operation not supported"),
             WORDING(cudaErrorUnknown, "unknown error"),
         }) {
        if (wording.status == status) return wording;
    }
    return {status, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

cudaError_t report(cudaError_t status) {
    if (status != cudaSuccess) last_error = status;
    return status;
}

void break_device(cudaError_t status) { device_fault = status; }

void mend_device() {
    device_fault = last_error = cudaSuccess;
    fault_is_known = false;
}

cudaError_t known_fault() { return report(fault_is_known ? device_fault.load() : cudaSuccess); }

bool is_broken() { return device_fault != cudaSuccess; }

cudaError_t synchronize() {
    gpu().flush();
    fault_is_known = is_broken();
    return known_fault();
}

}  // namespace ww::shim

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
cudaError_t cudaPeekAtLastError() {
    ww::shim::known_fault();
    return ww::shim::last_error;
}

cudaError_t cudaGetLastError() {
    const cudaError_t status = cudaPeekAtLastError();
    ww::shim::last_error = cudaSuccess;
    return status;
}

const char* cudaGetErrorName(cudaError_t status) { return ww::shim::wording_of(status).name; }
const char* cudaGetErrorString(cudaError_t status) { return ww::shim::wording_of(status).text; }
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
