// What a program needs of the driver to make tensor maps. The types are plain, so that cuda.h need not be read.
#include <cstring>

#include "api.hpp"

using namespace ww::shim;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

/// The driver's codes are the runtime's.
[[gnu::weak]] int cuTensorMapEncodeTiled(void* map, unsigned type, unsigned rank, void* address,
                                         const uint64_t* sizes, const uint64_t* strides, const uint32_t* box,
                                         const uint32_t* steps, unsigned interleave, unsigned swizzle,
                                         unsigned promotion, unsigned fill) {
    return gpu().encode_tensor_map(
               map, {type, rank, address, sizes, strides, box, steps, interleave, swizzle, promotion, fill})
               ? cudaSuccess
               : cudaErrorInvalidValue;
}

[[gnu::weak]] int cuTensorMapReplaceAddress(void* map, void* address) {
    if (map == nullptr || reinterpret_cast<uintptr_t>(address) % 16 != 0) return cudaErrorInvalidValue;
    std::memcpy(map, static_cast<void*>(&address), sizeof address);
    return cudaSuccess;
}

[[gnu::weak]] int cuInit(unsigned flags) { return flags == 0 ? cudaSuccess : cudaErrorInvalidValue; }

[[gnu::weak]] int cuGetErrorString(int status, const char** text) {
    *text = gpu().error_string(status);
    return cudaSuccess;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

namespace {

void find_driver_function(const char* name, void** function) {
    const std::pair<const char*, void*> known_functions[]{
        {"cuTensorMapEncodeTiled", reinterpret_cast<void*>(cuTensorMapEncodeTiled)},
        {"cuTensorMapReplaceAddress", reinterpret_cast<void*>(cuTensorMapReplaceAddress)},
        {"cuGetErrorString", reinterpret_cast<void*>(cuGetErrorString)}};
    require(name != nullptr);
    at(function) = nullptr;
    for (const auto& [known_name, address] : known_functions) {
        if (std::strcmp(name, known_name) == 0) *function = address;
    }
    if (*function == nullptr) gpu().lacks(name);
}

}  // namespace

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long /*flags*/,
                                    cudaDriverEntryPointQueryResult* result) {
    return answer([&] {
        find_driver_function(name, function);
        offer(result, cudaDriverEntryPointSuccess);
    });
}

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned /*version*/,
                                             unsigned long long flags, cudaDriverEntryPointQueryResult* result) {
    return cudaGetDriverEntryPoint(name, function, flags, result);
}
#endif
