// How calls fail: each thread's last error, and the fault that every thread shares.

#include <mutex>
#include <utility>

#include "memory.hpp"

namespace ww::shim {
namespace {

std::recursive_mutex api_mutex;
thread_local cudaError_t last_error = cudaSuccess;
thread_local bool is_in_callback = false;
cudaError_t kernel_fault = cudaSuccess;
bool fault_is_known = false;

}  // namespace

cudaError_t answer(Body body) {
    const std::lock_guard lock(api_mutex);
    try {
        body();
        return cudaSuccess;
    } catch (const Failure& failure) {
        return last_error = failure.status;
    }
}

cudaError_t in_context(Body body) {
    return answer([&] {
        require_context();
        body();
    });
}

void require_context() {
    require(!is_in_callback, cudaErrorNotPermitted);
    require(!fault_is_known, kernel_fault);
}

void call_back(Body body) {
    gpu().flush();
    const cudaError_t callers = std::exchange(last_error, cudaSuccess);  // a GPU has another thread for this
    is_in_callback = true;
    body();
    is_in_callback = false;
    last_error = callers;
}

void break_device(cudaError_t status) { kernel_fault = status; }

cudaError_t device_fault() { return kernel_fault; }

void synchronize(Awaited awaited, double event_time) {
    gpu().timeline().wait(awaited, event_time);
    gpu().flush();
    trim_pools();
    fault_is_known = kernel_fault != cudaSuccess;
    require_context();
}

}  // namespace ww::shim

using namespace ww::shim;

cudaError_t cudaPeekAtLastError() { return last_error; }
cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
const char* cudaGetErrorName(cudaError_t status) { return gpu().error_name(status); }
const char* cudaGetErrorString(cudaError_t status) { return gpu().error_string(status); }

cudaError_t cudaDeviceReset() {
    return answer([&] {
        gpu().flush();
        objects().clear();
        gpu().reset();
        // The driver gives a process whose kernel has faulted no second context.
        fault_is_known = kernel_fault != cudaSuccess;
        if (fault_is_known) kernel_fault = cudaErrorDevicesUnavailable;
    });
}
